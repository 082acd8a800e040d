#include "saves/store/database.hpp"

#include <sqlite3.h>

#include <memory>
#include <thread>

#include "base/text.hpp"

namespace argvet::saves {

Database::Rows::~Rows() { sqlite3_reset(statement_); }

bool Database::Rows::next() {
  const int status = sqlite3_step(statement_);
  if (status != SQLITE_ROW && status != SQLITE_DONE) database_.require(status);
  return status == SQLITE_ROW;
}

std::int64_t Database::Rows::number(int column) const { return sqlite3_column_int64(statement_, column); }

std::string Database::Rows::text(int column) const {
  const auto* bytes = static_cast<const char*>(sqlite3_column_blob(statement_, column));
  return bytes == nullptr ? "" : std::string(bytes, static_cast<std::size_t>(sqlite3_column_bytes(statement_, column)));
}

Row Database::Rows::cells() const {
  Row row;
  for (int column = 0; column < sqlite3_column_count(statement_); ++column)
    row.push_back(sqlite3_column_type(statement_, column) == SQLITE_INTEGER ? Cell(number(column))
                                                                            : Cell(text(column)));
  return row;
}

Database::Database(std::string path, Access access, Deadline patience) : path_(std::move(path)), patience_(patience) {
  const int flags = (access == Access::read ? SQLITE_OPEN_READONLY : SQLITE_OPEN_READWRITE) | SQLITE_OPEN_NOMUTEX;
  if (const int status = sqlite3_open_v2(path_.c_str(), &connection_, flags, nullptr); status != SQLITE_OK) {
    sqlite3_close(connection_);
    throw StoreError(concat({path_, ": ", sqlite3_errstr(status)}));
  }
  const auto wait = [](void* self, int) {
    std::this_thread::sleep_for(std::chrono::microseconds(200));
    return has_passed(static_cast<Database*>(self)->patience_) ? 0 : 1;
  };
  sqlite3_busy_handler(connection_, wait, this);
}

Database::~Database() {
  for (const auto& [sql, statement] : statements_) sqlite3_finalize(statement);
  sqlite3_close(connection_);
}

Database::Rows Database::query(const std::string& sql, const Row& values) {
  sqlite3_stmt*& statement = statements_[sql];
  if (statement == nullptr) require(sqlite3_prepare_v2(connection_, sql.c_str(), -1, &statement, nullptr));
  int position = 0;
  for (const Cell& value : values) {
    ++position;
    // NOLINTNEXTLINE(performance-no-int-to-ptr): SQLITE_TRANSIENT is such a cast.
    const sqlite3_destructor_type copies = SQLITE_TRANSIENT;
    require(value.is_text ? sqlite3_bind_blob64(statement, position, value.text.data(), value.text.size(), copies)
                          : sqlite3_bind_int64(statement, position, value.number));
  }
  return {*this, statement};
}

std::int64_t Database::run(const std::string& sql, const Row& values) {
  Rows rows = query(sql, values);
  if (!rows.next()) return 0;
  const std::int64_t first = rows.number(0);
  while (rows.next()) continue;
  return first;
}

void Database::run_script(const char* sql) { require(sqlite3_exec(connection_, sql, nullptr, nullptr, nullptr)); }

std::string Database::image() {
  run_script("BEGIN; SELECT count(*) FROM sqlite_master");
  sqlite3_int64 size = 0;
  const std::unique_ptr<unsigned char, void (*)(void*)> bytes(sqlite3_serialize(connection_, "main", &size, 0),
                                                              sqlite3_free);
  run_script("ROLLBACK");
  if (!bytes) throw StoreError(path_ + " cannot be read");
  return {reinterpret_cast<const char*>(bytes.get()), static_cast<std::size_t>(size)};
}

void Database::load(std::string& image) {
  // These two bytes of the header say whether there is a log, which a database in memory cannot have.
  if (image.size() > 19) image[18] = image[19] = 1;
  const auto size = static_cast<sqlite3_int64>(image.size());
  require(sqlite3_deserialize(connection_, "main", reinterpret_cast<unsigned char*>(image.data()), size, size,
                              SQLITE_DESERIALIZE_READONLY));
}

void Database::require(int status) const {
  if (status == SQLITE_OK) return;
  const std::string message = concat({path_, ": ", sqlite3_errmsg(connection_)});
  // The statements are fixed, so only a broken file makes one wrong or breaks a constraint.
  if (status == SQLITE_CORRUPT || status == SQLITE_NOTADB || status == SQLITE_ERROR || status == SQLITE_CONSTRAINT) {
    throw DamagedIndex(message);
  }
  throw StoreError(message);
}

}  // namespace argvet::saves
