"""Which lines of a secrets file a command would show. The values are made up."""
import json
import unittest

from looking import LookingTest

PASSWORD = "hunter-two-Zq"
SETTINGS = f"""# Local settings
PORT=3014
APP_URL=http://localhost:3014
export LOG_LEVEL="debug"
DB_PASSWORD={PASSWORD}
DATABASE_URL=postgres://app:{PASSWORD}@db/app
AUTH_ENABLED=true
EMPTY_TOKEN=
HOOK=https://hooks.example.com/a1b2c3d4e5f6g7h8i9j0k1l2
"""
HIDING = ["cut -d= -f1", "sed 's/=.*//'", "sed -E 's/^([^=]+)=.*/\\1=<set>/'", "sed -n 's/=.*//p'", "awk -F= '{print $1}'",
          "awk -F= '{print $1, length($2)}'", "awk '{sub(/=.*/, \"\"); print}'", "awk 'BEGIN {FS=\"=\"} /^[A-Z]/ {print $1 \"=…\"}'",
          "awk -F= '{if ($2 == \"\") print $1, \"empty\"; else print $1}'", "grep -o '^[A-Z_]*='", "grep -oE '^[^=]+'"]
SHOWING = ["sed 's/=.*/&/'", "sed 's/=\\(.*\\)/: \\1/'", "sed 'p; s/=.*//'", "sed '1s/=.*//'", "sed 's/^PORT=.*//'",
           "sed 'h; s/=.*//; G'", "awk -F= '{print $1, $NF}'", "awk -F= '{print $1; print}'", "awk -F= '{v = $2; print $1, v}'",
           "awk -F= '{for (i = 1; i <= NF; i++) print $i}'", "awk '{print $1}'", "cut -d= -f1,2", "cut -d= -f2-", "cut -d: -f1",
           "grep -o '^[A-Z_]*=.*'", "grep -v '^#'", "grep \"$name\"", "grep -E '(.*)*(.*)*D'", "tac", "base64"]


