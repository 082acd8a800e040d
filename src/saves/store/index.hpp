#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "evidence/saved_work.hpp"
#include "saves/store/database.hpp"
#include "saves/store/snapshot.hpp"

namespace argvet::saves {

/// One version of one area.
struct Part {
  Area area;
  std::int64_t version = 0;
};

/// The moment before one tool call.
struct Save {
  std::int64_t id = 0;
  Time time = 0;
  /// The top of the working tree in which the call ran, or else its directory.
  std::string home;
  std::string command;
  /// The call was an undo.
  bool before_undo = false;
  /// What was lost after it has been brought back.
  bool undone = false;
  /// The files that the call was known to edit, replace or remove.
  std::vector<Footprint::Target> targets;
  /// It changed the contents of no other file.
  bool is_exact = false;
  std::vector<Part> parts;
};

/// An area as it was at a conversation's first save of it.
struct Baseline {
  Part part;
  Time time = 0;
};

/// The tables of the store. An entry is one row for all the versions in which it stays the same.
class Index {
 public:
  /// Makes the tables in an empty file. Throws StoreError, also for a later release's format.
  Index(const std::string& path, Deadline patience);

  Database& database() { return database_; }

  /// Its id is 0 if it was never saved.
  Area area(Area::Kind kind, const std::string& top);
  /// Writes all of `area`, and gives it an id if it has none.
  void put(Area& area, Time now);
  Snapshot snapshot(const Area& area, std::int64_t version);
  /// Makes `next` the area's latest version, which is a new one if they differ.
  void advance(Area& area, const Snapshot& latest, const Snapshot& next, Time now);

  /// Gives `save` its id. If nothing has changed since the last save of its home, it takes that one's place.
  void add(Save& save);
  std::optional<Save> save(std::int64_t id);
  /// The saves with a home or a working tree at or below `folder`, newest first.
  std::vector<Save> saves_within(const std::string& folder);
  /// Whether no later save has this version of the area, so that what followed `save` is what changed it.
  bool is_last_with(const Save& save, const Part& part);
  void mark_undone(std::int64_t id);

  /// Does nothing if the conversation has a baseline of the area already.
  void add_baseline(std::string_view conversation, const Area& area, Time now);
  std::vector<Baseline> baselines(std::string_view conversation);

 private:
  Database database_;
};

}  // namespace argvet::saves
