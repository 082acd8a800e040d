#include "saves/store/database.hpp"

#include <sqlite3.h>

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

Database::Transaction::~Transaction() {
  if (sqlite3_get_autocommit(database_.connection_) != 0) return;
  sqlite3_exec(database_.connection_, "ROLLBACK", nullptr, nullptr, nullptr);
}

Database::Database(std::string path, Deadline patience) : path_(std::move(path)), patience_(patience) {
  const int status = sqlite3_open_v2(path_.c_str(), &connection_, SQLITE_OPEN_READWRITE | SQLITE_OPEN_NOMUTEX, nullptr);
  if (status != SQLITE_OK) {
    sqlite3_close(connection_);
    throw StoreError(concat({path_, ": ", sqlite3_errstr(status)}));
  }
  const auto wait = [](void* self, int) {
    std::this_thread::sleep_for(std::chrono::milliseconds(2));
    return has_passed(static_cast<Database*>(self)->patience_) ? 0 : 1;
  };
  sqlite3_busy_handler(connection_, wait, this);
}

Database::~Database() {
  for (const auto& [sql, statement] : statements_) sqlite3_finalize(statement);
  sqlite3_close(connection_);
}

void Database::run_script(const char* sql) { require(sqlite3_exec(connection_, sql, nullptr, nullptr, nullptr)); }

std::int64_t Database::last_row() const { return sqlite3_last_insert_rowid(connection_); }

sqlite3_stmt* Database::compiled(const char* sql) {
  sqlite3_stmt*& statement = statements_[sql];
  if (statement == nullptr) require(sqlite3_prepare_v2(connection_, sql, -1, &statement, nullptr));
  return statement;
}

void Database::bind(sqlite3_stmt* statement, int position, std::int64_t number) const {
  require(sqlite3_bind_int64(statement, position, number));
}

void Database::bind(sqlite3_stmt* statement, int position, std::string_view bytes) const {
  // NOLINTNEXTLINE(performance-no-int-to-ptr): SQLITE_TRANSIENT is such a cast.
  require(sqlite3_bind_blob64(statement, position, bytes.empty() ? "" : bytes.data(), bytes.size(), SQLITE_TRANSIENT));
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
