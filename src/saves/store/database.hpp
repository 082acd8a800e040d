#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <tuple>
#include <unordered_map>
#include <vector>

#include "saves/store/disk.hpp"

struct sqlite3;
struct sqlite3_stmt;

namespace argvet::saves {

/// A value in a row.
struct Cell {
  Cell() = default;
  Cell(std::int64_t value) : number(value) {}
  Cell(std::string value) : is_text(true), text(std::move(value)) {}

  bool is_text = false;
  std::int64_t number = 0;
  std::string text;

  static auto fields(auto& self) { return std::tie(self.is_text, self.number, self.text); }
};

using Row = std::vector<Cell>;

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
    Row cells() const;

   private:
    const Database& database_;
    sqlite3_stmt* statement_;
  };

  enum class Access { read, write };
  static constexpr const char* kInMemory = ":memory:";

  /// It waits for other processes until `patience`.
  Database(std::string path, Access access, Deadline patience = {});
  ~Database();
  Database(const Database&) = delete;
  Database& operator=(const Database&) = delete;

  /// A statement is compiled once, so it cannot be run again while its rows are being read.
  Rows query(const std::string& sql, const Row& values = {});
  /// Returns the first value of the first row, or 0.
  std::int64_t run(const std::string& sql, const Row& values = {});
  void run_script(const char* sql);

  /// All of it at one moment, as a single file would hold it.
  std::string image();
  /// For a database in memory. `image` must outlive it.
  void load(std::string& image);

 private:
  void require(int status) const;

  std::string path_;
  Deadline patience_;
  sqlite3* connection_ = nullptr;
  std::unordered_map<std::string, sqlite3_stmt*> statements_;
};

}  // namespace argvet::saves
