#pragma once

#include <cstdint>
#include <optional>
#include <string>

#include "saves/store/database.hpp"
#include "saves/store/journal.hpp"

namespace argvet::saves {

/// The numbers are stored in the journal.
enum class Table : std::uint8_t { totals, trees, entries, steps, changes, turns };

/// The store's records, kept twice: as a journal of edits, which is the truth, and as SQLite tables to search. Either
/// is made anew from the other when it is missing or damaged. The store's lock must be held.
class Tables {
 public:
  /// Unless it `writes`, the journal is read into memory, and edits stay there.
  Tables(const std::string& folder, bool writes);

  Database& database() { return *database_; }
  void put(Table table, Row row);
  void erase(Table table, Row key);
  /// Makes the edits so far last.
  void commit();
  /// Writes the journal anew, without what has been replaced or erased.
  void compact();

  /// Whether records were lost, since both copies were damaged.
  bool has_lost_records() const { return has_lost_records_; }

  static std::string index_file(const std::string& folder) { return folder + "/index.sqlite"; }
  static std::string journal_file(const std::string& folder) { return folder + "/journal"; }
  /// The next one to be made starts from the journal.
  static void discard_index(const std::string& folder);

 private:
  struct Edit;

  void open_index(const std::string& folder);
  void apply(const Edit& edit);
  bool replay(std::int64_t offset);
  void commit_index();

  bool writes_;
  bool has_lost_records_ = false;
  Journal journal_;
  std::optional<Database> database_;
  std::string pending_;
};

}  // namespace argvet::saves
