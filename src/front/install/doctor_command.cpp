#include <unistd.h>

#include <algorithm>
#include <memory>
#include <system_error>

#include "base/text.hpp"
#include "front/common/environment.hpp"
#include "front/common/io.hpp"
#include "front/common/numbers.hpp"
#include "front/common/subcommands.hpp"
#include "front/common/terminal.hpp"
#include "front/install/diagnosis.hpp"
#include "front/install/hook_file.hpp"
#include "front/install/hook_line.hpp"
#include "front/install/kept_program.hpp"
#include "front/install/plugin.hpp"
#include "front/install/registration.hpp"
#include "front/saves/health.hpp"
#include "front/state/folder.hpp"
#include "hosts/common/marketplace.hpp"
#include "hosts/known_hosts.hpp"
#include "paths/paths.hpp"
#include "policy/configuration.hpp"
#include "saves/store/store.hpp"
#include "workspace/files.hpp"
#include "workspace/real_workspace.hpp"

namespace argvet {
namespace {

struct Registered {
  HookFile file;
  std::string command;
};

struct HostHealth {
  const Host* host;
  std::vector<Registered> hooks;
  std::vector<Problem> problems;
  std::vector<Problem> warnings;
  std::optional<std::time_t> last_answer;

  void add(const Problem& problem) {
    std::vector<Problem>& list = problem.is_warning ? warnings : problems;
    if (std::ranges::find(list, problem) == list.end()) list.push_back(problem);
  }
};

struct Health {
  std::vector<HostHealth> hosts;
  std::vector<std::string> configuration_files;
  std::vector<std::string> unsaved;
  std::string saves_folder;
  std::size_t saves_bytes = 0;
  SaveLimits save_limits;
  /// Those of no one host.
  std::vector<Problem> problems;

