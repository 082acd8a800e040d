#include "inventory/inventory.hpp"

#include <doctest/doctest.h>

#include <string>

#include "support/fake_workspace.hpp"

namespace argvet::inventory {
namespace {

struct Tree {
  Tree() {
    for (const char* name :
         {".git/HEAD", "clean.txt", "src/edited.c", "src/staged.c", "notes/a.md", "notes/a.log", "notes/key.env",
          "notes/__pycache__/x.pyc", "notes.txt", "build/app", "build/sub/x", "results/run.csv", "results/lib/x",
          "env/pyvenv.cfg", "vendored/.git/HEAD", "state/saves/x"})
      workspace.add_file(join(top, name), name);
    git.changes = {{"src/edited.c", ' ', 'M'}, {"src/gone.c", ' ', 'D'}, {"src/staged.c", 'A', ' '}};
    for (const char* name : {"env", "notes", "notes.txt", "state", "vendored"}) git.changes.push_back({name, '?', '?'});
    for (const char* name : {"build", "notes/key.env", "results"}) git.changes.push_back({name, '!', '!'});
    for (const char* name : {"clean.txt", "src/edited.c", "src/gone.c", "src/staged.c"})
      git.index[name] = {0100644, "1"};
  }

  /// Each item is its path, then its state's first letter, then why it was skipped, and "~" if it looks generated.
  std::string summary(const Listing& listing) const {
    constexpr const char* kSkips[] = {"", ":cache", ":output", ":large", ":late", ":unreadable", ":nested", ":own"};
    std::string text;
    for (const Item& item : listing.items) {
      text +=
          concat({relative_to(top, item.path), item.is_folder() ? "/ " : " "}) + "MSUW?!"[static_cast<int>(item.state)];
      text += concat({kSkips[static_cast<int>(item.skip)], item.looks_generated ? "~" : "", "; "});
    }
    return text;
  }

  std::string part(const char* name) { return summary(inventory.of_paths(top, {join(top, name)})); }

  const std::string top = "/home/dev/project";
  FakeWorkspace workspace;
  FakeGit& git = workspace.repositories[top];
  Inventory inventory{workspace, top + "/state"};
};

TEST_CASE_FIXTURE(Tree, "a tree's listing has each file with its state, and each skipped folder with the reason") {
  CHECK(summary(inventory.of_tree(top)) ==
        "build/ !~; build/app !~; build/sub/ !~; build/sub/x !~; "
        "env ?:cache~; notes/ ?; notes/__pycache__ ?:cache~; notes/a.log ?~; notes/a.md ?; "
        "notes/key.env !; notes.txt ?; results/ !; results/lib/ !~; results/lib/x !~; results/run.csv !; "
        "src/edited.c M; src/gone.c M; src/staged.c S; state ?:own; vendored ?:nested; ");
  CHECK(inventory.of_tree(top).within(top + "/notes.txt").front().status.size == 9);
  CHECK(git.questions == git::Names{"status", "index"});
}

TEST_CASE_FIXTURE(Tree, "a part is the same by itself as taken from the whole, which asks git nothing") {
  workspace.add_folder(top + "/empty");
  const std::pair<const char*, const char*> parts[] = {
      {"clean.txt", ""},
      {"missing", ""},
      {"empty", "empty/ ?; "},
      {"src", "src/edited.c M; src/gone.c M; src/staged.c S; "},
      {"notes/a.md", "notes/a.md ?; "},
      {"notes/key.env", "notes/key.env !; "},
      {"notes/__pycache__/x.pyc", "notes/__pycache__/x.pyc ?:cache~; "},
      {"build/app", "build/app !~; "},
      {"build/sub", "build/sub/ !~; build/sub/x !~; "},
      {"results/lib", "results/lib/ !~; results/lib/x !~; "}};
  for (const auto& [name, expected] : parts) CHECK(part(name) == expected);
  inventory.of_tree(top);
  git.questions.clear();
  for (const auto& [name, expected] : parts) CHECK(part(name) == expected);
  CHECK(git.questions.empty());
}

TEST_CASE_FIXTURE(Tree, "a folder that is too large is skipped, and its parts can still be listed") {
  struct Crowded : FakeWorkspace {
    std::optional<std::vector<Child>> children_of(std::string_view directory) override {
      if (directory.ends_with("/results")) return std::vector<Child>(Walk::kMostInFolder, {"run.csv", Entry::file});
      return FakeWorkspace::children_of(directory);
    }
  } crowded;
  static_cast<FakeWorkspace&>(crowded) = workspace;
  Inventory large(crowded, "");
  CHECK(contains(summary(large.of_tree(top)), "results !:large; src/"));
  CHECK(summary(large.of_paths(top, {top + "/results/run.csv"})) == "results/run.csv !; ");
}

TEST_CASE_FIXTURE(Tree, "build output is skipped once it is large") {
  for (std::size_t number = 0; number < Walk::kMostGenerated; ++number)
    workspace.add_file(top + "/build/" + std::to_string(number) + ".o", "");
  CHECK(summary(inventory.of_tree(top)).starts_with("build !:output~; env"));
}

TEST_CASE_FIXTURE(Tree, "a listing that ran out of time, or that git failed at, is not kept") {
  CHECK(contains(summary(inventory.of_tree(top, Deadline())), "notes ?:late; "));
  git.fails = true;
  CHECK_THROWS_AS(inventory.of_tree(top), git::GitError);
  CHECK_THROWS_AS(part("src"), git::GitError);
  CHECK(inventory.listed_tree(top) == nullptr);
}

TEST_CASE_FIXTURE(Tree, "without git, build output is known by its name alone") {
  const std::string all = summary(inventory.of_folder(top));
  CHECK(contains(all, "build/ ?~; build/app ?~; build/sub/ ?~; build/sub/x ?~; clean.txt ?; "));
  CHECK(contains(all, "results/lib/x ?; "));
}

}  // namespace
}  // namespace argvet::inventory
