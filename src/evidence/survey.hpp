#pragma once

#include <functional>
#include <map>
#include <optional>
#include <set>
#include <string>
#include <string_view>
#include <vector>

#include "evidence/git_repository.hpp"
#include "evidence/look.hpp"

namespace argvet::evidence {

/// Finds what removing some paths would lose. Every path has the links before its last name resolved.
class Survey {
 public:
  struct Terms {
    /// Files that were made since the conversation began count as recoverable.
    bool forgives_new_files = true;
    /// Whatever git ignores counts as build output.
    bool forgives_ignored = false;
    /// Whether the command leaves this path alone after all. May be empty.
    std::function<bool(const std::string&)> spares;
  };

  /// In order of gravity.
  enum class Risk { nothing, committed, new_file, unknown, untracked, changed, repository };

  Survey(const Look& look, Terms terms) : look_(look), terms_(std::move(terms)) {}

  /// Each of `paths`, with all that lies below it.
  void add(const std::vector<std::string>& paths);
  /// The same for a path that is known to hold nothing that git tracks.
  void add_untracked(const std::string& path, bool ignored);
  /// Keeps what git lists as ignored from counting as part of an untracked folder around it.
  void set_ignored(const std::vector<Change>& changes);

  /// The gravest at or below `path`.
  Risk gravest_risk(const std::string& path) const;
  /// For all that was added.
  Assessment assessment() const;

 private:
  using Paths = std::set<std::string, std::less<>>;

  void add_in(const Repository& repository, const Paths& paths);
  void add_change(const Change& change, const Paths& paths, Paths& unexplained);
  void add_index(const Repository& repository, const Paths& paths, Paths& unexplained);
  void walk(const std::string& path, Workspace::Entry entry, bool ignored, std::size_t& room);
  void add_file(const std::string& path, bool tracked, bool was_committed);
  void note(std::string_view path, Risk risk);
  bool is_new(const std::string& path);
  bool spares(const std::string& path) const { return terms_.spares && terms_.spares(path); }

  const Look& look_;
  Terms terms_;
  std::optional<Workspace::Time> conversation_start_;
  bool asked_for_start_ = false;
  Paths ignored_;
  std::map<std::string, Risk, std::less<>> risks_;
};

}  // namespace argvet::evidence
