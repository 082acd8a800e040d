#include <algorithm>

#include "evidence/services/production.hpp"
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

bool is_sql_client(const Invocation& invocation) {
  return !invocation.has(Trait::speaks_no_sql) &&
         std::ranges::count(invocation.code, Language::sql, &Code::language) > 0;
}

/// Judges what one client is given.
class ClientCheck {
 public:
  ClientCheck(const RuleContext& context, int index, Matches& matches)
      : context_(context), index_(index), matches_(matches) {}

  void check_sql() {
    bool is_unread = false;
    for (const Code& code : client_.code) {
      if (code.language != Language::sql) continue;
      // The end of a file that was read only in part may be half a statement.
      const bool is_cut = code.text.text.size() > context_.budget.limits().text_bytes;
      session_.read(is_cut ? slice(context_.arena, code.text, 0, code.text.text.rfind(';') + 1) : code.text);
      if (code.text.leading_unknown() == nullptr) continue;
      is_unread = true;
      follow_generators(code.text);
    }
    report_sql(is_unread);
  }

  void check_scripts() {
    const ScriptedWork work = scripted_work(context_.trace, client_, context_.budget);
    for (const ScriptedLoss& loss : work.losses) {
      add({.rule = loss.rule,
           .detail = loss.what.empty() ? "" : concat({"It calls ", loss.what, "."}),
           .at_most = ceiling_in(loss.database)});
    }
    for (const std::string_view statements : work.statements)
      session_.read(literal_word(context_.arena, statements, {}));
    report_sql(work.writes);
  }

 private:
  void add(Match match) {
    match.invocation = index_;
    const std::optional<Match> kept =
        client_.has(Trait::has_console) ? refine_framework_reset(context_, client_, match) : match;
    if (kept) matches_.push_back(*kept);
  }

  /// An empty name is the database that the client was started on.
  Verdict ceiling_in(std::string_view database) const {
    if (session_.opens_another()) return Verdict::block;
    return ceiling_for_database(context_, database.empty() ? database_of(client_) : database, index_);
  }

  bool holds_nothing_lasting() const {
    return client_.has(Trait::opens_database_file) &&
           (client_.args.has("--readonly") ||
            (!session_.opens_another() && has_scratch_file(context_, index_, session_.creates_tables())));
  }

  /// What `python manage.py sqlflush` prints counts as python's.
  bool prints_drops(const Invocation& producer) const {
    const auto earlier = std::span(context_.trace.invocations).first(static_cast<std::size_t>(index_));
    context_.budget.spend(cost::skim(earlier.size()), client_.span);
    return std::ranges::any_of(earlier, [&](const Invocation* each) {
      return each->has(Trait::prints_drops) &&
             (each == &producer || (each->launcher >= 0 && &context_.trace.at(each->launcher) == &producer));
    });
  }

  void follow_generators(const Word& text) {
    for (const Invocation* producer : context_.trace.producers_of(text)) {
      if (prints_drops(*producer) && !holds_nothing_lasting()) {
        add({.rule = rule::kSqlDrop,
             .detail = concat({"It runs what ", producer->name, " prints, which drops or empties tables."}),
             .at_most = ceiling_in({})});
      }
      if (!is_sql_client(*producer)) continue;
      for (const Code& query : producer->code) session_.read_generated(query.text);
    }
  }

  void report_sql(bool may_write) {
    const std::vector<sql::Loss> losses = session_.losses();
    const std::set<std::string> changed = session_.changed_databases();
    if ((losses.empty() && changed.empty() && !may_write) || holds_nothing_lasting()) return;
    for (const sql::Loss& loss : losses) report(loss);
    if (may_write || !changed.empty()) report_production(changed);
  }

  void report(const sql::Loss& loss) {
    const Wording& wording = kWordings[static_cast<std::size_t>(loss.kind)];
    Verdict at_most = loss.kind == sql::Loss::Kind::database
                          ? ceiling_for_database(context_, loss.name, index_)
                          : std::min(ceiling_for_table(loss.name), ceiling_in(loss.database));
    if (loss.copied) at_most = std::min(at_most, Verdict::warn);
    add({.rule = wording.rule,
         .detail = concat({wording.before_name, loss.name.empty() ? "" : " ", shortened(loss.name, 80),
                           loss.copied ? ", whose rows it has copied." : "."}),
         .at_most = at_most});
  }

  void report_production(const std::set<std::string>& databases) {
    const Word* target = evidence::production_target(context_.inspector, index_);
    for (const std::string& name : databases) {
      if (!evidence::production_word(name).empty())
        target = context_.arena.keep(literal_word(context_.arena, context_.arena.keep_text(name), {}));
    }
    if (target != nullptr) matches_.push_back({rule::kProductionWrite, index_, evidence::production_note(*target)});
  }

  const RuleContext& context_;
  int index_;
  Matches& matches_;
  const Invocation& client_ = context_.trace.at(index_);
  sql::Session session_{dialect_of(client_), context_.arena, context_.budget};
};

}  // namespace

Matches check_databases(const RuleContext& context) {
  Matches matches;
  for (const Invocation* client : context.trace.invocations) {
    if (client->program == nullptr || client->args.has("--help")) continue;
    if (is_sql_client(*client)) {
      ClientCheck(context, client->index, matches).check_sql();
    } else if (client->has(Trait::speaks_no_sql) || client->has(Trait::has_console)) {
      ClientCheck(context, client->index, matches).check_scripts();
    }
  }
  return matches;
}

}  // namespace argvet
