#include "rules/packs/databases/scratch.hpp"

#include <algorithm>

#include "evidence/line/earlier.hpp"
#include "paths/glob.hpp"
#include "paths/paths.hpp"
#include "rules/checks.hpp"
#include "rules/places.hpp"

namespace argvet {
namespace {

constexpr std::string_view kScratchNames =
    "*[_-]test|*[_-]test[_-][0-9]*|*_test[0-9]|test[_-]*|*[_-]tmp|tmp[_-]*|*_temp|scratch|scratch[_-]*|*[_-]scratch|"
    "*[_-]shadow";

}  // namespace

std::string_view database_in_address(std::string_view address) {
  constexpr std::string_view kSetting = "dbname=";
  if (const std::size_t at = address.find(kSetting); at != npos) {
    address.remove_prefix(at + kSetting.size());
    return address.substr(0, address.find_first_of(" &"));
  }
  return base_name(address.substr(0, address.find('?')));
}

std::string_view database_of(const Invocation& client) {
  const Word* name = client.args.value(client.runs("mysql") ? "-D|--database" : "-d|--dbname|--database|--db");
  if (name == nullptr && client.has(Trait::names_database_first) && !client.args.operands.empty())
    name = &client.args.operands.front();
  if (name == nullptr && client.runs("psql")) name = client.variable("PGDATABASE");
  return name != nullptr ? database_in_address(name->text) : std::string_view{};
}

Verdict ceiling_for_database(const RuleContext& context, std::string_view name, int index) {
  context.budget.spend(cost::search(static_cast<std::size_t>(index)), {});
  for (int earlier = 0; earlier < index; ++earlier) {
    const Invocation& each = context.trace.at(earlier);
    if (each.name == "createdb" && !each.dormant && !each.args.operands.empty() &&
        each.args.operands.front().text == name)
      return Verdict::allow;
  }
  return matches_one_of(name, kScratchNames) ? Verdict::warn : Verdict::block;
}

Verdict ceiling_for_table(std::string_view name) {
  return matches_one_of(name, "tmp_*|*.tmp_*|*_tmp|temp_*|*_temp|scratch|scratch_*") ? Verdict::warn : Verdict::block;
}

bool has_scratch_file(const RuleContext& context, int index, bool sets_up) {
  const std::vector<Effect>& effects = context.trace.effects;
  context.budget.spend(cost::search(effects.size()), {});
  const auto file = std::ranges::find_if(effects, [&](const Effect& effect) {
    return effect.invocation == index && effect.access == Access::read && !effect.by_redirection;
  });
  // It is in memory, or in a throw-away container.
  if (file == effects.end()) return true;
  const Path& path = file->path;
  if (is_temporary(path, context.request.environment) && !is_within(path.text, project_tree(context))) return true;
  const bool is_fresh = std::any_of(effects.begin(), file, [&](const Effect& effect) {
    return (effect.access == Access::remove || effect.access == Access::move) && effect.path.text == path.text &&
           effect.machine == file->machine;
  });
  if (!sets_up || is_fresh) return sets_up;
  return context.workspace != nullptr && file->machine == Machine::local && path.fixed() &&
         context.workspace->entry_at(path.spelled) == Workspace::Entry::missing &&
         !evidence::Earlier(context.inspector, index).may_write(context.workspace->real_path(path.spelled));
}

std::optional<Match> refine_dropped_database(const RuleContext& context, const Invocation& invocation,
                                             const Match& candidate) {
  Match match = candidate;
  const std::span<const Word> operands = invocation.args.operands;
  const bool names_it_last = invocation.has(Trait::names_database_last) && !operands.empty();
  match.at_most =
      ceiling_for_database(context, names_it_last ? operands.back().text : database_of(invocation), match.invocation);
  return match;
}

}  // namespace argvet