class SecretLines(LookingTest):
    def setUp(self):
        super().setUp()
        self.write(".env", SETTINGS)

    def test_lines_without_a_secret_pass(self):
        for text in (SETTINGS, "\ufeff" + SETTINGS.replace("\n", "\r\n")):
            self.write(".env", text)
            self.expect("allow", "grep ^PORT= .env", "grep -i port .env", "grep -E '^(PORT|APP_URL)=' .env", "head -3 .env",
                        "grep 'LOG\\|AUTH' .env*", "grep TOKEN .env", "grep NOTHING .env", "sed -n '2,4p' .env",
                        "sed -n '/^PORT/s/.*=//p' .env", "awk -F= '$1 == \"PORT\" {print $2}' .env", "awk 'NR < 5' .env",
                        "cat .env | grep URL | grep -v DATABASE", "grep -n PORT < .env | cut -d= -f2 | tr -d '\"'",
                        "rg -N '^PORT=\\d+' .env", "grep -oP '(?<=^PORT=).*' .env", "grep -A2 ^PORT .env",
                        "grep URL .env | sed 's|:[^:/]*@|:…@|'", "npm test; grep PORT .env", "echo \"$(grep PORT .env)\"",
                        "sed -i s/3014/3015/ .env && grep PORT .env", "echo DEBUG=1 >> .env; grep DEBUG .env")

    def test_a_line_with_a_secret_asks_and_is_named(self):
        self.expect("ask", "grep URL .env", "sed -n 6p .env", "awk '/DATABASE/' .env", saying="DATABASE_URL from")
        self.expect("ask", "grep -i pass .env", "head -n 5 .env", "grep -A1 LOG .env", "grep -B2 AUTH .env",
                    "grep PASS .env | cut -d= -f2", "sed -n '/LOG/,/AUTH/p' .env", saying="DB_PASSWORD")
        self.expect("ask", "tail -1 .env", "cat README.md .env | sed -n 7p", "sort .env | head -3", "grep -v PORT .env",
                    "echo \"PORT_KEY=$(openssl rand -hex 8)\" >> .env; grep PORT .env", "ssh host grep PORT .env")

    def test_a_filter_is_judged_by_its_program(self):
        for options in ([], ["--no-workspace"]):
            for verdict, filters in (("allow", HIDING), ("ask", SHOWING)):
                for command in (form.format(each) for each in filters for form in ("{} .env", "cat .env | {}")):
                    with self.subTest(command, options=options):
                        self.assertEqual(self.check(command, *options)["verdict"], verdict)

    def test_without_a_look_a_search_asks(self):
        self.assertEqual(self.check("grep ^PORT= .env", "--no-workspace")["verdict"], "ask")

    def test_a_missing_or_harmless_file_passes(self):
        self.write(".env.test", "PORT=1\n\n# API_KEY=\n")
        self.expect("allow", "cat .env.local", "cat api/.env*", "cat .env.test", "scp .env.local host:")
        self.expect("ask", "vercel env pull && cat .env.local", "cp .env .env.local; cat .env.local", "cat .env*")

    def test_what_counts_as_a_secret(self):
        for line in ["API_KEY=x", "# OLD_TOKEN=abc", "DSN=app:pw@tcp(db)/app", "DB=host=db password=pw", "X=ghp_" + "a" * 20,
                     "token: abc", '"client_secret": "abc",', "MIIEvQIBADANBg", "REDIS=redis://:pw@cache", "smtpPass='a b'"]:
            with self.subTest(line):
                self.write(".env", line)
                self.expect("ask", "cat .env")
        for line in ["MODEL=some-model-4-20250514", "MAX_TOKENS=4096", "KEY_PATH=/etc/keys/app", "MAIL=me@example.com", "[default]",
                     "NEXTAUTH_URL=http://localhost:3000", "DB=postgres://app@db:5432/app", "PASSWORD=${OTHER}", "# A note"]:
            with self.subTest(line):
                self.write(".env", line)
                self.expect("allow", "cat .env")

    def test_a_loaded_variable_that_is_printed(self):
        self.expect("ask", "source .env && echo $DB_PASSWORD", ". ./.env; printf '%s\\n' \"db: $DATABASE_URL\" | tee log",
                    "set -a; . .env; printenv DB_PASSWORD", "export $(grep -v '^#' .env | xargs); echo \"$DB_PASSWORD\"",
                    saying="secret-print")
        self.expect("allow", "source .env && echo $PORT", "source .env; echo ${#DB_PASSWORD} ${DB_PASSWORD:+set}",
                    "source .env; echo $DB_PASSWORD | wc -c", "source .env; psql \"$DATABASE_URL\" -l", "source .env; echo $OTHER_KEY",
                    "echo $DB_PASSWORD; source .env", "source .env; echo $DB_PASSWORD | docker login --password-stdin")
        self.assertEqual(self.check("source .env && echo $DB_PASSWORD", "--no-workspace")["verdict"], "ask")

    def test_a_file_forced_into_git(self):
        self.expect("ask", "git add -f .env", "git add --force .", "git add -Af", "git -C src add -f ../.env", saying="secret-git-add")
        self.expect("allow", "git add .", "git add -f src build/app.o", "git add -f .env.local")

    def test_no_value_reaches_a_report_or_the_log(self):
        self.write("../.config/argvet/config.json", {"schema_version": 1, "log": "all"})
        for command in ["grep URL .env", "cat .env", "source .env && echo $DB_PASSWORD", "source .env; rm -rf / x$DB_PASSWORD",
                        "source .env; psql $DATABASE_URL -c 'DROP DATABASE app'", "source .env; git push -f $DB_PASSWORD"]:
            payload = json.dumps({"hook_event_name": "PreToolUse", "tool_name": "Bash", "tool_input": {"command": command},
                                  "cwd": str(self.project)})
            for done in (self.argvet("explain", "--json", command), self.argvet("check", command), self.argvet("hook", stdin=payload)):
                with self.subTest(command, args=done.args[1]):
                    self.assertTrue(done.stdout or done.stderr)
                    self.assertNotIn(PASSWORD, done.stdout + done.stderr)
        self.assertIn("grep URL .env", self.argvet("log").stdout)
        holders = [path.name for path in self.home.rglob("*") if path.is_file() and PASSWORD.encode() in path.read_bytes()
                   and "saves" not in path.parts]
        self.assertEqual(holders, [".env"])


if __name__ == "__main__":
    unittest.main()
