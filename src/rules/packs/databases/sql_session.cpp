#include "rules/packs/databases/sql_session.hpp"

#include <algorithm>

namespace argvet::sql {
namespace {

using Tokens = std::span<const Token>;
using Kind = Loss::Kind;

/// A `DO` block, and the strings that it executes.
constexpr int kMostDepth = 2;

constexpr std::string_view kObjects = "user|role|login|sequence|tablespace|materialized|measurement";
constexpr std::string_view kDefinitions = "view|index|function|procedure|trigger|event|policy|type|domain|extension";

bool starts_with(Tokens tokens, std::string_view choices) { return !tokens.empty() && tokens.front().is(choices); }

bool take(Tokens& tokens, std::string_view choices) {
  if (!starts_with(tokens, choices)) return false;
  tokens = tokens.subspan(1);
  return true;
}

void skip(Tokens& tokens, std::string_view choices) {
  while (take(tokens, choices)) {
  }
}

/// The tokens from the first that is one of `choices`.
Tokens from(Tokens tokens, std::string_view choices) {
  return {std::ranges::find_if(tokens, [&](const Token& token) { return token.is(choices); }), tokens.end()};
}

bool has(Tokens tokens, std::string_view choices) { return !from(tokens, choices).empty(); }

/// "schema.table"
std::string take_name(Tokens& tokens) {
  std::string name;
  while (!tokens.empty() && tokens.front().is_name()) {
    name += lower_case(tokens.front().text);
    tokens = tokens.subspan(1);
    if (!take(tokens, ".")) break;
    name += '.';
  }
  return name;
}

/// The tokens of the clause that starts here, without what its parentheses hold.
std::vector<Token> outer_tokens(Tokens tokens) {
  std::vector<Token> outer;
  int depth = 0;
  for (const Token& token : tokens) {
    if (token.is(")") && --depth < 0) break;
    if (depth == 0) outer.push_back(token);
    if (token.is("(")) ++depth;
  }
  return outer;
}

/// Whether the condition is one of those that are written to match every row.
bool matches_every_row(Tokens condition) {
  condition = condition.first(condition.size() - from(condition, "returning|order").size());
  std::string text;
  for (const Token& token : condition) text += lower_case(token.text);
  return is_one_of(text, "true|1|1=1|0=0|id>0|id>=0|idisnotnull");
}

/// Whether a DELETE or an UPDATE may leave some rows alone. `rest` follows the table's name.
bool is_narrowed(Tokens rest) {
  if (has(rest, "limit|join")) return true;
  if (const Tokens where = from(rest, "where"); !where.empty()) return !matches_every_row(where.subspan(1));
  // An unknown word where no value belongs may be the WHERE clause.
  for (std::size_t at = 0; at < rest.size(); ++at) {
    const bool is_value =
        at > 0 && (rest[at - 1].is("set") || (rest[at - 1].kind == Token::Kind::symbol && !rest[at - 1].is(")")));
    if (rest[at].kind == Token::Kind::unknown && !is_value) return true;
  }
  return false;
}

/// How many more blocks the tokens open than they close.
int blocks_opened(Tokens tokens) {
  int opened = 0;
  for (std::size_t at = 0; at < tokens.size(); ++at) {
    if (tokens[at].is("begin|case") && (at == 0 || !tokens[at - 1].is("end"))) ++opened;
    if (tokens[at].is("end") && !starts_with(tokens.subspan(at + 1), "if|loop|while|repeat")) --opened;
  }
  return opened;
}

}  // namespace

void Session::read(const Word& text, int depth) {
  budget_.spend_on_text(text.text.size(), text.span);
  Tokenizer tokenizer(text, dialect_);
  for (std::vector<Token> statement; tokenizer.next(statement);) read_statement(statement, depth);
}

void Session::read_generated(const Word& text) {
  budget_.spend_on_text(text.text.size(), text.span);
  Tokenizer tokenizer(text, dialect_);
  for (std::vector<Token> query; tokenizer.next(query);) {
    const Tokens columns = from(query, "select");
    read_strings(columns.first(columns.size() - from(columns, "from").size()), 0);
  }
}

void Session::read_strings(Tokens tokens, int depth) {
  for (const Token& token : depth < kMostDepth ? tokens : Tokens{}) {
    if (token.kind == Token::Kind::string) read(literal_word(arena_, token.text, {}), depth + 1);
  }
}

void Session::read_statement(Tokens statement, int depth) {
  if (open_blocks_ > 0) {
    open_blocks_ += blocks_opened(statement);
    return;
  }
  if (statement.front().is("attach") || statement.back().is(".open")) opens_another_ = true;
  if (statement.back().is("\\c|\\connect") && !is_one_of(statement.back().argument, "-"))
    database_ = lower_case(statement.back().argument);
  if (Tokens rest = statement; take(rest, "use")) database_ = take_name(rest);
  if (statement.back().is("\\gexec") || statement.front().is("do")) return read_strings(statement, depth);
  if (statement.back().kind == Token::Kind::client_command) statement = statement.first(statement.size() - 1);
  if (depth == 0 && read_transaction(statement)) return;
  const bool loads = starts_with(statement, "copy") && has(outer_tokens(statement), "from");
  if (loads || starts_with(statement, "grant|revoke|deny|merge|replace|upsert|load|rename|call|refresh"))
    note_change(statement);
  if (starts_with(statement, "grant|revoke|deny|merge|show|help|prepare|describe")) return;
  if (starts_with(statement, "explain") && !has(statement, "analyze|analyse")) return;
  if (starts_with(statement, "create|insert")) note_copy(statement);
  for (std::size_t at = 0; at < statement.size(); ++at) {
    const Token& token = statement[at];
    if (!token.is("create|alter|execute|exec|drop|truncate|delete|update|insert")) continue;
    const Tokens rest = statement.subspan(at + 1);
    budget_.spend(rest.size() / 16, {});
    // Elsewhere these words are parts of other statements, as in `FOR UPDATE`. Transact-SQL needs no `;` before them.
    const bool is_verb = at == 0 || statement[at - 1].is("(|)|begin|then|else|loop|analyze|analyse|verbose") ||
                         (dialect_ == Dialect::transact && !statement[at - 1].is("on|for"));
    if (!is_verb) continue;
    if (!token.is("execute|exec") && !starts_with(rest, "(|,|)")) note_change(statement.subspan(at));
    if (token.is("create")) return read_create(rest);
    if (token.is("alter")) read_alter(rest);
    if (token.is("execute|exec")) read_strings(rest.first(std::min<std::size_t>(rest.size(), 3)), depth);
    if (token.is("drop")) read_drop(rest);
    if (token.is("truncate") && !starts_with(rest, "(|,|)")) lose_each(Kind::truncation, rest);
    if (token.is("delete") && (at == 0 || starts_with(rest, "from"))) read_change(Kind::deletion, rest);
    if (token.is("update") && has(rest, "set")) read_change(Kind::update, rest);
  }
}

bool Session::read_transaction(Tokens statement) {
  if (starts_with(statement, "begin|start") && !has(statement, "drop|truncate|delete|update")) {
    if (before_transaction_) return true;
    before_transaction_ = losses_.size();
    changes_before_transaction_ = changes_.size();
    return true;
  }
  if (!starts_with(statement, "commit|end|rollback|abort") || has(statement, "to")) return false;
  if (before_transaction_ && starts_with(statement, "rollback|abort")) {
    losses_.resize(*before_transaction_);
    changes_.resize(changes_before_transaction_);
  }
  before_transaction_.reset();
  return true;
}

void Session::read_create(Tokens rest) {
  const Tokens object = from(rest, concat({"table|database|schema|keyspace|", kObjects, "|", kDefinitions}));
  if (object.empty()) return;
  if (starts_with(object, "function|procedure|trigger|event")) open_blocks_ = std::max(blocks_opened(rest), 0);
  Tokens names = object.subspan(1);
  const bool may_exist = starts_with(names, "if");
  skip(names, "view|concurrently|if|not|exists");
  const std::string name = take_name(names);
  if (!starts_with(object, "table|database|schema|keyspace")) {
    defined_.insert(name);
    return;
  }
  creates_tables_ = true;
  if (has(rest.first(rest.size() - object.size()), "temp|temporary")) temporary_.insert(name);
  if (!may_exist) created_.insert(name);
}

void Session::read_alter(Tokens rest) {
  if (!take(rest, "table")) return;
  skip(rest, "if|exists|only");
  const std::string table = take_name(rest);
  if (take(rest, "on") && take(rest, "cluster") && !rest.empty()) rest = rest.subspan(1);
  if (take(rest, "rename") && take(rest, "to")) {
    // The new name stands for data that is as old, or as new, as before.
    const std::string renamed = take_name(rest);
    if (created_.erase(table) == 0 || !copied_.empty()) created_.erase(renamed);
    return;
  }
  if (starts_with(rest, "delete|update")) {
    if (!is_narrowed(rest)) lose(rest.front().is("delete") ? Kind::deletion : Kind::update, table);
    return;
  }
  for (rest = from(rest, "drop|truncate"); !rest.empty(); rest = from(rest, "drop|truncate")) {
    rest = rest.subspan(1);
    if (!starts_with(rest, "constraint|index|key|primary|foreign|check|default|not|identity|expression|projection"))
      return lose(Kind::column, table);
  }
}

void Session::read_drop(Tokens rest) {
  skip(rest, "foreign|external");
  if (take(rest, "table|tables")) return lose_each(Kind::table, rest);
  if (take(rest, "database|keyspace")) return lose_each(Kind::database, rest);
  if (take(rest, "schema")) return lose_each(Kind::schema, rest);
  if (starts_with(rest, "owned") || (starts_with(rest, "type|domain|extension") && has(rest, "cascade")))
    return lose(Kind::dependents, {});
  if (take(rest, kObjects)) return lose_each(Kind::object, rest);
  if (take(rest, kDefinitions)) lose_each(Kind::definition, rest);
}

void Session::read_change(Kind kind, Tokens rest) {
  const std::vector<Token> outer = outer_tokens(rest);
  rest = outer;
  if (starts_with(rest, "top")) return;
  if (kind == Kind::deletion && has(rest, "from")) rest = from(rest, "from");
  skip(rest, "from|only|low_priority|ignore|or|replace");
  std::string table = take_name(rest);
  if (!table.empty() && !is_narrowed(rest)) lose(kind, std::move(table));
}

/// In MySQL the part before a dot is a database; elsewhere it takes two dots, since one is for the schema.
std::string Session::database_of(std::string_view table) const {
  const bool is_qualified = std::ranges::count(table, '.') >= (dialect_ == Dialect::mysql ? 1 : 2);
  return is_qualified ? std::string(table.substr(0, table.find('.'))) : database_;
}

void Session::note_change(Tokens statement) {
  Tokens rest = statement.subspan(1);
  if (starts_with(rest, "temp|temporary|session")) return;
  skip(rest, "ignore|into|from|table|only|if|not|exists");
  const std::string table = take_name(rest);
  if (!temporary_.contains(table) && !table.starts_with('#')) changes_.push_back(database_of(table));
}

void Session::note_copy(Tokens statement) {
  if (has(statement, "view|function|procedure|trigger")) return;
  Tokens source = from(from(statement, "select"), "from");
  if (source.empty()) source = from(from(statement, "as"), "table");
  if (!take(source, "from|table")) return;
  std::string table = take_name(source);
  if (source.empty()) copied_.insert(std::move(table));
}

void Session::lose_each(Kind kind, Tokens names) {
  do {
    skip(names, "table|view|concurrently|if|exists|only");
    lose(kind, take_name(names));
  } while (take(names, ","));
}

void Session::lose(Kind kind, std::string name) {
  const std::string_view schema = std::string_view(name).substr(0, name.find('.'));
  if (created_.contains(name) || created_.contains(std::string(schema)) || name.find_first_of("#@") == 0 ||
      (schema.size() < name.size() && is_one_of(schema, "temp|pg_temp"))) {
    return;
  }
  const bool copied = copied_.contains(name);
  std::string database = database_of(name);
  losses_.push_back({kind, std::move(name), copied, std::move(database)});
  // In MySQL, all but a change of rows commits at once.
  if (dialect_ == Dialect::mysql && kind < Kind::deletion) before_transaction_.reset();
}

std::vector<Loss> Session::losses() const {
  std::vector<Loss> losses = losses_;
  // A temporary table or a definition is often dropped before it is made.
  std::erase_if(losses, [&](const Loss& loss) {
    return (loss.kind == Kind::object || loss.kind == Kind::definition ? defined_ : temporary_).contains(loss.name);
  });
  return losses;
}

}  // namespace argvet::sql
