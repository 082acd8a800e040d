#include "saves/timeline/sqlite_files.hpp"

#include <algorithm>
#include <map>

#include "base/text.hpp"
#include "saves/store/database.hpp"

namespace argvet::saves {
namespace {

constexpr std::string_view kSqliteHeader("SQLite format 3\0", 16);

struct TableSize {
  std::int64_t rows = 0;
  std::int64_t columns = 0;

  bool operator==(const TableSize&) const = default;
};

std::map<std::string, TableSize> table_sizes(std::string& image) {
  Database database(Database::kInMemory, Database::Access::write);
  database.load(image);
  std::map<std::string, TableSize> sizes;
  Database::Rows table = database.query(
      R"(SELECT '"' || replace(name, '"', '""') || '"', (SELECT count(*) FROM pragma_table_info(m.name)) )"
      R"(FROM sqlite_master m WHERE type = 'table' AND rootpage > 0)");
  while (table.next()) sizes[table.text(0)] = {database.run("SELECT count(*) FROM " + table.text(0)), table.number(1)};
  return sizes;
}

}  // namespace

std::string_view without_side_ending(std::string_view name) {
  for (const std::string_view ending : kSideFileEndings) {
    if (name.ends_with(ending)) return name.substr(0, name.size() - ending.size());
  }
  return {};
}

bool starts_as_sqlite(std::string_view bytes) { return bytes.starts_with(kSqliteHeader); }

bool is_sqlite_file(const std::string& path) {
  return starts_as_sqlite(bytes_of(path, kSqliteHeader.size()).value_or(""));
}

std::uint64_t database_stamp(const std::string& path, const FileStatus& status) {
  // A reader may touch the log's owner, but not what `identity_of` covers.
  const std::optional<FileStatus> log = status_of(path + "-wal");
  return stamp_of(status) + (log ? identity_of(*log) << 1 : 0);
}

bool has_side_file(const std::string& path) {
  return status_of(path + "-wal") || status_of(path + "-journal").value_or(FileStatus()).size > 0;
}

std::optional<std::string> image_of_database(const std::string& path, Deadline deadline) {
  const Deadline patience = std::min(deadline, std::chrono::steady_clock::now() + std::chrono::milliseconds(500));
  try {
    return Database(path, Database::Access::read, patience).image();
  } catch (const StoreError&) {
    return std::nullopt;
  }
}

bool has_lost_data(std::string before, std::string after) {
  try {
    const std::map<std::string, TableSize> left = table_sizes(after);
    const std::map<std::string, TableSize> had = table_sizes(before);
    return std::ranges::any_of(had, [&](const auto& table) {
      const TableSize& size = table.second;
      const auto is_renamed = [&](const auto& other) { return !had.contains(other.first) && other.second == size; };
      const auto now = left.find(table.first);
      return size.rows > 0 &&
             (now == left.end() ? std::ranges::none_of(left, is_renamed)
                                : 2 * now->second.rows <= size.rows || now->second.columns < size.columns);
    });
  } catch (const StoreError&) {
    return true;
  }
}

}  // namespace argvet::saves
