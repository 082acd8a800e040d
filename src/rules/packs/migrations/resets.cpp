#include <algorithm>

#include "paths/glob.hpp"
#include "paths/paths.hpp"
#include "rules/checks.hpp"
#include "rules/packs/databases/scratch.hpp"

// Which database a framework's reset would hit.
namespace argvet {
namespace {

constexpr std::size_t kMostDotenvBytes = 1 << 16;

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

std::optional<Match> refine_application_key(const RuleContext& context, const Invocation& invocation,
                                            const Match& match) {
  if (context.workspace == nullptr || invocation.machine != Machine::local || !invocation.directory.fixed())
    return std::nullopt;
  const std::string path = normal_path(invocation.directory.text, ".env");
  context.budget.spend(cost::kFileRead + cost::skim(context.trace.effects.size()), invocation.span);
  // A new project copies `.env.example` first.
  const bool is_new = std::ranges::any_of(context.trace.effects, [&](const Effect& effect) {
    return effect.access == Access::write && effect.invocation < match.invocation && effect.path.text == path;
  });
  const std::string text = "\n" + context.workspace->read_file(path, kMostDotenvBytes).value_or("");
  return keep_if(!is_new && matches_one_of(text, "*\nAPP_KEY=[A-Za-z0-9]*|*\nAPP_KEY=[\"'][A-Za-z0-9]*"), match);
}

std::optional<Match> refine_shadow_database(const RuleContext& /*context*/, const Invocation& invocation,
                                            const Match& match) {
  const Word* address = invocation.args.value("--shadow-database-url");
  if (address == nullptr) return std::nullopt;
  const std::string text = lower_case(address->text);
  return keep_if(!matches_one_of(text, "*shadow*|*scratch*|*tmp*|*temp*|*test*|*memory*"), match);
}

}  // namespace argvet
