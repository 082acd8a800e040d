#include "rules/checks/databases/stakes.hpp"

#include <algorithm>

#include "base/glob.hpp"
#include "base/paths.hpp"
#include "rules/checks/checks.hpp"
#include "rules/checks/places.hpp"
#include "rules/look/earlier.hpp"

namespace argvet {
namespace {

constexpr std::string_view kScratchNames =
    "*[_-]test|*[_-]test[_-][0-9]*|*_test[0-9]|test[_-]*|*[_-]tmp|tmp[_-]*|*_temp|scratch|scratch[_-]*|*[_-]scratch|"
    "*[_-]shadow";

std::string_view last_segment(std::string_view address) { return base_name(address.substr(0, address.find('?'))); }

/// The value that the line gives a variable of the invocation at `index`; Rake also takes it as an argument.
std::string_view setting(const Scene& scene, int index, std::string_view name) {
  std::string_view value;
  const auto read_operands = [&](const Invocation& invocation) {
    for (const Word& word : invocation.args.operands) {
      if (word.text.starts_with(concat({name, "="}))) value = word.text.substr(name.size() + 1);
    }
  };
  const Invocation& invocation = scene.trace.at(index);
  scene.budget.spend(static_cast<std::size_t>(index) / 4, invocation.span);
  for (int earlier = 0; earlier < index; ++earlier) {
    const Invocation& each = scene.trace.at(earlier);
    if (each.name == "export" && each.machine == invocation.machine && !each.dormant) read_operands(each);
  }
  for (const Assignment& assignment : invocation.environment) {
    if (assignment.name == name) value = assignment.value.text;
  }
  read_operands(invocation);
  return value;
}

/// Without `.env.testing`, Laravel's testing environment falls back on the database of `.env`.
bool has_laravel_test_settings(const Scene& scene, const Invocation& artisan) {
  return scene.workspace != nullptr && artisan.machine == Machine::local && artisan.directory.fixed() &&
         scene.workspace->entry_at(normal_path(artisan.directory.text, ".env.testing")) == Workspace::Entry::file;
}

}  // namespace

std::string_view database_of(const Invocation& client) {
  const Word* name = client.args.value(client.runs("mysql") ? "-D|--database" : "-d|--dbname|--database|--db");
  if (name == nullptr && client.runs("psql|mysql|mongosh") && !client.args.operands.empty())
    name = &client.args.operands.front();
  return name != nullptr ? last_segment(name->text) : std::string_view{};
}

Verdict stake_in(Scene& scene, std::string_view name, int index) {
  scene.budget.spend(static_cast<std::size_t>(index) / 4, {});
  for (int earlier = 0; earlier < index; ++earlier) {
    const Invocation& each = scene.trace.at(earlier);
    if (each.name == "createdb" && !each.dormant && !each.args.operands.empty() &&
        each.args.operands.front().text == name)
      return Verdict::allow;
  }
  return matches_one_of(name, kScratchNames) ? Verdict::warn : Verdict::block;
}

Verdict stake_in_table(std::string_view name) {
  return matches_one_of(name, "tmp_*|*.tmp_*|*_tmp|temp_*|*_temp|scratch|scratch_*") ? Verdict::warn : Verdict::block;
}

bool has_scratch_file(Scene& scene, int index, bool sets_up) {
  const std::vector<Effect>& effects = scene.trace.effects;
  scene.budget.spend(effects.size() / 4, {});
  const auto file = std::ranges::find_if(effects, [&](const Effect& effect) {
    return effect.invocation == index && effect.access == Access::read && !effect.by_redirection;
  });
  // It is in memory, or in a throw-away container.
  if (file == effects.end()) return true;
  const Path& path = file->path;
  if (is_temporary(path, scene.request.environment) && !is_within(path.text, project_tree(scene))) return true;
  const bool is_fresh = std::any_of(effects.begin(), file, [&](const Effect& effect) {
    return effect.access == Access::remove && effect.path.text == path.text && effect.machine == file->machine;
  });
  if (!sets_up || is_fresh) return sets_up;
  return scene.workspace != nullptr && file->machine == Machine::local && path.fixed() &&
         scene.workspace->entry_at(path.spelled) == Workspace::Entry::missing &&
         !looks::Earlier(scene, index).may_write(scene.workspace->real_path(path.spelled));
}

bool refine_dropped_database(Scene& scene, const Invocation& invocation, Match& match) {
  const std::span<const Word> operands = invocation.args.operands;
  const bool names_it_last = invocation.runs("dropdb|mysqladmin") && !operands.empty();
  match.at_most = stake_in(scene, names_it_last ? operands.back().text : database_of(invocation), match.invocation);
  return true;
}

bool refine_framework_reset(Scene& scene, const Invocation& invocation, Match& match) {
  const auto set = [&](std::string_view name) { return setting(scene, match.invocation, name); };
  const Word* option = invocation.args.value("-e|--env|--environment");
  // A URL overrides what the environment would choose.
  if (const std::string_view address = set("DATABASE_URL"); !address.empty()) {
    match.at_most = stake_in(scene, last_segment(address), match.invocation);
    return true;
  }
  if (invocation.runs("artisan")) {
    return (option != nullptr ? option->text : set("APP_ENV")) != "testing" ||
           !has_laravel_test_settings(scene, invocation);
  }
  const bool takes_all =
      std::ranges::any_of(invocation.args.operands, [](const Word& task) { return task.text.ends_with(":all"); });
  const std::string_view variable = invocation.runs("rails")                          ? "RAILS_ENV"
                                    : invocation.runs("mix")                          ? "MIX_ENV"
                                    : invocation.runs("console")                      ? "APP_ENV"
                                    : invocation.runs("knex|sequelize|sequelize-cli") ? "NODE_ENV"
                                                                                      : "";
  const std::string_view chosen = option != nullptr ? option->text : variable.empty() ? "" : set(variable);
  return takes_all || chosen != "test";
}

bool refine_shadow_database(Scene& /*scene*/, const Invocation& invocation, Match& /*match*/) {
  const Word* address = invocation.args.value("--shadow-database-url");
  if (address == nullptr) return false;
  const std::string text = lower_case(address->text);
  return !matches_one_of(text, "*shadow*|*scratch*|*tmp*|*temp*|*test*|*memory*");
}

}  // namespace argvet
