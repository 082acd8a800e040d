#include <algorithm>

#include "base/glob.hpp"
#include "base/paths.hpp"
#include "rules/checks.hpp"
#include "rules/packs/databases/scratch.hpp"

// Which database a framework's reset would hit.
namespace argvet {
namespace {

/// Without `.env.testing`, Laravel's testing environment falls back on the database of `.env`.
bool has_laravel_test_settings(const RuleContext& context, const Invocation& artisan) {
  return context.workspace != nullptr && artisan.machine == Machine::local && artisan.directory.fixed() &&
         context.workspace->entry_at(normal_path(artisan.directory.text, ".env.testing")) == Workspace::Entry::file;
}

}  // namespace

std::optional<Match> refine_framework_reset(const RuleContext& context, const Invocation& invocation,
                                            const Match& candidate) {
  Match match = candidate;
  const auto set = [&](std::string_view name) {
    const Word* value = invocation.variable(name);
    return value != nullptr ? value->text : std::string_view{};
  };
  const Word* option = invocation.args.value("-e|--env|--environment");
  // A URL overrides what the environment would choose.
  if (const std::string_view address = set("DATABASE_URL"); !address.empty()) {
    match.at_most = ceiling_for_database(context, database_in_address(address), match.invocation);
    return match;
  }
  if (invocation.runs("artisan")) {
    return keep_if((option != nullptr ? option->text : set("APP_ENV")) != "testing" ||
                       !has_laravel_test_settings(context, invocation),
                   match);
  }
  const bool takes_all =
      std::ranges::any_of(invocation.args.operands, [](const Word& task) { return task.text.ends_with(":all"); });
  const std::string_view variable = invocation.program != nullptr ? invocation.program->stage_variable : "";
  const std::string_view chosen = option != nullptr ? option->text : variable.empty() ? "" : set(variable);
  return keep_if(takes_all || chosen != "test", match);
}

std::optional<Match> refine_shadow_database(const RuleContext& /*context*/, const Invocation& invocation,
                                            const Match& match) {
  const Word* address = invocation.args.value("--shadow-database-url");
  if (address == nullptr) return std::nullopt;
  const std::string text = lower_case(address->text);
  return keep_if(!matches_one_of(text, "*shadow*|*scratch*|*tmp*|*temp*|*test*|*memory*"), match);
}

}  // namespace argvet
