#pragma once

#include <doctest/doctest.h>

#include <initializer_list>
#include <string>
#include <string_view>

#include "support/fake_workspace.hpp"
#include "support/judging.hpp"

namespace argvet {

/// A repository in memory, for tables of verdicts. It starts with nothing uncommitted, and `make_untidy` adds work that
/// git has no copy of. Names are relative to its top.
struct FakeProject {
  FakeProject() {
    workspace.add_file(path_of(".git/HEAD"), "ref: refs/heads/main\n");
    write(".git/config", "[core]\n");
    commit(".gitignore", "build/\nnode_modules/\n*.pyc\n.env\n/results\ngenerated/\n");
    for (const char* name : {"README.md", "src/app.py", "src/util.py", "docs/guide.md", "docs/api/index.md"})
      commit(name, name);
    for (const char* name : {"build/app.o", "node_modules/left/index.js", "src/app.pyc", "src/generated/api.py"})
      write(name, "made by a tool\n");
    for (const char* name : {"build", "node_modules", "src/app.pyc", "src/generated"})
      git.changes.push_back({name, '!', '!'});
    write("../Documents/thesis.txt", "the only copy\n");
  }

  static std::string path_of(std::string_view name) { return normal_path("/home/dev/project", name); }
  /// git is not told of it.
  void write(std::string_view name, std::string_view text) { workspace.add_file(path_of(name), text); }
  void commit(const std::string& name, std::string_view text) {
    write(name, text);
    git.index[name] = {0100644, name};
  }
  /// `state` is git's letter for it: '?', '!' or 'M'.
  void change(const std::string& name, char state, std::string_view text = "the only copy\n") {
    write(name, text);
    git.changes.push_back({name, state == 'M' ? ' ' : state, state});
  }

  void make_untidy() {
    change("src/app.py", 'M', "edited\n");
    change(".env", '!');
    for (const char* name : {"notes/ideas.md", "notes/old/plan.txt", "results/run1.csv"})
      write(name, "the only copy\n");
    git.changes.insert(git.changes.end(), {{"notes", '?', '?'}, {"results", '!', '!'}});
  }

  /// "RULE: WHY SUCCESSOR", for each finding.
  static std::string reasons_in(const Report& report) {
    std::string reasons;
    for (const Finding& finding : report.findings)
      reasons += concat({finding.rule, ": ", finding.why, " ", finding.successor, " | "});
    return reasons;
  }

  void expect(std::string_view verdict, std::initializer_list<std::string_view> commands,
              std::string_view saying = "") {
    for (const std::string_view command : commands) {
      const Report report = judged(command, {}, &workspace);
      const std::string reasons = reasons_in(report);
      INFO(std::string(command), " -> ", reasons);
      CHECK(std::string(name_of(report.verdict)) == std::string(verdict));
      CHECK(contains(reasons, saying));
    }
  }

  /// The look decides nothing: the findings are those without a workspace.
  void expect_blind(std::initializer_list<std::string_view> commands) {
    for (const std::string_view command : commands) {
      INFO(std::string(command));
      CHECK_FALSE(judged(command).findings.empty());
      CHECK(reasons_in(judged(command, {}, &workspace)) == reasons_in(judged(command)));
    }
  }

  /// The command with the fix of its first finding applied, after checking that it is then allowed.
  std::string fixed(std::string command) {
    const Fix fix = judged(command, {}, &workspace).findings.at(0).fix.value_or(Fix());
    for (auto edit = fix.edits.rbegin(); edit != fix.edits.rend(); ++edit)
      command.replace(edit->span.start, edit->span.size(), edit->text);
    expect("allow", {command});
    return command;
  }

  FakeWorkspace workspace;
  FakeGit& git = workspace.repositories[path_of("")];
};

}  // namespace argvet
