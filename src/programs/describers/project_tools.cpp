#include "programs/describers/project_tools.hpp"

#include "paths/paths.hpp"
#include "programs/describe.hpp"

namespace argvet {
namespace {

/// The name under which the script is run on its own; empty for any other script.
std::string_view tool_name(std::string_view script) {
  const std::string_view name = base_name(script);
  if (is_one_of(name, "manage.py|django-admin|artisan|console|rails|rake|ace|yii")) return name;
  if (contains(script, "node_modules/.bin/") || contains(script, "vendor/bin/")) return name;
  constexpr std::string_view kPackages = "node_modules/";
  const std::size_t packages = script.rfind(kPackages);
  if (packages == npos) return {};
  const std::string_view package = *Split(script.substr(packages + kPackages.size()), '/');
  return is_one_of(package, "prisma|drizzle-kit|typeorm|knex|sequelize-cli") ? package : std::string_view{};
}

}  // namespace

void launch_project_tool(Call& call, std::span<const Word> argv) {
  const std::string_view name = tool_name(argv.front().text);
  if (name.empty()) return;
  const Word program = literal_word(call.arena, name, argv.front().span);
  call.launches.add({.argv = followed_by(call.arena, {&program, 1}, argv.subspan(1))});
}

}  // namespace argvet
