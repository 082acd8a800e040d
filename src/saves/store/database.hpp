#pragma once

#include <cstdint>
#include <stdexcept>
#include <string>
#include <string_view>
#include <unordered_map>

#include "saves/store/disk.hpp"

struct sqlite3;
struct sqlite3_stmt;

namespace argvet::saves {

struct StoreError : std::runtime_error {
  using std::runtime_error::runtime_error;
};

/// The index is no database, or not the one that argvet wrote.
struct DamagedIndex : StoreError {
  using StoreError::StoreError;
};

/// A thin owner of an SQLite connection. Every string is bound as bytes, since a file's name need not be text. What
/// fails throws StoreError.
class Database {
 public:
  /// A running statement.
  class Rows {
   public:
    Rows(const Database& database, sqlite3_stmt* statement) : database_(database), statement_(statement) {}
    ~Rows();
    Rows(const Rows&) = delete;
    Rows& operator=(const Rows&) = delete;

    bool next();
    std::int64_t number(int column) const;
    std::string text(int column) const;

   private:
    const Database& database_;
    sqlite3_stmt* statement_;
  };

  /// Rolls back unless it is committed.
  class Transaction {
   public:
    explicit Transaction(Database& database) : database_(database) { database_.run("BEGIN IMMEDIATE"); }
    ~Transaction();
    Transaction(const Transaction&) = delete;
    Transaction& operator=(const Transaction&) = delete;

    void commit() { database_.run("COMMIT"); }

   private:
    Database& database_;
  };

  /// It waits for other processes until `patience`.
  Database(std::string path, Deadline patience);
  ~Database();
  Database(const Database&) = delete;
  Database& operator=(const Database&) = delete;

  /// `sql` must be a literal: its address finds the compiled statement again.
  template <class... Values>
  Rows query(const char* sql, const Values&... values) {
    sqlite3_stmt* statement = compiled(sql);
    [[maybe_unused]] int position = 0;
    (bind(statement, ++position, values), ...);
    return {*this, statement};
  }

  /// Returns the first value of the first row, or 0.
  template <class... Values>
  std::int64_t run(const char* sql, const Values&... values) {
    Rows rows = query(sql, values...);
    if (!rows.next()) return 0;
    const std::int64_t first = rows.number(0);
    while (rows.next()) continue;
    return first;
  }

  void run_script(const char* sql);
  std::int64_t last_row() const;

 private:
  sqlite3_stmt* compiled(const char* sql);
  void bind(sqlite3_stmt* statement, int position, std::int64_t number) const;
  void bind(sqlite3_stmt* statement, int position, std::string_view bytes) const;
  void require(int status) const;

  std::string path_;
  Deadline patience_;
  sqlite3* connection_ = nullptr;
  std::unordered_map<const char*, sqlite3_stmt*> statements_;
};

}  // namespace argvet::saves
