#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <unordered_set>
#include <utility>
#include <vector>

#include "inventory/listing.hpp"

namespace argvet::inventory {

/// Lists what lies at and below paths in which git tracks nothing. It follows no link, and reads no file.
class Walk {
 public:
  /// Where a path lies, which decides the names that count as caches and build output.
  enum class Ground { untracked, ignored, project_without_git, outside_any_tree };

  /// Nothing within `own_state` is listed. Items are added to `items` in no order.
  Walk(Workspace& workspace, std::string own_state, std::optional<Deadline> deadline, std::vector<Item>& items)
      : workspace_(workspace), own_state_(std::move(own_state)), deadline_(deadline), items_(items) {}

  /// A folder that holds too much is skipped whole.
  void add(const std::string& path, Ground ground);
  /// Adds only `path` of what `add(root, ground)` would, even if `root` is too large.
  void add_part(const std::string& root, Ground ground, const std::string& path);
  /// Whether it is a cache, or another version control tool's.
  bool is_tools_folder(const std::string& folder);
  /// The path is not listed as part of a folder, since it gets an `add` of its own.
  void pass_over(std::string path) { passed_over_.insert(std::move(path)); }

  static constexpr std::size_t kMostInFolder = 20'000;
  static constexpr std::size_t kMostInAll = 100'000;
  /// For a folder that looks generated.
  static constexpr std::size_t kMostGenerated = 2000;
  static constexpr std::int64_t kMostGeneratedBytes = 64 << 20;

 private:
  /// What a folder may hold, counted from the start of the listing.
  struct Room {
    std::size_t items = 0;
    std::int64_t bytes = 0;
  };

  Item item_at(const std::string& path, const Item* folder);
  Item::Skip skip_of(const Item& item);
  bool holds_one_of(const std::string& folder, std::span<const std::string_view> names);
  bool is_marked_as_cache(const std::string& folder);
  void add_whole(Item item);
  bool visit(const Item& item, Room room);
  void add_precious_files(const Item& folder);

  Workspace& workspace_;
  std::string own_state_;
  std::optional<Deadline> deadline_;
  std::vector<Item>& items_;
  std::unordered_set<std::string> passed_over_;
  Ground ground_ = Ground::untracked;
  std::int64_t bytes_ = 0;
};

}  // namespace argvet::inventory
