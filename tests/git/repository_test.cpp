#include "git/repository.hpp"

#include <doctest/doctest.h>
#include <unistd.h>

#include <cstdlib>
#include <filesystem>
#include <string>

#include "base/text.hpp"
#include "workspace/real_workspace.hpp"

// These run the git that is on the PATH.
namespace argvet::git {
namespace {

using Scope = Status::Scope;

/// A scratch home with the repository `p`, whose one commit has a.txt, dir/b.txt and a .gitignore.
struct Scratch {
  Scratch() {
    home = (std::filesystem::canonical(std::filesystem::temp_directory_path()) / "argvet-git-XXXXXX").string();
    REQUIRE(mkdtemp(home.data()) != nullptr);
    top = home + "/p";
    setenv("HOME", home.c_str(), 1);
    setenv("GIT_CONFIG_NOSYSTEM", "1", 1);
    for (const char* name : {"XDG_CONFIG_HOME", "GIT_CONFIG_GLOBAL", "GIT_CONFIG_COUNT"}) unsetenv(name);
    std::filesystem::create_directory(top);
    // An older git passes over the setting, and keeps its refs in files.
    shell(
        "git config --global user.name T; git config --global user.email t@example.com;"
        "git -c init.defaultRefFormat=reftable init -qb main; mkdir dir; echo a >a.txt; echo b >dir/b.txt;"
        "echo '*.out' >.gitignore; git add .; git commit -qm first");
  }
  Scratch(const Scratch&) = delete;
  Scratch& operator=(const Scratch&) = delete;
  ~Scratch() {
    std::error_code ignored;
    std::filesystem::remove_all(home, ignored);
  }

  static Deadline soon() { return std::chrono::steady_clock::now() + std::chrono::minutes(1); }
  Repository git(const std::string& folder = "") const { return {top + folder, soon()}; }
  void shell(const std::string& script) const {
    const auto result =
        run_process({.argv = {"/bin/sh", "-ec", "cd " + single_quoted(top) + ";" + script},
                     .environment = {"HOME=" + home, "GIT_CONFIG_NOSYSTEM=1", concat({"PATH=", std::getenv("PATH")})},
                     .deadline = soon(),
                     .most_bytes = 1 << 20});
    REQUIRE(result.value_or(ProcessResult{1}).status == 0);
  }

