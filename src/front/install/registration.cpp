#include "front/install/registration.hpp"

#include <algorithm>
#include <map>
#include <set>

#include "base/text.hpp"
#include "front/common/json_text.hpp"
#include "front/install/hook_line.hpp"
#include "front/install/plugin.hpp"
#include "front/install/toml_registration.hpp"

namespace argvet {
namespace {

using Pointer = JsonText::Pointer;
using Layout = HookRegistration::Layout;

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

std::vector<HookEntry> hooks_in_settings(const Host& host, const Json& root) {
  std::vector<HookEntry> entries;
  for (const HookRegistration::Event& event : host.registration.events) {
    const auto add = [&](const Pointer& place, const Pointer& matching) {
      std::string command = string_at(root[place], host.registration.command_key).value_or("");
      entries.push_back(
          {std::string(event.name), std::move(command), string_at(root[matching], "matcher"), place, root[place]});
    };
    for_each_in(root, Pointer(host.registration.events_at) / std::string(event.name), [&](const Pointer& item) {
      if (host.registration.layout == Layout::list) return add(item, item);
      for_each_in(root, item / "hooks", [&](const Pointer& hook) { add(hook, item); });
    });
  }
  return entries;
}

/// What goes into the list of an event.
Json new_item(const Host& host, Json entry, std::string_view matcher) {
  if (host.registration.layout == Layout::groups) {
    Json group = matcher.empty() ? Json::object() : Json{{"matcher", matcher}};
    group["hooks"] = Json::array({entry});
    return group;
  }
  if (!matcher.empty()) entry["matcher"] = matcher;
  return entry;
}

Json new_entry(const Host& host, const HookRegistration::Event& event, std::string_view line) {
  Json entry = Json::parse(host.registration.entry);
  entry.update(Json::parse(event.members));
  entry[host.registration.command_key] = line;
  return entry;
}

void add_item(JsonText& file, const Host& host, const std::string& event, const Json& item) {
  const Pointer hooks(host.registration.events_at);
  if (!file.value().contains(hooks)) return file.append(Pointer(), "hooks", {{event, Json::array({item})}});
  if (!file.value()[hooks].is_object()) throw SettingsError("has a \"hooks\" that is no object");
  if (!file.value()[hooks].contains(event)) return file.append(hooks, event, Json::array({item}));
  if (!file.value()[hooks][event].is_array()) throw SettingsError(concat({"has a \"", event, "\" that is no array"}));
  file.append(hooks / event, "", item);
}

std::vector<HookEntry> installed_entries(const Host& host, const Json& root, std::string_view program) {
  std::vector<HookEntry> entries = hooks_in_settings(host, root);
  std::erase_if(entries, [&](const HookEntry& entry) { return !was_installed(host, entry.command, program); });
  return entries;
}

Json fail_closed_members(const Host& host) {
  return Json::parse(host.registration.fail_closed.empty() ? "{}" : host.registration.fail_closed);
}

bool fails_closed(const Host& host, const HookEntry& entry) {
  const Json members = fail_closed_members(host);
  return entry.command == project_hook_line(host, true) ||
         (!members.empty() && entry.fields.value(members.begin().key(), Json()) == members.front());
}

/// The members that an entry of argvet's must have. Only an event before the tool may fail closed: at the end of a
/// turn, a refusal makes the agent go on.
Json required_members(const Host& host, const HookEntry& entry, const HookRequest& request) {
  const bool refuses = request.fail_closed && is_one_of(entry.event, host.payload.before_events);
  Json members = refuses ? fail_closed_members(host) : Json::object();
  members[host.registration.command_key] = request.line(host, refuses);
  return members;
}

bool has_members(const HookEntry& entry, const Json& members) {
  Json fields = entry.fields;
  fields.update(members);
  return fields == entry.fields;
}

void set_members(JsonText& file, const HookEntry& entry, const Json& members) {
  for (const auto& [key, value] : members.items()) {
    if (!entry.fields.contains(key)) {
      file.append(entry.place, key, value);
    } else if (entry.fields[key] != value) {
      file.replace(entry.place / key, value);
    }
  }
}

/// A regular expression for the start of each text that is none of `names`. Codex's have no look-ahead.
std::string pattern_for_others(const std::set<std::string_view>& names) {
  std::map<char, std::set<std::string_view>> rests;
  for (const std::string_view name : names) {
    if (!name.empty()) rests[name.front()].insert(name.substr(1));
  }
  if (rests.empty()) return ".";
  std::string firsts;
  std::string choices = names.contains("") ? "" : "|$";
  for (const auto& [first, rest] : rests) {
    firsts += first;
    choices += concat({"|", std::string(1, first), pattern_for_others(rest)});
  }
  return concat({"([^", firsts, "]", choices, ")"});
}

/// Whether one of `entries` is run for more tools than a list of names.
bool covers_event(const std::vector<HookEntry>& entries, std::string_view event) {
  return covers_tool(entries, event, {});
}

/// Adds an entry for the tools that `entries` leave out.
void add_for_other_tools(JsonText& file, const Host& host, const HookRegistration::Event& event,
                         const std::vector<HookEntry>& entries, const HookRequest& request) {
  std::set<std::string_view> covered;
  for (const HookEntry& entry : entries) {
    for (const std::string_view tool : Split(entry.matcher ? *entry.matcher : std::string_view(), '|'))
      covered.insert(tool);
  }
  const std::string matcher = covered.empty() ? std::string(event.matcher) : "^" + pattern_for_others(covered);
  add_item(file, host, std::string(event.name), new_item(host, new_entry(host, event, request.line(host)), matcher));
}

/// A group's matcher also holds for the user's own hooks in it, so argvet's leaves such a group.
void widen(JsonText& file, const Host& host, const HookRegistration::Event& event, const HookEntry& entry) {
  const bool grouped = host.registration.layout == Layout::groups;
  if (grouped && file.value()[entry.place.parent_pointer()].size() > 1) {
    file.remove(entry.place);
    return add_item(file, host, entry.event, new_item(host, entry.fields, event.matcher));
  }
  const Pointer matcher = (grouped ? entry.place.parent_pointer().parent_pointer() : entry.place) / "matcher";
  if (event.matcher.empty()) return file.remove(matcher);
  file.replace(matcher, event.matcher);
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

void cover_event(JsonText& file, const Host& host, const HookRegistration::Event& event, const HookRequest& request) {
  std::vector<HookEntry> entries = installed_entries(host, file.value(), request.program);
  std::erase_if(entries, [&](const HookEntry& entry) { return entry.event != event.name; });
  if (covers_event(entries, event.name)) return;
  if (entries.empty() || request.keep_matchers) return add_for_other_tools(file, host, event, entries, request);
  // The first is about to be run for the others' tools too.
  for (; entries.size() > 1; entries.pop_back()) remove_with_holders(file, entries.back().place, Json());
  widen(file, host, event, entries.front());
}

Json settings_or_nothing(const std::optional<std::string>& text) {
  try {
    return text ? parse_settings(*text, true) : Json();
  } catch (const SettingsError&) {
    return {};
  }
}

}  // namespace

std::vector<HookEntry> hooks_in(const Host& host, std::string_view text) {
  if (host.registration.layout == Layout::toml) return hooks_in_toml(text);
  if (host.registration.layout != Layout::plugin) return hooks_in_settings(host, parse_settings(text, true));
  return {{.command = line_in_plugin(host, text), .place = Pointer(), .fields = options_in_plugin(text)}};
}

std::string HookRequest::line(const Host& host, bool refuses) const {
  return in_project ? project_hook_line(host, fail_closed && refuses) : hook_line(host, program);
}

bool covers_tool(const std::vector<HookEntry>& entries, std::string_view event, std::string_view tool) {
  return std::ranges::any_of(entries, [&](const HookEntry& entry) {
    const std::string matcher = entry.matcher.value_or("");
    return entry.event == event &&
           (matcher.empty() || matcher.find_first_of("*.+?([^") != npos || is_one_of(tool, matcher));
  });
}

bool covers_all_tools(const Host& host, const std::vector<HookEntry>& entries) {
  return std::ranges::all_of(host.registration.events,
                             [&](const HookRegistration::Event& event) { return covers_event(entries, event.name); });
}

std::string with_hook(const Host& host, const std::string& text, HookRequest request) {
  if (host.registration.layout == Layout::toml) return with_toml_hook(host, text, request);
  std::vector<HookEntry> entries = text.empty() ? std::vector<HookEntry>() : hooks_in(host, text);
  std::erase_if(entries, [&](const HookEntry& entry) { return !was_installed(host, entry.command, request.program); });
  request.fail_closed |=
      std::ranges::any_of(entries, [&](const HookEntry& entry) { return fails_closed(host, entry); });
  if (host.registration.layout == Layout::plugin) return new_plugin(host, request.line(host), request.fail_closed);
  // This needs no rewriting, so it holds too for lines that were pasted into a file with comments.
  const auto is_current = [&](const HookEntry& entry) {
    return has_members(entry, required_members(host, entry, request));
  };
  if (covers_all_tools(host, entries) && std::ranges::all_of(entries, is_current)) return text;

  JsonText file(text);
  if (host.registration.layout == Layout::list && !file.value().contains("version"))
    file.append(Pointer(), "version", 1);
  for (const HookRegistration::Event& event : host.registration.events) cover_event(file, host, event, request);
  for (const HookEntry& entry : installed_entries(host, file.value(), request.program))
    set_members(file, entry, required_members(host, entry, request));
  return file.text();
}

std::optional<std::string> without_hook(const Host& host, const std::string& text, std::string_view program,
                                        const std::optional<std::string>& original) {
  if (host.registration.layout == Layout::toml) return without_toml_hook(host, text, program, original);
  if (host.registration.layout == Layout::plugin) return is_argvets_plugin(text) ? std::nullopt : std::optional(text);
  const std::vector<HookEntry> entries = installed_entries(host, parse_settings(text, true), program);
  if (entries.empty()) return text;

  JsonText file(text);
  const Json before = settings_or_nothing(original);
  // From the last, so that the places of the others hold.
  for (auto entry = entries.rbegin(); entry != entries.rend(); ++entry) remove_with_holders(file, entry->place, before);
  if (host.registration.layout == Layout::list && file.value() == Json{{"version", 1}} && !before.contains("version")) {
    file.remove(Pointer("/version"));
  }
  if (!file.value().empty()) return file.text();
  if (!before.is_object()) return std::nullopt;
  return before.empty() ? *original : file.text();
}

}  // namespace argvet
