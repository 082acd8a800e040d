#pragma once

#include <functional>
#include <map>
#include <set>
#include <string>
#include <string_view>
#include <vector>

#include "evidence/git/repository.hpp"
#include "evidence/line/backups.hpp"
#include "evidence/look.hpp"

namespace argvet::evidence {

using PathSet = std::set<std::string, std::less<>>;

/// Finds what removing or replacing some paths would lose. Every path has the links before its last name resolved.
class Survey {
 public:
  struct Terms {
    /// The real top of the project; empty if there is none.
    std::string project;
    /// The files that the command names.
    PathSet named;
    /// Whatever git ignores counts as build output, unless it is precious and named.
    bool forgives_ignored = false;
    /// Whether the command leaves this path alone after all. May be empty.
    std::function<bool(const std::string&)> spares;
    /// What the command does, for a message: "deletes".
    std::string_view verb = "deletes";
    /// Files and folders that a build makes again, if git does not track them.
    PathSet products;
  };

  Survey(const Look& look, Terms terms) : look_(look), terms_(std::move(terms)), backups_(look) {}

  /// Each of `paths`, with all that lies below it.
  void add(const std::vector<std::string>& paths);
  /// The same for a path that is known to hold nothing that git tracks.
  void add_untracked(const std::string& path, bool ignored);
  /// Keeps what git lists as ignored from counting as part of an untracked folder around it.
  void set_ignored(const std::vector<Change>& changes);

  /// For all that was added; and for what lies at or below some of it.
  Assessment assessment() const;
  Assessment assessment_of(const std::vector<std::string>& paths) const;
  /// Whether it has found, at or below `path`, a committed file that does not go with its whole working tree.
  bool has_committed(const std::string& path) const;

 private:
  bool add_without_git(const std::string& path);
  void add_in(const Repository& repository, const PathSet& paths);
  void add_change(const Change& change, const PathSet& paths, PathSet& unexplained);
  void add_index(const Repository& repository, const PathSet& paths, PathSet& unexplained);
  void add_working_tree(const std::string& top);
  void add_history(const std::string& top);
  void walk(const std::string& path, Workspace::Entry entry, char state, std::size_t& room);
  void add_file(const Change& change);
  void add_stake(Stake::Kind kind, const std::string& path);
  Stake make_stake(Stake::Kind kind, const std::string& path) const;
  bool spares(const std::string& path) const { return terms_.spares && terms_.spares(path); }

  const Look& look_;
  Terms terms_;
  Backups backups_;
  PathSet ignored_;
  std::map<std::string, Stake, std::less<>> stakes_;
  std::map<std::string, Doubt, std::less<>> doubts_;
  /// For each path that git can bring back, whether it is a whole working tree.
  std::map<std::string, bool, std::less<>> committed_;
};

}  // namespace argvet::evidence
