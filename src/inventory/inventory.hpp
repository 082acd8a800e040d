#pragma once

#include <map>
#include <optional>
#include <set>
#include <string>
#include <string_view>
#include <utility>

#include "inventory/listing.hpp"
#include "inventory/walk.hpp"

namespace argvet::inventory {

/// Absolute, and with the links before each last name resolved.
using PathSet = std::set<std::string, std::less<>>;

/// What the working trees hold that git has no copy of, at one moment. One object serves one tool call, for both its
/// save and its verdict. A `top` has its links resolved. Without a deadline, git gets the workspace's patience.
class Inventory {
 public:
  /// `own_state` is argvet's state folder, which is never entered.
  Inventory(Workspace& workspace, std::string own_state) : workspace_(workspace), own_state_(std::move(own_state)) {}

  /// The whole working tree, which is listed only once, unless time ran out. Throws git::GitError.
  const Listing& of_tree(const std::string& top, std::optional<Deadline> deadline = {});
  /// That listing, if it has been made.
  const Listing* listed_tree(std::string_view top) const;
  /// Only what lies at or below `paths` of the tree; taken from its whole listing, if there is one. Throws
  /// git::GitError.
  Listing of_paths(const std::string& top, const PathSet& paths, std::optional<Deadline> deadline = {});
  /// The same for paths that a status of the `everything` scope has named, which spares git another run.
  Listing of_paths_in(const std::string& top, git::Status status, const PathSet& paths);

  /// All of a project folder that has no repository, or whose git fails.
  Listing of_folder(const std::string& top, std::optional<Deadline> deadline = {});
  /// For paths about which git is not asked. Items are added to `items`.
  Walk walk(std::vector<Item>& items, std::optional<Deadline> deadline = {});

  Workspace& workspace() const { return workspace_; }

 private:
  class Lister;

  Workspace& workspace_;
  std::string own_state_;
  std::map<std::string, Listing, std::less<>> trees_;
  Listing late_;
  int partial_listings_ = 0;
};

/// Whether `path` is one of `folders`, or lies below one.
bool lies_in(std::string_view path, const PathSet& folders);

}  // namespace argvet::inventory
