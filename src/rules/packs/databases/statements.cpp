#include <algorithm>
#include <iterator>

#include "rules/checks.hpp"
#include "rules/packs/databases/scratch.hpp"
#include "rules/packs/databases/scripted.hpp"
#include "rules/packs/databases/sql_session.hpp"

// Judging the statements that database clients are given.
namespace argvet {
namespace {

struct Wording {
  RuleId rule;
  std::string_view before_name;
};

/// In the order of `Loss::Kind`.
constexpr Wording kWordings[] = {
    {rule::kSqlDrop, "It drops the database"},
    {rule::kSqlDrop, "It drops the schema"},
    {rule::kSqlDrop, "It drops the table"},
    {rule::kSqlDropColumn, "It drops a column or partition of the table"},
    {rule::kSqlDrop, "It drops every table or column that depends on what it names"},
    {rule::kSqlDrop, "It drops"},
    {rule::kSqlDropDefinition, "It drops"},
    {rule::kSqlTruncate, "It empties the table"},
    {rule::kSqlDeleteAll, "It deletes every row of the table"},
    {rule::kSqlUpdateAll, "It changes every row of the table"},
};

sql::Dialect dialect_of(const Invocation& client) {
  if (client.has(Trait::speaks_mysql)) return sql::Dialect::mysql;
  if (client.has(Trait::speaks_sqlite)) return sql::Dialect::sqlite;
  return client.has(Trait::speaks_transact_sql) ? sql::Dialect::transact : sql::Dialect::postgres;
}

Matches check_sql(const RuleContext& context, const Invocation& client, int index) {
  sql::Session session(dialect_of(client), context.arena, context.budget);
  for (const Code& code : client.code) {
    if (code.language != Language::sql) continue;
    // The end of a file that was read only in part may be half a statement.
    const bool is_cut = code.text.text.size() > context.budget.limits().text_bytes;
    session.read(is_cut ? slice(context.arena, code.text, 0, code.text.text.rfind(';') + 1) : code.text);
  }
  const std::vector<sql::Loss> losses = session.losses();
  if (losses.empty()) return {};
  const bool stays = !session.opens_another();
  if (client.has(Trait::opens_database_file) &&
      (client.args.has("--readonly") || (stays && has_scratch_file(context, index, session.creates_tables())))) {
    return {};
  }
  const Verdict in_database = stays ? ceiling_for_database(context, database_of(client), index) : Verdict::block;
  Matches matches;
  for (const sql::Loss& loss : losses) {
    const Wording& wording = kWordings[static_cast<std::size_t>(loss.kind)];
    const bool is_database = loss.kind == sql::Loss::Kind::database;
    Verdict at_most = is_database ? ceiling_for_database(context, loss.name, index)
                                  : std::min(ceiling_for_table(loss.name), in_database);
    if (loss.copied) at_most = std::min(at_most, Verdict::warn);
    matches.push_back({.rule = wording.rule,
                       .invocation = index,
                       .detail = concat({wording.before_name, loss.name.empty() ? "" : " ", shortened(loss.name, 80),
                                         loss.copied ? ", whose rows it has copied." : "."}),
                       .at_most = at_most});
  }
  return matches;
}

}  // namespace

Matches check_databases(const RuleContext& context) {
  Matches matches;
  int index = -1;
  for (const Invocation* client : context.trace.invocations) {
    ++index;
    if (client->program == nullptr || client->args.has("--help")) continue;
    const bool has_statements = std::ranges::count(client->code, Language::sql, &Code::language) > 0;
    if (has_statements && !client->has(Trait::speaks_no_sql)) {
      std::ranges::move(check_sql(context, *client, index), std::back_inserter(matches));
    } else if (client->has(Trait::speaks_no_sql) || client->has(Trait::has_console)) {
      for (const ScriptedLoss& loss : scripted_losses(context.trace, *client, context.budget)) {
        Match match{loss.rule, index, loss.what.empty() ? "" : concat({"It calls ", loss.what, "."})};
        match.at_most = ceiling_for_database(context, database_of(*client), index);
        const std::optional<Match> kept =
            client->has(Trait::has_console) ? refine_framework_reset(context, *client, match) : match;
        if (kept) matches.push_back(*kept);
      }
    }
  }
  return matches;
}

}  // namespace argvet