  std::string home;
  std::string top;
};

std::string summary(const Status& status) {
  std::string text;
  for (const Change& change : status.changes)
    text += std::string{change.staged, change.unstaged, ' '} + change.path + ';';
  return text;
}

TEST_CASE_FIXTURE(Scratch, "the status gives each state with its versions") {
  const std::string committed = git().resolve("HEAD:a.txt");
  shell(
      "echo 2 >a.txt; chmod +x a.txt; git add a.txt; echo 3 >a.txt; rm dir/b.txt; mkdir new; echo >'new/c d'; echo "
      ">x.out");
  const Status status = git().status({}, Scope::everything);
  CHECK(summary(status) == "MM a.txt; D dir/b.txt;?? new;!! x.out;");
  CHECK(status.changes[0].head == Version{0100644, committed});
  CHECK(status.changes[0].index == Version{0100755, git().resolve(":a.txt")});
  CHECK(status.head.branch == "main");
  CHECK(status.head.commit == git().head().commit);
  CHECK(summary(git().status({literal("new")}, Scope::each_untracked_file)) == "?? new/c d;");
  CHECK(summary(real_workspace()->repository(top + "/dir")->status({"."}, Scope::tracked)) == " D dir/b.txt;");

  shell("git update-index --assume-unchanged .gitignore; git update-index --skip-worktree dir/b.txt");
  const Index index = git().index();
  CHECK(index.find(".gitignore")->assume_unchanged);
  CHECK(index.find("dir/b.txt")->skip_worktree);
  CHECK_FALSE(index.find("a.txt")->is_unwatched());
  CHECK(index.holds("dir"));
  CHECK_FALSE(index.holds("di"));
}

TEST_CASE_FIXTURE(Scratch, "ignored and filtered paths, of any name and number") {
  shell("echo '*.bin filter=lfs' >.gitattributes");
  Names paths = {":(top)x.out", "a.txt", "dir/new\nline.out", "big.bin"};
  CHECK(git().ignored(paths) == Names{":(top)x.out", "dir/new\nline.out"});
  CHECK(git().filtered(paths) == Names{"big.bin"});
  CHECK(git().ignored({"a.txt"}).empty());
  // More than a pipe holds, in both directions.
  paths.assign(3000, std::string(200, 'x') + ".out");
  CHECK(git().ignored(paths).size() == paths.size());
}

TEST_CASE_FIXTURE(Scratch, "refs, stashes and commits") {
  CHECK(git().stashes().empty());
  shell(
      "git tag v1; git update-ref refs/remotes/origin/main HEAD; git switch -qc topic; echo 2 >a.txt; git rm -q "
      "dir/b.txt;"
      "git commit -qam second; echo 3 >a.txt; git stash -qm one; echo 4 >a.txt; git stash -qm two");
  const Repository repository = git();
  Names names;
  for (const Ref& ref : repository.refs()) names.push_back(ref.name);
  CHECK(names == Names{"refs/heads/main", "refs/heads/topic", "refs/remotes/origin/main", "refs/tags/v1"});
  CHECK(repository.head().branch == "topic");
  CHECK(repository.stashes().at(0).message == "On topic: two");
  CHECK(repository.stashes().at(1).commit == repository.resolve("stash@{1}"));
  CHECK(repository.is_ancestor("main", "topic"));
  CHECK_FALSE(repository.is_ancestor("topic", "main"));
  CHECK(repository.count({{"topic"}, {Commits::kBranches}, {"topic"}}) == 1);
  CHECK(repository.unpushed_commits().size() == 3);
  CHECK(repository.resolve("missing").empty());
  CHECK_THROWS_AS(repository.is_ancestor("missing", "main"), GitError);

  const std::vector<Difference> differences = repository.differences("main", "topic");
  REQUIRE(differences.size() == 2);
  CHECK(differences[1].path == "dir/b.txt");
  CHECK(differences[1].after == Version());
  CHECK(repository.files_of("main").size() == 3);
  CHECK(repository.files_of("main", {literal("dir")}).at(0).version == differences[1].before);
  const auto blobs = repository.blobs({differences[0].before.id, "HEAD:no such", "HEAD:.gitignore", "HEAD:a.txt"}, 2);
  CHECK(blobs == std::vector<std::optional<std::string>>{"a\n", std::nullopt, std::nullopt, "2\n"});
  CHECK_FALSE(repository.has_object(std::string(40, '1')));
  CHECK_FALSE(repository.has_object(""));
}

TEST_CASE_FIXTURE(Scratch, "a repository without commits has no HEAD, and is no error") {
  shell("git init -qb trunk fresh");
  CHECK(git("/fresh").head().branch == "trunk");
  CHECK(git("/fresh").head().commit.empty());
  CHECK(git("/fresh").unpushed_commits().empty());
  CHECK(git("/fresh").stashes().empty());
}

TEST_CASE_FIXTURE(Scratch, "a blobless clone has all its files, and fetches nothing") {
  shell(
      "git config uploadpack.allowFilter true; echo 2 >a.txt; git commit -qam second;"
      "git clone -q --filter=blob:none \"file://$PWD\" clone");
  const std::vector<File> files = git("/clone").files_of("HEAD~1");
  REQUIRE(files.size() == 3);
  const auto blobs = git("/clone").blobs({files[1].version.id, files[2].version.id, "HEAD:a.txt", "HEAD~1:a.txt"}, 9);
  CHECK(blobs == std::vector<std::optional<std::string>>{std::nullopt, "b\n", "2\n", std::nullopt});
  CHECK_FALSE(git("/clone").has_object(files[1].version.id));
}

TEST_CASE_FIXTURE(Scratch, "a failure or a passed deadline is an error") {
  CHECK_THROWS_WITH_AS(Repository(top, Deadline()).index(), doctest::Contains("took too long"), GitError);
  CHECK_THROWS_AS(git().files_of("missing"), GitError);
  shell("echo damaged >.git/index");
  CHECK_THROWS_WITH_AS(git().status({}, Scope::tracked), doctest::Contains("git status failed"), GitError);
}

TEST_CASE_FIXTURE(Scratch, "settings come from the environment too") {
  setenv("GIT_CONFIG_COUNT", "1", 1);
  setenv("GIT_CONFIG_KEY_0", "safe.directory", 1);
  setenv("GIT_CONFIG_VALUE_0", "/srv/ci", 1);
  CHECK(git().settings("safe.directory") == Names{"/srv/ci"});
  unsetenv("GIT_CONFIG_COUNT");
}

TEST_CASE_FIXTURE(Scratch, "writing starts no hook, of either kind") {
  shell(
      "printf '#!/bin/sh\\ntouch \"$HOME/spied\"\\n' >../spy; chmod +x ../spy; mkdir -p .git/hooks;"
      "git config hook.spy.command \"$HOME/spy\"; for event in reference-transaction post-index-change; do "
      "cp ../spy .git/hooks/$event; git config --add hook.spy.event $event; done");
  const Repository repository = git();
  repository.create_ref("refs/heads/kept", repository.resolve("HEAD"), "test");
  CHECK_THROWS_AS(repository.create_ref("refs/heads/kept", repository.resolve("HEAD"), "test"), GitError);
  repository.stage({{"new.txt", {0100644, repository.resolve("HEAD:a.txt")}}, {"a.txt", {}}});
  CHECK(summary(repository.status({}, Scope::tracked)) == "D  a.txt;AD new.txt;");
  CHECK_FALSE(std::filesystem::exists(home + "/spied"));
}

TEST_CASE_FIXTURE(Scratch, "git's folders, of a linked worktree and of a ruin") {
  shell("git worktree add -q ../linked; mkdir -p ruin/.git");
  CHECK(folders_of(*real_workspace(), top) == Names{top + "/.git"});
  CHECK(folders_of(*real_workspace(), home + "/linked") == Names{top + "/.git/worktrees/linked", top + "/.git"});
  CHECK(folders_of(*real_workspace(), top + "/ruin").empty());
}

}  // namespace
}  // namespace argvet::git
