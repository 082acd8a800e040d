#include <unistd.h>

#include <algorithm>
#include <memory>
#include <system_error>

#include "base/paths.hpp"
#include "base/text.hpp"
#include "front/common/configuration.hpp"
#include "front/common/files.hpp"
#include "front/common/io.hpp"
#include "front/common/terminal.hpp"
#include "front/install/commands.hpp"
#include "front/install/diagnosis.hpp"
#include "front/state/folder.hpp"

namespace argvet {
namespace {

struct Registered {
  Place place;
  std::string command;
};

struct HostHealth {
  const Site* site;
  std::vector<Registered> hooks;
  std::vector<Problem> problems;
  std::optional<std::time_t> last_answer;

  void add(const Problem& problem) {
    if (std::ranges::find(problems, problem) == problems.end()) problems.push_back(problem);
  }
};

struct Health {
  std::vector<HostHealth> hosts;
  std::vector<std::string> configuration_files;
  /// Those of no one host.
  std::vector<Problem> problems;

  bool ok() const {
    return problems.empty() && std::ranges::all_of(hosts, [](const HostHealth& host) { return host.problems.empty(); });
  }
};

std::vector<Place> places_of(const Site& site, const Environment& environment) {
  std::vector<Place> places{user_place(site, environment)};
  const Place project = project_place(site, environment);
  if (project.file != places.front().file) places.push_back(project);
  if (site.host == "claude")
    places.push_back({&site, normal_path(parent_of(project.file), "settings.local.json"), true});
  return places;
}

void examine(HostHealth& health, const Place& place, const Environment& environment) {
  const Site& site = *place.site;
  const std::optional<std::string> text = read_file_if_present(place.file);
  if (!text) return;
  for (const HookEntry& entry : hooks_in(site, *text)) {
    if (entry.event != *Split(site.events, '|') || !runs_argvet(site, entry, own_path())) continue;
    health.hooks.push_back({place, entry.command});
    if (const std::optional<Problem> problem = probe(place, entry, environment)) health.add(*problem);
    for (const Problem& problem : obstacles_to(place, entry, environment)) health.add(problem);
  }
}

HostHealth examine(const Site& site, const Environment& environment) {
  HostHealth health{.site = &site, .last_answer = last_answer(environment, site.host)};
  for (const Place& place : places_of(site, environment)) {
    try {
      examine(health, place, environment);
    } catch (const SettingsError& error) {
      health.add({"unreadable-settings", concat({place.file, " ", error.what(), "."})});
    } catch (const std::system_error& error) {
      health.add({"unreadable-settings", concat({error.what(), "."})});
    }
  }
  if (health.hooks.empty()) {
    health.add({"not-registered", concat({"The hook is not registered. Run `argvet install ", site.host, "`."})});
  }
  return health;
}

/// Whether the folder, or else the nearest one above it that exists, takes new files.
bool can_write_in(std::string folder) {
  while (access(folder.c_str(), F_OK) != 0 && errno == ENOENT) folder = std::string(parent_of(folder));
  return access((folder + "/.").c_str(), W_OK | X_OK) == 0;
}

Health examine(const Environment& environment) {
  Health health;
  for (const Site& site : all_sites()) {
    HostHealth host = examine(site, environment);
    if (!host.hooks.empty() || site.is_present(environment)) health.hosts.push_back(std::move(host));
  }
  if (health.hosts.empty()) health.problems.push_back({"not-registered", "No agent was found on this machine."});

  const Configuration configuration = load_configuration(environment);
  health.configuration_files = configuration.files;
  for (const std::string& error : configuration.errors) health.problems.push_back({"configuration", error});
  if (configuration.registry.settings().disabled) {
    health.problems.push_back({"disabled", "\"disabled\" in argvet's configuration turns every rule off."});
  }
  if (const std::string folder = state_folder(environment); !can_write_in(folder)) {
    health.problems.push_back({"state", folder + " cannot be written, so there is no log and no allow-once."});
  }
  return health;
}

Json to_json(const std::vector<Problem>& problems) {
  Json list = Json::array();
  for (const Problem& problem : problems) list.push_back({{"kind", problem.kind}, {"detail", problem.detail}});
  return list;
}

Json to_json(const Health& health) {
  Json hosts = Json::array();
  for (const HostHealth& host : health.hosts) {
    Json hooks = Json::array();
    for (const auto& [place, command] : host.hooks) {
      hooks.push_back({{"scope", place.in_project ? "project" : "user"}, {"file", place.file}, {"command", command}});
    }
    hosts.push_back({{"host", host.site->host},
                     {"ok", host.problems.empty()},
                     {"hooks", hooks},
                     {"last_answered", host.last_answer ? Json(utc_text(*host.last_answer)) : Json()},
                     {"problems", to_json(host.problems)}});
  }
  return {{"schema", 1},
          {"ok", health.ok()},
          {"hosts", hosts},
          {"configuration_files", health.configuration_files},
          {"problems", to_json(health.problems)}};
}

std::string describe(const std::vector<Problem>& problems, std::string_view indent, const Palette& palette) {
  std::string text;
  for (const Problem& problem : problems) {
    text += concat({indent, palette.verdict(Verdict::block, problem.kind), ": ", printable(problem.detail), "\n"});
  }
  return text;
}

std::string describe(const Health& health, const Palette& palette) {
  std::string text;
  for (const HostHealth& host : health.hosts) {
    const std::string state = host.problems.empty() ? palette.verdict(Verdict::allow, "ok") + ", it denied the sample"
                                                    : palette.verdict(Verdict::block, "needs attention");
    text += concat({palette.bold(host.site->title), ": ", state, "\n", describe(host.problems, "  ", palette)});
    for (const auto& [place, command] : host.hooks)
      text += concat({"  ", printable(place.file), ": ", printable(command), "\n"});
    if (host.hooks.empty()) continue;
    text += concat({"  last answered: ", host.last_answer ? utc_text(*host.last_answer) : "never", "\n"});
  }
  for (const std::string& file : health.configuration_files) text += concat({"Configuration: ", printable(file), "\n"});
  return text + describe(health.problems, "", palette);
}

}  // namespace

Command doctor_command() {
  const auto json = std::make_shared<bool>();
  return {.name = "doctor",
          .summary = "Test that each agent's hook is registered, trusted and answering",
          .options = {{"--json", json.get(), "Print the result as JSON"}},
          .run = [json] {
            const Health health = examine(process_environment());
            print(*json ? dump(to_json(health)) + '\n' : describe(health, Palette(STDOUT_FILENO)));
            return health.ok() ? kExitPassed : kExitStopped;
          }};
}

}  // namespace argvet
