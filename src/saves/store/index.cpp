#include "saves/store/index.hpp"

#include <algorithm>

#include "base/text.hpp"

namespace argvet::saves {
namespace {

constexpr std::int64_t kFormat = 1;
/// The last version of an entry that is still there.
constexpr std::int64_t kStillThere = INT64_MAX;

constexpr const char* kTables = R"(
  CREATE TABLE store(bytes, swept);
  INSERT INTO store VALUES(0, 0);
  CREATE TABLE areas(id INTEGER PRIMARY KEY AUTOINCREMENT, kind, top, version, fingerprint, strikes, struck, saved,
                     UNIQUE(top, kind));
  CREATE TABLE entries(area, last, kind, name, first, mode, size, content, object, text, torn, stamp, changed, gone,
                       ended, PRIMARY KEY(area, last, kind, name)) WITHOUT ROWID;
  CREATE TABLE saves(id INTEGER PRIMARY KEY AUTOINCREMENT, time, home, command, before_undo, undone, targets,
                     is_exact);
  CREATE INDEX saves_by_home ON saves(home, time);
  CREATE TABLE parts(save, area, version, PRIMARY KEY(save, area)) WITHOUT ROWID;
  CREATE INDEX parts_by_area ON parts(area, version);
  CREATE TABLE baselines(conversation, area, version, time, PRIMARY KEY(conversation, area)) WITHOUT ROWID;
  PRAGMA user_version = 1;
)";

template <class Value>
std::int64_t as_number(Value value) {
  return static_cast<std::int64_t>(value);
}

/// From the columns of `areas`, which stand first.
Area area_in(const Database::Rows& row) {
  return {.kind = static_cast<Area::Kind>(row.number(1)),
          .top = row.text(2),
          .id = row.number(0),
          .version = row.number(3),
          .fingerprint = static_cast<std::uint64_t>(row.number(4)),
          .timeouts = row.number(5),
          .last_timeout = row.number(6)};
}
constexpr int kAfterArea = 8;

/// By `Footprint::Target::Harm`.
constexpr std::string_view kHarmLetters = "erd";

/// Each path follows the letter of its harm, and ends in a NUL.
std::string packed(const std::vector<Footprint::Target>& targets) {
  std::string text;
  for (const Footprint::Target& target : targets) {
    text += concat({kHarmLetters.substr(static_cast<std::size_t>(target.harm), 1), target.path, {"\0", 1}});
  }
  return text;
}

std::vector<Footprint::Target> unpacked(std::string_view text) {
  using Harm = Footprint::Target::Harm;
  std::vector<Footprint::Target> targets;
  for (const std::string_view item : Split(text, '\0')) {
    const std::size_t harm = item.empty() ? npos : kHarmLetters.find(item[0]);
    if (harm != npos) targets.push_back({std::string(item.substr(1)), static_cast<Harm>(harm)});
  }
  return targets;
}

}  // namespace

Index::Index(const std::string& path, Deadline patience) : database_(path, patience) {
  // The journal makes a killed process harmless. Waiting for the disk would only help against a power cut, and would
  // cost each tool call more than all the rest.
  database_.run_script(
      "PRAGMA synchronous = OFF; PRAGMA journal_mode = PERSIST; PRAGMA journal_size_limit = 65536; "
      "PRAGMA temp_store = MEMORY");
  if (database_.run("PRAGMA user_version") == 0) {
    database_.run("PRAGMA auto_vacuum = FULL");
    Database::Transaction transaction(database_);
    if (database_.run("PRAGMA user_version") == 0) database_.run_script(kTables);
    transaction.commit();
  }
  if (database_.run("PRAGMA user_version") != kFormat) {
    throw StoreError(path + ": a later release of argvet wrote this; use that, or run `argvet saves clear`");
  }
}

Area Index::area(Area::Kind kind, const std::string& top) {
  Database::Rows row = database_.query("SELECT * FROM areas WHERE top = ? AND kind = ?", top, as_number(kind));
  return row.next() ? area_in(row) : Area{kind, top};
}

void Index::put(Area& area, Time now) {
  if (area.id == 0) {
    database_.run("INSERT INTO areas(kind, top) VALUES(?, ?)", as_number(area.kind), area.top);
    area.id = database_.last_row();
  }
  database_.run("UPDATE areas SET version = ?, fingerprint = ?, strikes = ?, struck = ?, saved = ? WHERE id = ?",
                area.version, as_number(area.fingerprint), area.timeouts, area.last_timeout, now, area.id);
}

Snapshot Index::snapshot(const Area& area, std::int64_t version) {
  Database::Rows row = database_.query(
      "SELECT kind, name, mode, size, content, object, text, torn, stamp, changed FROM entries "
      "WHERE area = ?1 AND last >= ?2 AND first <= ?2",
      area.id, version);
  std::vector<Entry> entries;
  while (row.next()) {
    entries.push_back({static_cast<Entry::Kind>(row.number(0)), row.text(1), static_cast<std::uint32_t>(row.number(2)),
                       row.number(3), row.text(4), row.text(5), row.text(6), row.number(7) != 0,
                       static_cast<std::uint64_t>(row.number(8)), row.number(9)});
  }
  return Snapshot(std::move(entries));
}