  bool ok() const {
    return problems.empty() && std::ranges::all_of(hosts, [](const HostHealth& host) { return host.problems.empty(); });
  }
};

std::vector<HookFile> hook_files_of(const Host& host, const Environment& environment) {
  std::vector<HookFile> files{user_hook_file(host, environment)};
  for (const HookFile& file : project_hook_files(host, environment)) {
    if (file.path != files.front().path) files.push_back(file);
  }
  return files;
}

/// The host whose form the file has. Copilot CLI keeps its own hooks in another form than a plugin's.
const Host& format_of(const HookFile& file) {
  return file.plugin.empty() || file.host->registration.layout == HookRegistration::Layout::groups ? *file.host
                                                                                                   : kClaude;
}

std::vector<HookEntry> argvets_entries(const HookFile& file, std::string_view text) {
  std::vector<HookEntry> entries = hooks_in(format_of(file), text);
  std::erase_if(entries, [&](const HookEntry& entry) { return !runs_argvet(*file.host, entry.command, own_path()); });
  return entries;
}

/// `entries` are argvet's in the file, whose `text` this is.
void check_coverage(HostHealth& health, const HookFile& file, std::string_view text,
                    const std::vector<HookEntry>& entries) {
  const Host& host = format_of(file);
  const bool plugin = host.registration.events.empty();
  if (!plugin && !covers_tool(entries, host.registration.events.front().name, *Split(host.tools.front().names, '|'))) {
    return health.add({"disabled", concat({"The matcher in ", file.path, " leaves out shell commands."})});
  }
  if (file.in_project && was_installed(host, entries.front().command, "") &&
      !is_project_hook_line(host, entries.front().command)) {
    health.add(
        {"outdated", concat({file.path, " names a path that other machines may lack.", install_advice(file)}), true});
  }
  if (plugin ? age_of_plugin(host, text) != PluginAge::earlier_release : covers_all_tools(host, entries)) return;
  health.add(
      {"outdated",
       concat({"The registration in ", file.path, " is outdated: it lacks a tool or an event.", install_advice(file)}),
       true});
}

void examine(HostHealth& health, const HookFile& file, const Environment& environment) {
  const Host& host = format_of(file);
  const std::optional<std::string> text = read_file_if_present(file.path);
  if (!text) return;
  const std::vector<HookEntry> entries = argvets_entries(file, *text);
  const std::size_t known = health.hooks.size();
  for (const HookEntry& entry : entries) {
    if (!host.registration.events.empty() && entry.event != host.registration.events.front().name) {
      for (const Problem& problem : inspect(file, entry, environment, false)) health.add(problem);
      continue;
    }
    health.hooks.push_back({file, entry.command});
    if (contains(entry.command, kKeptProgram) && kept_program_differs(environment)) {
      health.add({"outdated",
                  concat({kept_program(environment), " is another version than this program.", install_advice(file)}),
                  true});
    }
    if (const std::optional<Problem> problem = probe(file, entry, environment)) health.add(*problem);
    for (const Problem& problem : inspect(file, entry, environment, health.hooks.size() == 1)) health.add(problem);
  }
  if (health.hooks.size() > known) check_coverage(health, file, *text, entries);
}

/// The files of the host's plugins that run argvet, whatever they are called: of those that are on, or of the others.
std::vector<HookFile> plugin_files_of(const Host& host, const Environment& environment, bool enabled) {
  std::vector<HookFile> files;
  if (host.plugins == nullptr) return files;
  const std::unique_ptr<Workspace> workspace = real_workspace();
  const HostSettings settings{host, environment, project_root(environment), *workspace};
  for (const InstalledPlugin& plugin : host.plugins(settings)) {
    const HookFile file{&host, normal_path(plugin.folder, kPluginHooks), false, plugin.id};
    if (plugin.enabled == enabled && contains(settings.text_of(file.path), "argvet")) files.push_back(file);
  }
  return files;
}

HostHealth examine(const Host& host, const Environment& environment) {
  HostHealth health{.host = &host, .last_answer = last_answer(environment, host.name)};
  std::vector<HookFile> files = hook_files_of(host, environment);
  for (const HookFile& file : plugin_files_of(host, environment, true)) files.push_back(file);
  for (const HookFile& file : files) {
    try {
      examine(health, file, environment);
    } catch (const SettingsError& error) {
      health.add({"unreadable-settings", concat({file.path, " ", error.what(), "."})});
    } catch (const std::system_error& error) {
      health.add({"unreadable-settings", concat({error.what(), "."})});
    }
  }
  if (health.hooks.empty()) {
    for (const HookFile& file : plugin_files_of(host, environment, false))
      health.add({"disabled", concat({"The plugin ", file.plugin, " is turned off."})});
    health.add({"not-registered", "The hook is not registered." + install_advice({&host})});
  }
  // The host may have run in another project, and any other problem explains a silence better.
  const auto everywhere =
      std::ranges::find_if(health.hooks, [](const Registered& hook) { return !hook.file.in_project; });
  if (everywhere != health.hooks.end() && health.problems.empty()) {
    if (const std::optional<Problem> problem = check_silence(everywhere->file, environment)) health.add(*problem);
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
  for (const Host* host : installable_hosts()) {
    HostHealth found = examine(*host, environment);
    if (!found.hooks.empty() || is_present(*host, environment)) health.hosts.push_back(std::move(found));
  }
  if (health.hosts.empty()) health.problems.push_back({"not-registered", "No agent was found on this machine."});

  const Configuration configuration = load_configuration(environment);
  for (const Layer& layer : configuration.layers) health.configuration_files.push_back(layer.file);
  for (const std::string& error : configuration.errors) health.problems.push_back({"configuration", error});
  if (configuration.registry.settings().disabled) {
    health.problems.push_back({"disabled", "\"disabled\" in argvet's configuration turns every rule off."});
  }
  health.saves_folder = saves::store_folder(environment);
  health.saves_bytes = static_cast<std::size_t>(saves::Store::size(health.saves_folder));
  health.save_limits = configuration.registry.settings().saves;
  SavingHealth saving = health_of_saving(environment, health.save_limits);
  if (!saving.fault.empty()) health.problems.push_back({"saves", saving.fault});
  health.unsaved = std::move(saving.gaps);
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
    for (const auto& [file, command] : host.hooks) {
      hooks.push_back({{"scope", file.in_project       ? "project"
                                 : file.plugin.empty() ? "user"
                                                       : "plugin"},
                       {"file", file.path},
                       {"command", command}});
    }
    hosts.push_back({{"host", host.host->name},
                     {"ok", host.problems.empty()},
                     {"hooks", hooks},
                     {"last_answered", host.last_answer ? Json(utc_text(*host.last_answer)) : Json()},
                     {"problems", to_json(host.problems)},
                     {"warnings", to_json(host.warnings)}});
  }
  return {{"schema", 1},
          {"ok", health.ok()},
          {"hosts", hosts},
          {"saves",
           {{"enabled", health.save_limits.enabled},
            {"folder", health.saves_folder},
            {"bytes", health.saves_bytes},
            {"unsaved", health.unsaved}}},
          {"configuration_files", health.configuration_files},
          {"problems", to_json(health.problems)}};
}

std::string describe(const std::vector<Problem>& problems, std::string_view indent, const Palette& palette) {
  std::string text;
  for (const Problem& problem : problems) {
    text += concat({indent, palette.verdict(problem.is_warning ? Verdict::warn : Verdict::block, problem.kind), ": ",
                    printable(problem.detail), "\n"});
  }
  return text;
}

std::string describe(const Health& health, const Palette& palette) {
  std::string text;
  for (const HostHealth& host : health.hosts) {
    const std::string state = host.problems.empty() ? palette.verdict(Verdict::allow, "ok") + ", it denied the sample"
                                                    : palette.verdict(Verdict::block, "needs attention");
    text += concat({palette.bold(host.host->title), ": ", state, "\n", describe(host.problems, "  ", palette),
                    describe(host.warnings, "  ", palette)});
    for (const auto& [file, command] : host.hooks) {
      const std::string line = concat({"  ", printable(file.path), ": ", printable(command), "\n"});
      if (!text.ends_with(line)) text += line;
    }
    if (host.hooks.empty()) continue;
    text += concat({"  last answered: ", host.last_answer ? utc_text(*host.last_answer) : "never", "\n"});
  }
  for (const std::string& file : health.configuration_files) text += concat({"Configuration: ", printable(file), "\n"});
  text += concat({"Saves: ", health.save_limits.enabled ? "" : "turned off; ", byte_size(health.saves_bytes), " of ",
                  byte_size(health.save_limits.total_bytes), " in ", printable(health.saves_folder), "\n"});
  for (const std::string& gap : health.unsaved) text += concat({"  ", gap, "\n"});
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
