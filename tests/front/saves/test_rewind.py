"""`argvet rewind`."""
import unittest

from saving import SavingTest, lines


class Rewinding(SavingTest):
    def test_a_whole_turn_and_then_the_one_before(self):
        self.write("notes", lines("notes"))
        start = self.files()
        self.prompt("first")
        self.agent_writes("a.txt", "one")
        middle = self.files()
        self.prompt("a question")
        self.prompt("second")
        self.agent_writes("new/deep/file", "made")
        with self.call():
            self.write("a.txt", "two")
            self.remove("notes")
            (self.project / "b.txt").rename(self.project / "src/b.txt")
            (self.project / "src/c.txt").chmod(0o755)
            (self.project / "link").symlink_to("a.txt")
        self.prompt("run the tests")
        with self.call():
            self.write("build/test.log", "passed")
        self.remove("build")
        end = self.files()
        self.assertIn("would remove new/deep/file", self.rewind("--dry-run"))
        self.assertEqual(self.files(), end)
        self.assertIn(": second", self.rewind())
        self.assertEqual((self.files(), self.exists("new")), (middle, [False]))
        self.rewind()
        self.assertEqual(self.files(), start)
        self.assertIn("Nothing to rewind", self.rewind())
        self.redo()
        self.redo()
        self.assertEqual(self.files(), end)

    def test_a_committed_file_gets_its_own_line_endings_back(self):
        originals = {"unix.txt": b"a\nb\n", "windows.txt": b"a\r\nb\r\n"}
        for conversion in ("true", "input"):
            self.git("config", "core.autocrlf", conversion)
            for name, content in originals.items():
                self.write(name, content + conversion.encode())
            self.commit()
            before = self.files()
            self.prompt()
            with self.call():
                for name in originals:
                    self.write(name, "other")
            self.rewind()
            self.assertEqual(self.files(), before)

    def test_a_named_turn_a_call_and_paths(self):
        self.prompt()
        for name in ("one", "two", "three"):
            self.agent_writes(name, name)
        self.prompt()
        self.agent_writes("four", "later")
        self.rewind("t1", "one")
        self.rewind("--call", 2)
        self.assertEqual(self.exists("one", "two", "three", "four"), [False, False, True, True])
        self.rewind(1)
        self.assertEqual(self.exists("three", "four"), [False, True])
        self.assertIn("no turn t9", self.rewind("t9", status=2))

    def test_what_an_undo_has_taken_back_is_not_rewound_again(self):
        self.write("notes", lines("first"))
        for version in ("second", "third"):
            self.agent_writes("notes", lines(version))
        self.undo(1, "notes")
        self.assertIn("Nothing to rewind", self.rewind())

    def test_what_a_sandbox_puts_into_the_tree_is_no_turn(self):
        self.agent_writes("new", "x")
        self.prompt("rewind")
        with self.call("argvet rewind"):
            (self.project / ".codex").mkdir()
            self.rewind()
        self.assertEqual(self.exists("new"), [False])

    def test_it_keeps_what_others_did(self):
        self.write("long", lines("long", 40))
        self.prompt()
        self.agent_writes("long", self.read("long").replace("line 3\n", "agent\n"))
        self.replace("long", "line 20\n", "typed\n")
        self.agent_writes("long", self.read("long").replace("line 35\n", "agent\n"))
        self.agent_writes("new", "agent\n")
        self.write("new", "agent\ntyped\n")
        self.assertIn("kept new: it has been changed since", self.rewind(status=1))
        self.assertEqual(self.read("long"), lines("long", 40).replace("line 20\n", "typed\n"))
        self.assertEqual(self.read("new"), "agent\ntyped\n")

    def test_it_keeps_what_others_did_to_a_file_that_the_turn_then_renamed(self):
        self.write("old", lines("old", 20))
        self.prompt()
        self.agent_writes("new", lines("new"))
        self.agent_writes("old", lines("old", 20).replace("line 1\n", "agent\n"))
        for name in ("new", "old"):
            self.write(name, self.read(name) + "typed\n")
            with self.call():
                (self.project / name).rename(self.project / f"{name}2")
        self.assertIn("kept new: it has been changed since", self.rewind(status=1))
        self.assertEqual((self.read("new"), self.read("old")), (lines("new") + "typed\n", lines("old", 20) + "typed\n"))
        self.assertEqual(self.exists("new2", "old2"), [False, False])

    def test_what_others_did_goes_beside_a_name_that_is_taken_again(self):
        self.write("old", lines("old", 20))
        self.prompt()
        self.agent_writes("old", lines("old", 20).replace("line 1\n", "agent\n"))
        self.write("old", self.read("old") + "typed\n")
        with self.call():
            (self.project / "old").rename(self.project / "new")
        self.write("old", "another file")
        self.rewind(status=1)
        self.assertEqual((self.read("old"), self.read("old.argvet-1")), ("another file", lines("old", 20) + "typed\n"))

    def test_a_file_of_another_branch_does_not_come_along(self):
        self.git("switch", "-qc", "topic")
        self.write("draft", lines("draft"))
        self.commit()
        self.git("switch", "-q", "-")
        before = self.files()
        self.prompt()
        with self.call():
            self.git("switch", "-q", "topic")
        self.write("draft", "typed")
        self.commit()
        with self.call():
            self.git("switch", "-q", "-")
            self.write("a.txt", "edited")
        self.rewind()
        self.assertEqual(self.files(), before)

    def test_it_keeps_a_file_that_was_moved_in_unseen(self):
        self.write("../Downloads/report", "the only copy")
        self.hook()
        self.prompt()
        with self.call():
            (self.home / "Downloads/report").rename(self.project / "report")
            self.write("../Downloads/made", "made in this turn").rename(self.project / "made")
        self.assertIn("kept report: it was moved here", self.rewind(status=1))
        self.assertEqual(self.exists("report", "made"), [True, False])

    def test_a_person_has_to_choose_between_two_conversations_and_an_agent_means_its_own(self):
        for conversation in ("one", "two"):
            self.prompt(conversation=conversation)
        for conversation in ("one", "two"):
            self.agent_writes(conversation, "x", conversation=conversation)
        self.assertRegex(self.rewind(status=1), r"(?s)--conversation two.*--conversation one")
        with self.call("argvet rewind"):
            self.rewind()
        self.assertEqual((self.exists("one", "two"), self.said), ([False, True], ""))
        self.rewind("--conversation", "tw")
        self.assertEqual(self.exists("two"), [False])

    def test_a_conversation_that_follows_another_needs_no_choice(self):
        for conversation in ("one", "two"):
            self.prompt(conversation=conversation)
            self.agent_writes(conversation, "x", conversation=conversation)
            self.event("Stop", conversation=conversation)
        self.rewind()
        self.assertEqual(self.exists("one", "two"), [True, False])

    def test_what_two_open_calls_share_stays_unless_it_is_named(self):
        self.prompt()
        self.agent_writes("mine", "x")
        with self.call(conversation="two"), self.call():
            self.write("whose", "x")
        self.assertIn("kept whose", self.rewind("--conversation", "one", status=1))
        self.assertEqual(self.exists("mine", "whose"), [False, True])

    def test_a_subagents_work_is_in_its_parents_turn(self):
        self.prompt(prompt_id="p")
        self.agent_writes("one", "x", prompt_id="p")
        self.agent_writes("two", "x", prompt_id="other", agent_id="helper")
        self.rewind()
        self.assertEqual(self.exists("one", "two"), [False, False])

    def test_turns_are_told_by_the_hosts_ids_without_prompt_events(self):
        for turn in ("one", "two"):
            self.agent_writes(turn, "x", prompt_id=turn)
        self.rewind()
        self.assertEqual(self.exists("one", "two"), [True, False])

    def test_commits_stay_and_the_advice_works(self):
        before = (self.files(), self.git("rev-parse", "HEAD"))
        self.prompt()
        self.agent_writes("a.txt", "edited")
        with self.call():
            self.write("new", "made")
            self.remove("b.txt")
            work = self.commit()
        advice = self.rewind().split("to go back: git ")[1].splitlines()[0].split()
        self.assertEqual((self.files(), self.git("rev-parse", "HEAD").strip()), (before[0], work))
        self.git(*advice)
        self.assertEqual((self.git("rev-parse", "HEAD"), self.git("status", "-s")), (before[1], ""))

    def test_after_a_switch_it_says_what_to_run_first(self):
        self.prompt()
        with self.call():
            self.git("switch", "-c", "topic")
        self.agent_writes("new", "made")
        self.assertIn("Run `git switch main` first", self.rewind(status=1))
        self.assertEqual(self.exists("new"), [True])
        self.git("switch", "main")
        self.rewind()
        self.assertEqual(self.exists("new"), [False])

    def test_the_index_a_deleted_branch_and_files_outside(self):
        self.git("branch", "topic")
        self.prompt()
        self.agent_writes("a.txt", "edited")
        with self.call():
            self.git("add", "a.txt")
            self.git("branch", "-d", "topic")
        with self.call("mkdir -p ../drafts/deep && echo x > ../drafts/deep/page"):
            self.write("../drafts/deep/page", "x")
        self.rewind()
        self.assertEqual((self.git("status", "-s"), self.exists("../drafts")), ("", [False]))
        self.assertIn("topic", self.git("branch"))

    def test_links_and_a_renamed_folder_with_its_caches(self):
        self.write("web/node_modules/x", "module")
        self.write("web/page", "page")
        (self.project / "current").symlink_to("src")
        before = self.files()
        with self.call("ln -sfn web current; ln -s ../a.txt src; mv web site"):
            self.remove("current")
            (self.project / "current").symlink_to("web")
            (self.project / "src/a.txt").symlink_to("../a.txt")
            (self.project / "web").rename(self.project / "site")
        self.rewind()
        self.assertEqual((self.files(), self.exists("site")), (before, [False]))

    def test_backups_that_a_known_program_makes(self):
        before = self.files()
        for command, backup in ("sed -i.bak 1d a.txt", "a.txt.bak"), ("cp -b b.txt a.txt", "a.txt~"), ("gzip -k a.txt", "a.txt.gz"):
            self.prompt()
            with self.call(command):
                self.write(backup, lines("a.txt"))
                self.write("a.txt", "changed") if "gzip" not in command else None
            self.rewind()
            self.assertEqual(self.files(), before, command)


if __name__ == "__main__":
    unittest.main()
