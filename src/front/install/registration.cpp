#include "front/install/registration.hpp"

#include <algorithm>

#include "base/paths.hpp"
#include "base/text.hpp"
#include "front/install/opencode_plugin.hpp"

namespace argvet {
namespace {

using Pointer = JsonText::Pointer;

constexpr std::string_view kPluginMark = "// argvet's plugin for OpenCode.";
constexpr std::string_view kPluginProgram = "\nconst ARGVET = ";

/// Where the plugin's text has the program's path, as a JSON string.
Span program_in_plugin(std::string_view text) {
  const std::size_t start = text.find(kPluginProgram);
  const std::size_t end = text.find("\";", start);
  if (!contains(text, kPluginMark) || end == npos) throw SettingsError("is not argvet's plugin");
  return {start + kPluginProgram.size(), end + 1};
}

std::optional<std::string> string_at(const Json& object, std::string_view key) {
  const auto found = object.find(key);
  return found != object.end() && found->is_string() ? std::optional(found->get<std::string>()) : std::nullopt;
}

/// Calls `visit` with each element of the array at `place`, if there is one.
template <class Visit>
void for_each_in(const Json& root, const Pointer& place, Visit visit) {
  if (!root.contains(place) || !root[place].is_array()) return;
  for (std::size_t index = 0; index < root[place].size(); ++index) visit(place / index);
}

std::vector<HookEntry> hooks_in_settings(const Site& site, const Json& root) {
  std::vector<HookEntry> entries;
  for (const std::string_view event : Split(site.events, '|')) {
    const auto add = [&](const Pointer& place, const Pointer& matching) {
      std::string command = string_at(root[place], site.command_key).value_or("");
      entries.push_back(
          {std::string(event), std::move(command), string_at(root[matching], "matcher"), place, root[place]});
    };
    for_each_in(root, Pointer("/hooks") / std::string(event), [&](const Pointer& item) {
      if (site.layout == Site::Layout::list) return add(item, item);
      for_each_in(root, item / "hooks", [&](const Pointer& hook) { add(hook, item); });
    });
  }
  return entries;
}

/// What goes into the list of an event.
Json new_item(const Site& site, std::string_view program) {
  Json entry = Json::parse(site.entry);
  entry[site.command_key] = hook_line(site, program);
  if (site.layout == Site::Layout::groups) return {{"matcher", site.matcher}, {"hooks", Json::array({entry})}};
  if (!site.matcher.empty()) entry["matcher"] = site.matcher;
  return entry;
}

void add_item(JsonText& file, const std::string& event, const Json& item) {
  const Pointer hooks("/hooks");
  if (!file.value().contains("hooks")) return file.append(Pointer(), "hooks", {{event, Json::array({item})}});
  if (!file.value()[hooks].is_object()) throw SettingsError("has a \"hooks\" that is no object");
  if (!file.value()[hooks].contains(event)) return file.append(hooks, event, Json::array({item}));
  if (!file.value()[hooks][event].is_array()) throw SettingsError(concat({"has a \"", event, "\" that is no array"}));
  file.append(hooks / event, "", item);
}

/// Removes `place`, and then each container that is left empty, unless it was already empty in `original`.
void remove_with_holders(JsonText& file, Pointer place, const Json& original) {
  while (true) {
    file.remove(place);
    place.pop_back();
    if (place.empty() || !file.value()[place].empty()) return;
    // A group is no more than a matcher for its hooks.
    const bool hooks_of_group = place.back() == "hooks" && !place.parent_pointer().empty();
    if (hooks_of_group) {
      place.pop_back();
    } else if (original.contains(place) && original[place].empty()) {
      return;
    }
  }
}

Json settings_or_nothing(const std::optional<std::string>& text) {
  try {
    return text ? parse_settings(*text, true) : Json();
  } catch (const SettingsError&) {
    return {};
  }
}

}  // namespace

std::vector<HookEntry> hooks_in(const Site& site, std::string_view text) {
  if (site.layout != Site::Layout::plugin) return hooks_in_settings(site, parse_settings(text, true));
  const Span span = program_in_plugin(text);
  const Json program = Json::parse(text.substr(span.start, span.size()), nullptr, false);
  if (!program.is_string()) throw SettingsError("names no program");
  return {{.command = hook_line(site, program.get<std::string>()), .place = Pointer()}};
}

std::string hook_line(const Site& site, std::string_view program) {
  const bool plain =
      std::all_of(program.begin(), program.end(), [](char c) { return is_name_char(c) || contains("/.-+", c); });
  return concat({plain ? std::string(program) : single_quoted(program), " hook --host ", site.host});
}

bool was_installed(const Site& site, const HookEntry& entry, std::string_view program) {
  const std::string ending = hook_line(site, "");
  if (!entry.command.ends_with(ending)) return false;
  const std::string_view word = std::string_view(entry.command).substr(0, entry.command.size() - ending.size());
  const bool one_path =
      (word.starts_with('/') && !contains(word, ' ')) || (word.starts_with("'/") && word.ends_with('\''));
  return entry.command == hook_line(site, program) || (one_path && base_name(word).starts_with("argvet"));
}

bool runs_argvet(const Site& site, const HookEntry& entry, std::string_view program) {
  const std::size_t name = entry.command.find("argvet");
  return entry.command.find(" hook", name) != npos || was_installed(site, entry, program);
}

std::string with_hook(const Site& site, const std::string& text, std::string_view program) {
  if (site.layout == Site::Layout::plugin) {
    if (!text.empty()) program_in_plugin(text);
    const Span span = program_in_plugin(kOpenCodePlugin);
    return std::string(kOpenCodePlugin).replace(span.start, span.size(), dump(program));
  }
  JsonText file(text);
  if (site.layout == Site::Layout::list && !file.value().contains("version")) file.append(Pointer(), "version", 1);
  for (const std::string_view event : Split(site.events, '|')) {
    bool present = false;
    for (const HookEntry& entry : hooks_in_settings(site, file.value())) {
      if (entry.event != event || !was_installed(site, entry, program)) continue;
      present = true;
      const std::string line = hook_line(site, program);
      if (entry.command != line) file.replace(entry.place / std::string(site.command_key), line);
    }
    if (!present) add_item(file, std::string(event), new_item(site, program));
  }
  return file.text();
}

std::optional<std::string> without_hook(const Site& site, const std::string& text, std::string_view program,
                                        const std::optional<std::string>& original) {
  if (site.layout == Site::Layout::plugin) return contains(text, kPluginMark) ? std::nullopt : std::optional(text);
  std::vector<HookEntry> entries = hooks_in(site, text);
  std::erase_if(entries, [&](const HookEntry& entry) { return !was_installed(site, entry, program); });
  if (entries.empty()) return text;

  JsonText file(text);
  const Json before = settings_or_nothing(original);
  // From the last, so that the places of the others hold.
  for (auto entry = entries.rbegin(); entry != entries.rend(); ++entry) remove_with_holders(file, entry->place, before);
  if (site.layout == Site::Layout::list && file.value() == Json{{"version", 1}} && !before.contains("version")) {
    file.remove(Pointer("/version"));
  }
  if (!file.value().empty()) return file.text();
  if (!before.is_object()) return std::nullopt;
  return before.empty() ? *original : file.text();
}

}  // namespace argvet
