#pragma once

#include <optional>
#include <set>
#include <span>
#include <string>
#include <vector>

#include "base/budget.hpp"
#include "rules/packs/databases/sql_tokens.hpp"

namespace argvet::sql {

/// Data that a statement destroys.
struct Loss {
  /// An `object` holds state that is no table's, as a user does. A `definition` holds none, as an index.
  enum class Kind : std::uint8_t {
    database,
    schema,
    table,
    column,
    dependents,
    object,
    definition,
    truncation,
    deletion,
    update
  };

  Kind kind = Kind::table;
  /// What it is called, in lower case. Empty if the text does not name it.
  std::string name;
  /// An earlier statement copied all of the table's rows.
  bool copied = false;
  /// The database that the statement names or that an earlier one switched to. Empty for the client's own.
  std::string database;
};

/// Follows the statements that one connection gets, and keeps what they destroy of data that was there before.
class Session {
 public:
  Session(Dialect dialect, Arena& arena, Budget& budget) : dialect_(dialect), arena_(arena), budget_(budget) {}

  void read(const Word& text) { read(text, 0); }

  /// Reads the statements that the queries in `text` would print.
  void read_generated(const Word& text);

  std::vector<Loss> losses() const;
  /// The databases in which it changes anything that lasts. An empty name is the client's own.
  std::set<std::string> changed_databases() const { return {changes_.begin(), changes_.end()}; }
  bool creates_tables() const { return creates_tables_; }
  /// Whether it reaches a database file besides the one that the client was started on.
  bool opens_another() const { return opens_another_; }

 private:
  using Tokens = std::span<const Token>;

  void read(const Word& text, int depth);
  void read_statement(Tokens statement, int depth);
  void read_strings(Tokens tokens, int depth);
  bool read_transaction(Tokens statement);
  void read_create(Tokens rest);
  void read_alter(Tokens rest);
  void read_drop(Tokens rest);
  void read_change(Loss::Kind kind, Tokens rest);
  void note_change(Tokens statement);
  std::string database_of(std::string_view table) const;
  void note_copy(Tokens statement);
  void lose_each(Loss::Kind kind, Tokens names);
  void lose(Loss::Kind kind, std::string name);

  Dialect dialect_;
  Arena& arena_;
  Budget& budget_;
  std::vector<Loss> losses_;
  /// How many losses there were when the open transaction began.
  std::optional<std::size_t> before_transaction_;
  /// For each change, its database.
  std::vector<std::string> changes_;
  std::size_t changes_before_transaction_ = 0;
  std::string database_;
  std::set<std::string> created_;
  std::set<std::string> temporary_;
  /// The objects and definitions that it makes, before or after it drops them.
  std::set<std::string> defined_;
  std::set<std::string> copied_;
  /// Above zero within the body of a routine or trigger, which is stored and not run.
  int open_blocks_ = 0;
  bool creates_tables_ = false;
  bool opens_another_ = false;
};

}  // namespace argvet::sql
