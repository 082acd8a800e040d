#pragma once

#include <algorithm>
#include <map>
#include <string>
#include <string_view>
#include <vector>

#include "git/repository.hpp"
#include "paths/glob.hpp"
#include "paths/paths.hpp"

namespace argvet {

/// What a repository in memory answers. Paths are relative to its top.
struct FakeGit {
  /// As `git status --short --ignored` lists them, sorted; and the files in the index.
  std::vector<git::Change> changes;
  std::map<std::string, git::Version> index;
  git::Head head{"main", "0123abc"};
  std::vector<git::Ref> refs;
  std::vector<git::Stash> stashes;
  std::multimap<std::string, std::string> settings;
  /// Each question then throws.
  bool fails = false;
  /// What it was asked: "status", "index" and so on.
  std::vector<std::string> questions;
};

/// It fails at any question that FakeGit has no answer to.
class FakeRepository : public git::Repository {
 public:
  FakeRepository(const std::string& top, const std::string& directory, FakeGit& state)
      : Repository(top, top, nullptr, {}), place_(directory), state_(state) {}

  git::Status status(const git::Pathspecs& pathspecs, git::Status::Scope scope) const override {
    note("status");
    git::Status status{state_.head};
    for (const git::Change& change : state_.changes) {
      const bool is_in_scope = change.tracked() || scope == git::Status::Scope::everything ||
                               (change.untracked() && scope != git::Status::Scope::tracked);
      if (is_in_scope && selects(pathspecs, change.path)) status.changes.push_back(change);
    }
    return status;
  }

  git::Index index(const git::Pathspecs& pathspecs) const override {
    note("index");
    git::Index index;
    for (const auto& [path, version] : state_.index) {
      if (selects(pathspecs, path)) index.entries.push_back({path, version.mode, version.id});
    }
    return index;
  }

  std::vector<git::Ref> refs() const override { return note("refs"), state_.refs; }
  std::vector<git::Stash> stashes() const override { return note("stashes"), state_.stashes; }

  std::string resolve(std::string_view revision) const override {
    note("resolve");
    const auto ref = std::ranges::find(state_.refs, full_name_of(revision), &git::Ref::name);
    return revision == "HEAD" ? state_.head.commit : ref == state_.refs.end() ? "" : ref->id;
  }

  std::string full_name_of(std::string_view name) const override {
    note("full_name_of");
    if (name == "HEAD") return state_.head.branch.empty() ? "HEAD" : "refs/heads/" + state_.head.branch;
    for (const char* prefix : {"", "refs/tags/", "refs/heads/", "refs/remotes/"}) {
      if (std::string full = prefix + std::string(name); std::ranges::count(state_.refs, full, &git::Ref::name) > 0)
        return full;
    }
    return "";
  }

  git::Names settings(std::string_view key) const override {
    note("settings");
    git::Names values;
    for (const auto& [name, value] : state_.settings) {
      if (name == key) values.push_back(value);
    }
    return values;
  }

 private:
  ProcessResult run(const git::Command& command) const override {
    throw git::GitError("the fake has no answer to git " + command.arguments.front());
  }

  void note(const char* question) const {
    state_.questions.emplace_back(question);
    if (state_.fails) throw git::GitError("git failed");
  }

  bool selects(const git::Pathspecs& pathspecs, const std::string& name) const {
    const std::string path = join(top(), name);
    return pathspecs.empty() || std::ranges::any_of(pathspecs, [&](std::string_view spec) {
             const bool from_top = spec == ":/" || spec.starts_with(":(top");
             if (spec.starts_with(':')) spec.remove_prefix(spec == ":/" ? 2 : spec.find(')') + 1);
             const std::string wanted = normal_path(from_top ? top() : place_, spec);
             return is_within(path, wanted) || is_within(wanted, path) || glob_matches(wanted, path);
           });
  }

  std::string place_;
  FakeGit& state_;
};

}  // namespace argvet