void Index::advance(Area& area, const Snapshot& latest, const Snapshot& next, Time now) {
  bool differs = area.version == 0;
  for (const Entry& old : latest.entries()) {
    const Entry* entry = next.find(old.kind, old.name);
    if (entry == nullptr || !entry->same_as(old)) {
      differs = true;
      database_.run("UPDATE entries SET last = ?, gone = ?, ended = ? WHERE (area, last, kind, name) = (?, ?, ?, ?)",
                    area.version, entry == nullptr || entry->size < old.size / 2, now, area.id, kStillThere,
                    as_number(old.kind), old.name);
    } else if (entry->stamp != old.stamp) {
      database_.run("UPDATE entries SET stamp = ? WHERE (area, last, kind, name) = (?, ?, ?, ?)",
                    as_number(entry->stamp), area.id, kStillThere, as_number(old.kind), old.name);
    }
  }
  for (const Entry& entry : next.entries()) {
    if (const Entry* old = latest.find(entry.kind, entry.name); old != nullptr && entry.same_as(*old)) continue;
    differs = true;
    database_.run("INSERT INTO entries VALUES(?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, 0, 0)", area.id, kStillThere,
                  as_number(entry.kind), entry.name, area.version + 1, entry.mode, entry.size, entry.content,
                  entry.object, entry.text, entry.torn, as_number(entry.stamp), entry.changed);
  }
  if (differs) ++area.version;
}

void Index::add(Save& save) {
  save.id = database_.run("SELECT id FROM saves WHERE home = ? ORDER BY time DESC LIMIT 1", save.home);
  const auto is_unchanged = [&](const Part& part) {
    return database_.run("SELECT version FROM parts WHERE save = ? AND area = ?", save.id, part.area.id) ==
           part.version;
  };
  if (database_.run("SELECT count(*) FROM parts WHERE save = ?", save.id) != as_number(save.parts.size()) ||
      !std::ranges::all_of(save.parts, is_unchanged)) {
    save.id = 0;
  }
  const bool is_new = save.id == 0;
  database_.run("REPLACE INTO saves VALUES(nullif(?, 0), ?, ?, ?, ?, 0, ?, ?)", save.id, save.time, save.home,
                save.command, save.before_undo, packed(save.targets), save.is_exact);
  if (!is_new) return;
  save.id = database_.last_row();
  for (const Part& part : save.parts) {
    database_.run("INSERT INTO parts VALUES(?, ?, ?)", save.id, part.area.id, part.version);
  }
}

std::optional<Save> Index::save(std::int64_t id) {
  Database::Rows row = database_.query("SELECT * FROM saves WHERE id = ?", id);
  if (!row.next()) return std::nullopt;
  Save save{id,
            row.number(1),
            row.text(2),
            row.text(3),
            row.number(4) != 0,
            row.number(5) != 0,
            unpacked(row.text(6)),
            row.number(7) != 0};
  Database::Rows part = database_.query(
      "SELECT areas.*, parts.version FROM parts JOIN areas ON id = area WHERE save = ? ORDER BY kind, top", id);
  while (part.next()) save.parts.push_back({area_in(part), part.number(kAfterArea)});
  return save;
}

std::vector<Save> Index::saves_within(const std::string& folder) {
  // "0" is the byte after "/".
  const std::string_view stem = folder == "/" ? std::string_view() : folder;
  Database::Rows row = database_.query(
      "SELECT id FROM saves WHERE home = ?1 OR id IN (SELECT save FROM parts JOIN areas ON areas.id = area "
      "WHERE kind = 0 AND (top = ?1 OR top BETWEEN ?2 AND ?3)) ORDER BY time DESC, id DESC",
      folder, concat({stem, "/"}), concat({stem, "0"}));
  std::vector<Save> saves;
  while (row.next()) saves.push_back(save(row.number(0)).value_or(Save{}));
  return saves;
}

bool Index::is_last_with(const Save& save, const Part& part) {
  return database_.run(
             "SELECT count(*) FROM parts JOIN saves ON id = save WHERE area = ? AND version = ? AND (time, id) > (?, "
             "?)",
             part.area.id, part.version, save.time, save.id) == 0;
}

void Index::mark_undone(std::int64_t id) { database_.run("UPDATE saves SET undone = 1 WHERE id = ?", id); }

void Index::add_baseline(std::string_view conversation, const Area& area, Time now) {
  database_.run("INSERT OR IGNORE INTO baselines VALUES(?, ?, ?, ?)", conversation, area.id, area.version, now);
}

std::vector<Baseline> Index::baselines(std::string_view conversation) {
  Database::Rows row = database_.query(
      "SELECT areas.*, baselines.version, time FROM baselines JOIN areas ON id = area WHERE conversation = ?",
      conversation);
  std::vector<Baseline> baselines;
  while (row.next()) baselines.push_back({{area_in(row), row.number(kAfterArea)}, row.number(kAfterArea + 1)});
  return baselines;
}

}  // namespace argvet::saves
