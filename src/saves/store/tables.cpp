#include "saves/store/tables.hpp"

#include <unistd.h>

#include <iterator>

#include "base/text.hpp"
#include "saves/store/packing.hpp"

namespace argvet::saves {
namespace {

constexpr std::int64_t kIndexFormat = 2;

/// The last column of each is the packed record. The others are what it is found by.
constexpr const char* kSchema = R"(
  CREATE TABLE progress(generation, size);
  INSERT INTO progress VALUES(0, 0);
  CREATE TABLE totals(id INTEGER PRIMARY KEY, record);
  CREATE TABLE trees(id INTEGER PRIMARY KEY, record);
  CREATE TABLE entries(tree, kind, name, record, PRIMARY KEY(tree, kind, name)) WITHOUT ROWID;
  CREATE TABLE steps(id INTEGER PRIMARY KEY, turn, is_open, call, record);
  CREATE INDEX steps_by_turn ON steps(turn);
  CREATE INDEX open_steps ON steps(id) WHERE is_open;
  CREATE TABLE changes(id INTEGER PRIMARY KEY, step, tree, name, is_open_loss, undone_by, old_content, record);
  CREATE INDEX changes_by_reversal ON changes(undone_by) WHERE undone_by != 0;
  CREATE INDEX changes_by_step ON changes(step);
  CREATE INDEX changes_by_name ON changes(tree, name);
  CREATE INDEX changes_by_content ON changes(old_content) WHERE old_content != 0;
  CREATE INDEX open_losses ON changes(id) WHERE is_open_loss;
  CREATE TABLE turns(id INTEGER PRIMARY KEY, conversation, record);
  CREATE INDEX turns_by_conversation ON turns(conversation);
  PRAGMA user_version = 2;
)";

/// By `Table`.
constexpr std::string_view kTableNames[] = {"totals", "trees", "entries", "steps", "changes", "turns"};

constexpr std::size_t kUsualRecordBytes = 4096;

}  // namespace

struct Tables::Edit {
  Table table = Table::totals;
  bool erases = false;
  Row row;

  static auto fields(auto& self) { return std::tie(self.table, self.erases, self.row); }
};

Tables::Tables(const std::string& folder, bool writes) : writes_(writes), journal_(journal_file(folder)) {
  open_index(folder);
  const std::int64_t generation = database_->run("SELECT generation FROM progress");
  const std::int64_t size = database_->run("SELECT size FROM progress");
  if (generation != 0 && generation == journal_.generation() && size <= journal_.size()) {
    // A process was killed between the two writes.
    if (size == journal_.size()) return;
    replay(size);
    commit_index();
  } else if (generation != 0 && generation >= journal_.generation()) {
    compact();
  } else {
    for (const std::string_view name : kTableNames) database_->run(concat({"DELETE FROM ", name}));
    const bool is_sound = replay(0);
    const bool is_new = journal_.generation() == 0;
    has_lost_records_ = !is_sound || (is_new && status_of(folder + "/contents"));
    is_new || !is_sound ? compact() : commit_index();
  }
}

void Tables::open_index(const std::string& folder) {
  // SQLite would let others read a file that it makes.
  if (writes_ && !status_of(index_file(folder))) write_private_file(index_file(folder), "");
  database_.emplace(writes_ ? index_file(folder) : Database::kInMemory, Database::Access::write);
  // Only the journal has to outlast a power cut.
  database_->run_script(
      "PRAGMA locking_mode = EXCLUSIVE; PRAGMA synchronous = OFF; PRAGMA journal_mode = PERSIST; "
      "PRAGMA journal_size_limit = 65536; PRAGMA temp_store = MEMORY");
  const std::int64_t format = database_->run("PRAGMA user_version");
  if (format > kIndexFormat) fail_as_later_release(index_file(folder));
  if (format == 0) database_->run("PRAGMA auto_vacuum = FULL");
  database_->run("BEGIN");
  if (format == 0) database_->run_script(kSchema);
}

void Tables::discard_index(const std::string& folder) {
  unlink((index_file(folder) + "-journal").c_str());
  unlink(index_file(folder).c_str());
}

void Tables::apply(const Edit& edit) {
  const auto table = static_cast<std::size_t>(edit.table);
  if (table >= std::size(kTableNames) || edit.row.empty()) throw DamagedIndex("a record is damaged");
  std::string values = "(?";
  for (std::size_t i = 1; i < edit.row.size(); ++i) values += ", ?";
  const std::string_view key = edit.table == Table::entries ? " WHERE (tree, kind, name) = " : " WHERE id = ";
  database_->run(edit.erases ? concat({"DELETE FROM ", kTableNames[table], key, values, ")"})
                             : concat({"REPLACE INTO ", kTableNames[table], " VALUES", values, ")"}),
                 edit.row);
}

bool Tables::replay(std::int64_t offset) {
  return journal_.read(offset, [&](std::string_view record) {
    while (!record.empty()) apply(take_packed<Edit>(record));
  });
}

void Tables::put(Table table, Row row) {
  const Edit edit{table, false, std::move(row)};
  apply(edit);
  append_packed(pending_, edit);
}

void Tables::erase(Table table, Row key) {
  const Edit edit{table, true, std::move(key)};
  apply(edit);
  append_packed(pending_, edit);
}

void Tables::commit() {
  if (pending_.empty()) return;
  if (writes_) journal_.append(pending_);
  commit_index();
}

void Tables::commit_index() {
  pending_.clear();
  database_->run("UPDATE progress SET generation = ?, size = ?", {journal_.generation(), journal_.size()});
  database_->run("COMMIT");
  database_->run("BEGIN");
}

void Tables::compact() {
  std::vector<std::string> records(1);
  for (std::size_t table = 0; table < std::size(kTableNames); ++table) {
    for (Database::Rows rows = database_->query(concat({"SELECT * FROM ", kTableNames[table]})); rows.next();) {
      if (records.back().size() > kUsualRecordBytes) records.emplace_back();
      append_packed(records.back(), Edit{static_cast<Table>(table), false, rows.cells()});
    }
  }
  if (writes_) journal_.rewrite(records);
  commit_index();
}

}  // namespace argvet::saves
