#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>

#include "saves/store/disk.hpp"

// An SQLite database as one thing: a file, and the side files that SQLite keeps beside it.
namespace argvet::saves {

inline constexpr std::string_view kSideFileEndings[] = {"-wal", "-shm", "-journal"};

/// The name without a side file's ending. Empty if it has none.
std::string_view without_side_ending(std::string_view name);
bool starts_as_sqlite(std::string_view bytes);
bool is_sqlite_file(const std::string& path);
/// `stamp_of` the file, and of its log.
std::uint64_t database_stamp(const std::string& path, const FileStatus& status);
/// Whether the file alone may not be the database, because it has a log or is in a transaction.
bool has_side_file(const std::string& path);
/// The database at one moment, whoever writes to it, as a single file. Nothing if it stays locked.
std::optional<std::string> image_of_database(const std::string& path, Deadline deadline);
/// Whether some table has lost half its rows or a column, or is gone.
bool has_lost_data(std::string before, std::string after);

}  // namespace argvet::saves
