#pragma once

#include <deque>
#include <map>
#include <string>
#include <vector>

#include "base/save_limits.hpp"
#include "evidence/saved_work.hpp"
#include "inventory/inventory.hpp"
#include "saves/capture/fingerprint.hpp"
#include "saves/capture/places.hpp"
#include "saves/store/store.hpp"

namespace argvet::saves {

/// One area as a save found it.
struct CapturedArea {
  Area area;
  /// Its latest version in the index, and what it holds at present.
  Snapshot last;
  Snapshot now;
  /// The fingerprint showed that there is nothing new, so neither snapshot was read.
  bool is_unread = false;
};

/// The making of one save: it lists areas, copies their files, and then enters all of it in the index at one stroke.
class Capture {
 public:
  Capture(Store& store, const Places& places, const SaveLimits& limits, Deadline began,
          inventory::Inventory* shared = nullptr);

  /// Lists the working trees at `tops` with those nested in them, then those of `targets` that no tree covers, and
  /// git's own folders.
  void list(const std::vector<std::string>& tops, std::vector<Footprint::Target> targets);
  /// Copies the listed files, the most needed first, as far as the limits allow.
  void copy();
  /// Does nothing if nothing was listed. Fills in the id, the parts and the targets of `save`.
  void record(Save& save, std::string_view conversation);

  const std::deque<CapturedArea>& areas() const { return areas_; }
  const CapturedArea* find(Area::Kind kind, std::string_view top) const;
  /// Whether there is a way back to the file at `path` as it is now.
  bool holds(const std::string& path) const;
  /// Why copying stopped, if the store failed.
  const std::string& problem() const { return problem_; }

 private:
  struct Copy;

  CapturedArea open(Area::Kind kind, const std::string& top);
  void list_tree_at(const std::string& top, std::deque<std::string>& waiting);
  Fingerprint fingerprint_of(const std::string& top, const Snapshot& last);
  void list_elsewhere();
  void list_git_folders();
  bool is_listed(const std::string& path) const;
  bool is_target(std::string_view path) const;
  std::vector<Copy> copies_in_order();
  void copy_staged(CapturedArea& tree);
  bool store_file(const std::string& path, Entry& entry);

  Store& store_;
  const Places& places_;
  std::unique_ptr<Workspace> own_workspace_;
  inventory::Inventory own_inventory_;
  inventory::Inventory& inventory_;
  SaveLimits limits_;
  Time began_;
  Time moment_;
  /// Listing trees leaves time to copy what the call is known to destroy.
  Deadline listing_deadline_;
  Deadline deadline_;
  std::vector<Footprint::Target> targets_;
  std::deque<CapturedArea> areas_;
  /// The trees that took too long.
  std::vector<Area> timed_out_;
  std::map<std::string, Fingerprint> git_fingerprints_;
  std::string problem_;
};

}  // namespace argvet::saves
