#include <system_error>

#include "base/paths.hpp"
#include "base/text.hpp"
#include "front/common/encoding.hpp"
#include "front/common/files.hpp"
#include "front/common/sha256.hpp"
#include "front/install/diagnosis.hpp"

namespace argvet {
namespace {

/// A setting that turns every hook off. Of the files that have it, the last counts; a project's come after the user's.
struct Switch {
  std::string_view host;
  std::string_view user_files;
  std::string_view project_files;
  const char* setting;
  bool off_value;
};
constexpr Switch kSwitches[] = {
    {"claude", "settings.json", ".claude/settings.json|.claude/settings.local.json", "/disableAllHooks", true},
    {"gemini", "settings.json", ".gemini/settings.json", "/hooksConfig/enabled", false},
    {"qwen", "settings.json", ".qwen/settings.json", "/disableAllHooks", true},
    {"copilot", "config.json|settings.json", ".github/copilot/settings.json|.github/copilot/settings.local.json",
     "/disableAllHooks", true},
    {"copilot", "hooks/argvet.json", "", "/disableAllHooks", true},
};

std::string text_of(const std::string& file) {
  try {
    return read_file_if_present(file).value_or("");
  } catch (const std::system_error&) {
    return {};
  }
}

/// Null if the file or the setting is not there.
Json setting_in(const std::string& file, const char* setting) {
  try {
    const Json settings = parse_settings(text_of(file), true);
    const Json::json_pointer place(setting);
    return settings.contains(place) ? settings[place] : Json();
  } catch (const SettingsError&) {
    return {};
  }
}

/// The value of `key` under the header `[table]`, as Codex itself writes its TOML.
std::string_view toml_value(std::string_view text, std::string_view table, std::string_view key) {
  bool inside = false;
  for (const std::string_view whole : Split(without_byte_order_mark(text), '\n')) {
    const std::string_view line = trim(whole);
    if (line.starts_with('[')) inside = line.starts_with(concat({"[", table, "]"}));
    if (!inside || !contains(line, '=') || trim(line.substr(0, line.find('='))) != key) continue;
    const std::string_view value = trim(line.substr(line.find('=') + 1, line.find('#') - line.find('=') - 1));
    return value.size() >= 2 && contains("\"'", value.front()) ? value.substr(1, value.size() - 2) : value;
  }
  return {};
}

/// Codex trusts a hook by the digest of its settings, with the keys in this order.
std::string codex_hash(const HookEntry& entry) {
  Json hook = {{"async", entry.fields.value("async", Json(false))}, {"command", entry.command}};
  if (entry.fields.contains("statusMessage")) hook["statusMessage"] = entry.fields["statusMessage"];
  hook["timeout"] = entry.fields.value("timeout", Json(600));
  hook["type"] = "command";
  Json identity = {{"event_name", "pre_tool_use"}, {"hooks", Json::array({hook})}};
  if (entry.matcher) identity["matcher"] = *entry.matcher;
  return "sha256:" + sha256(dump(identity));
}

class Search {
 public:
  Search(const Place& place, const HookEntry& entry, const Environment& environment)
      : place_(place), site_(*place.site), entry_(entry), environment_(environment) {}

  std::vector<Problem> run() {
    check_matcher();
    for (const Switch& candidate : kSwitches) {
      if (candidate.host == site_.host) check_switch(candidate);
    }
    if (site_.host == "codex") check_codex();
    if (site_.host == "gemini") check_gemini();
    if (site_.host == "copilot" && place_.in_project) check_copilot_trust();
    return std::move(problems_);
  }

 private:
  /// Only a list of names is judged, and no other regular expression.
  void check_matcher() {
    const std::string matcher = entry_.matcher.value_or("");
    const std::string_view tool = *Split(site_.matcher, '|');
    if (matcher.empty() || matcher.find_first_of("*.+?([^") != npos || is_one_of(tool, matcher)) return;
    add("disabled", {"The matcher \"", matcher, "\" in ", place_.file, " leaves out shell commands."});
  }

  void check_switch(const Switch& candidate) {
    std::string culprit;
    for (const std::string& file : files(candidate.user_files, candidate.project_files)) {
      const Json value = setting_in(file, candidate.setting);
      if (value.is_boolean()) culprit = value == candidate.off_value ? file : "";
    }
    if (!culprit.empty()) add("disabled", {"\"", candidate.setting + 1, "\" in ", culprit, " turns hooks off."});
  }

  void check_codex() {
    const std::string file = user_folder_ + "/config.toml";
    const std::string config = text_of(file);
    const std::string group = entry_.place.parent_pointer().parent_pointer().back();
    const std::string state =
        "hooks.state." + dump(concat({place_.file, ":pre_tool_use:", group, ":", entry_.place.back()}));
    if (toml_value(config, state, "trusted_hash") != codex_hash(entry_)) add("untrusted", {site_.trust_step});
    if (place_.in_project && toml_value(config, "projects." + dump(root_), "trust_level") != "trusted") {
      add("untrusted", {site_.project_trust_step});
    }
    if (toml_value(config, state, "enabled") == "false" || toml_value(config, "features", "hooks") == "false" ||
        toml_value(config, "features", "codex_hooks") == "false") {
      add("disabled", {file, " turns the hook off."});
    }
  }

  void check_gemini() {
    const Json name = entry_.fields.value("name", Json(entry_.command));
    for (const std::string& file : files("settings.json", ".gemini/settings.json")) {
      const Json disabled = setting_in(file, "/hooksConfig/disabled");
      if (std::find(disabled.begin(), disabled.end(), name) != disabled.end()) {
        add("disabled", {"\"hooksConfig/disabled\" in ", file, " lists the hook."});
      }
    }
    const Json levels = setting_in(user_folder_ + "/trustedFolders.json", "");
    for (std::string_view folder = environment_.cwd; folder != "/"; folder = parent_of(folder)) {
      if (!levels.contains(folder)) continue;
      if (levels[folder] == "DO_NOT_TRUST") add("untrusted", {folder, " is marked as not trusted. ", site_.trust_step});
      break;
    }
  }

  void check_copilot_trust() {
    for (const Json& folder : setting_in(user_folder_ + "/config.json", "/trustedFolders")) {
      if (folder.is_string() && is_within(root_, normal_path("/", folder.get<std::string>()))) return;
    }
    add("untrusted", {site_.project_trust_step});
  }

  std::vector<std::string> files(std::string_view of_user, std::string_view of_project) const {
    std::vector<std::string> paths;
    for (const std::string_view file : Split(of_user, '|')) paths.push_back(normal_path(user_folder_, file));
    for (const std::string_view file : Split(of_project, '|')) paths.push_back(normal_path(root_, file));
    return paths;
  }

  void add(const char* kind, std::initializer_list<std::string_view> detail) {
    problems_.push_back({kind, concat(detail)});
  }

  const Place& place_;
  const Site& site_;
  const HookEntry& entry_;
  const Environment& environment_;
  const std::string user_folder_ = site_.user_folder(environment_);
  const std::string root_ = project_root(environment_);
  std::vector<Problem> problems_;
};

}  // namespace

std::vector<Problem> obstacles_to(const Place& place, const HookEntry& entry, const Environment& environment) {
  return Search(place, entry, environment).run();
}

}  // namespace argvet
