#pragma once

#include <functional>
#include <map>
#include <string>
#include <string_view>
#include <vector>

#include "evidence/git/working_tree.hpp"
#include "evidence/line/backups.hpp"
#include "evidence/look.hpp"
#include "inventory/inventory.hpp"

namespace argvet::evidence {

using inventory::PathSet;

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
  /// The same for `chosen` of the untracked and ignored entries in a tree's `status`. An ignored file in an untracked
  /// folder counts only if it is chosen itself.
  void add_untracked(const WorkingTree& tree, const std::vector<Change>& chosen, std::vector<Change> status);

  /// For all that was added; and for what lies at or below some of it.
  Assessment assessment() const;
  Assessment assessment_of(const std::vector<std::string>& paths) const;
  /// Whether it has found, at or below `path`, a committed file that does not go with its whole working tree.
  bool has_committed(const std::string& path) const;

 private:
  bool add_without_git(const std::string& path);
  void add_in(const std::string& top, const PathSet& paths);
  void add_items(const inventory::Listing& listing, std::span<const inventory::Item> items);
  bool add_item(const inventory::Listing& listing, const inventory::Item& item);
  bool is_forgiven(const inventory::Item& item) const;
  void add_working_tree(const std::string& top);
  void add_history(const std::string& top);
  void add_file(const inventory::Item& item);
  void add_loss(Loss::Kind kind, const std::string& path);
  Loss make_loss(Loss::Kind kind, const std::string& path) const;
  bool spares(const std::string& path) const { return terms_.spares && terms_.spares(path); }

  const Look& look_;
  Terms terms_;
  Backups backups_;
  std::map<std::string, Loss, std::less<>> losses_;
  std::map<std::string, Doubt, std::less<>> doubts_;
  /// For each path that git can bring back, whether it is a whole working tree.
  std::map<std::string, bool, std::less<>> committed_;
};

}  // namespace argvet::evidence
