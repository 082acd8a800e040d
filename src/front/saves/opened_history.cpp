#include "front/saves/opened_history.hpp"

#include <algorithm>
#include <ctime>

#include "base/text.hpp"
#include "front/common/command.hpp"
#include "front/common/terminal.hpp"
#include "paths/paths.hpp"

namespace argvet {
namespace {

constexpr std::size_t kMostShownCommandBytes = 200;

}  // namespace

OpenedHistory::OpenedHistory(const Environment& environment)
    : store(saves::store_folder(environment), saves::patient_deadline()), history(store, environment) {}

const saves::Save& OpenedHistory::save(std::string_view id) const {
  const auto found = std::ranges::find(history.saves(), parse_integer(id).value_or(0), &saves::Save::id);
  if (found != history.saves().end()) return *found;
  throw UsageError(concat({"there is no save ", id, " of ", history.top(), "; `argvet saves` lists them"}));
}

int explaining_damage(const std::function<int()>& run) {
  try {
    return run();
  } catch (const saves::DamagedIndex& error) {
    throw UsageError(concat({"the store's index is damaged (", error.what(),
                             "). The next save starts a new one, and so does `argvet saves clear`."}));
  }
}

std::string shown_path(const std::string& path, const Environment& environment) {
  const std::string here = saves::resolved(environment.cwd);
  return is_below(path, here) ? std::string(relative_to(here, path)) : path;
}

std::string name_of(const saves::Loss& loss, const Environment& environment) {
  using enum saves::Loss::Kind;
  const std::string& name = loss.entry.name;
  std::string path = shown_path(loss.path(), environment);
  const bool is_here = is_within(saves::resolved(environment.cwd), loss.top);
  const std::string where = is_here ? "" : " in " + shown_path(loss.top, environment);
  switch (loss.kind) {
    case repository: return "the repository " + shown_path(name, environment);
    case folder: return path + '/';
    case file:
    case committed_file: break;
    case staged: return "the staged version of " + path;
    case branch: return concat({"the branch ", name, where});
    case moved_branch:
      return concat({"the commit ", loss.entry.object.substr(0, 12), " of ", name.empty() ? "HEAD" : name, where});
    case stash: return concat({"the stash \"", loss.entry.text, "\"", where});
  }
  return path;
}

std::string heading_of(const saves::Save& save) {
  const std::time_t time = save.time / saves::kSecond;
  std::tm parts{};
  localtime_r(&time, &parts);
  char when[32];
  return concat({"save ",
                 std::to_string(save.id),
                 ", made ",
                 {when, std::strftime(when, sizeof when, "%Y-%m-%d %H:%M:%S", &parts)},
                 " before: ",
                 printable(shortened(save.command, kMostShownCommandBytes))});
}

}  // namespace argvet
