#include <algorithm>

#include "rules/checks/checks.hpp"
#include "rules/checks/databases/scripted.hpp"
#include "rules/checks/databases/sql_session.hpp"
#include "rules/checks/databases/stakes.hpp"

// Judging the statements that database clients are given.
namespace argvet {
namespace {

struct Wording {
  std::string_view rule;
  std::string_view before_name;
};

/// In the order of `Loss::Kind`.
constexpr Wording kWordings[] = {
    {"sql-drop", "It drops the database"},
    {"sql-drop", "It drops the schema"},
    {"sql-drop", "It drops the table"},
    {"sql-drop-column", "It drops a column or partition of the table"},
    {"sql-drop", "It drops every table or column that depends on what it names"},
    {"sql-drop", "It drops"},
    {"sql-drop-definition", "It drops"},
    {"sql-truncate", "It empties the table"},
    {"sql-delete-all", "It deletes every row of the table"},
    {"sql-update-all", "It changes every row of the table"},
};

sql::Dialect dialect_of(const Invocation& client) {
  if (client.runs("mysql|clickhouse|bq|wp")) return sql::Dialect::mysql;
  if (client.name != "duckdb" && client.runs("sqlite3|sqlite-utils|turso|wrangler")) return sql::Dialect::sqlite;
  return client.runs("sqlcmd") ? sql::Dialect::transact : sql::Dialect::postgres;
}

void check_sql(Scene& scene, const Invocation& client, int index) {
  sql::Session session(dialect_of(client), scene.arena, scene.budget);
  for (const Code& code : client.code) {
    if (code.language != Language::sql) continue;
    // The end of a file that was read only in part may be half a statement.
    const bool is_cut = code.text.text.size() > scene.budget.limits().text_bytes;
    session.read(is_cut ? slice(scene.arena, code.text, 0, code.text.text.rfind(';') + 1) : code.text);
  }
  const std::vector<sql::Loss> losses = session.losses();
  if (losses.empty()) return;
  const bool stays = !session.opens_another();
  if (client.runs("sqlite3|sqlite-utils") &&
      (client.args.has("--readonly") || (stays && has_scratch_file(scene, index, session.creates_tables())))) {
    return;
  }
  const Verdict in_database = stays ? stake_in(scene, database_of(client), index) : Verdict::block;
  for (const sql::Loss& loss : losses) {
    const Wording& wording = kWordings[static_cast<std::size_t>(loss.kind)];
    const bool is_database = loss.kind == sql::Loss::Kind::database;
    Verdict at_most =
        is_database ? stake_in(scene, loss.name, index) : std::min(stake_in_table(loss.name), in_database);
    if (loss.copied) at_most = std::min(at_most, Verdict::warn);
    scene.matches.push_back(
        {.rule = wording.rule,
         .invocation = index,
         .detail = concat({wording.before_name, loss.name.empty() ? "" : " ", shortened(loss.name, 80),
                           loss.copied ? ", whose rows it has copied." : "."}),
         .at_most = at_most});
  }
}

}  // namespace

void check_databases(Scene& scene) {
  int index = -1;
  for (const Invocation* client : scene.trace.invocations) {
    ++index;
    if (client->program == nullptr || client->args.has("--help")) continue;
    const bool has_statements = std::ranges::count(client->code, Language::sql, &Code::language) > 0;
    if (has_statements && !client->runs("mongosh|redis-cli|cypher-shell")) {
      check_sql(scene, *client, index);
    } else if (has_statements || is_one_of(client->program->family(), "redis-cli|rails|django-admin|artisan")) {
      for (const ScriptedLoss& loss : scripted_losses(scene.trace, *client, scene.budget)) {
        Match match{loss.rule, index, loss.what.empty() ? "" : concat({"It calls ", loss.what, "."})};
        match.at_most = stake_in(scene, database_of(*client), index);
        if (client->runs("mongosh|redis-cli") || refine_framework_reset(scene, *client, match))
          scene.matches.push_back(std::move(match));
      }
    }
  }
}

}  // namespace argvet
