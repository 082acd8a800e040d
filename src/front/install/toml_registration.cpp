#include "front/install/toml_registration.hpp"

#include <algorithm>
#include <set>

#include "base/text.hpp"
#include "front/install/hook_line.hpp"
#include "hosts/toml/toml_file.hpp"

namespace argvet {
namespace {

using TomlTable = TomlFile::Table;

std::string toml_text(const TomlTable& table, const std::string& key) {
  const auto found = table.texts.find(key);
  return found != table.texts.end() ? found->second : "";
}

/// With the blank line before each, which `install` puts there.
std::string without_tables(std::string_view text, const std::vector<TomlTable>& tables) {
  std::string rest;
  std::size_t number = 0;
  for (const std::string_view line : Split(text, '\n')) {
    ++number;
    const auto holds_line = [&](const TomlTable& table) {
      return number <= table.last_line && number + (trim(line).empty() ? 1 : 0) >= table.first_line;
    };
    if (std::ranges::none_of(tables, holds_line)) rest += concat({line, "\n"});
  }
  return rest;
}

std::vector<TomlTable> installed_tables(const Host& host, const TomlFile& file, std::string_view program) {
  std::vector<TomlTable> tables = file.tables_at("hooks");
  std::erase_if(tables,
                [&](const TomlTable& table) { return !was_installed(host, toml_text(table, "command"), program); });
  if (std::ranges::any_of(tables, &TomlTable::is_inline))
    throw SettingsError("writes \"hooks\" in a form other than [[hooks]]");
  return tables;
}

}  // namespace

std::vector<HookEntry> hooks_in_toml(std::string_view text) {
  std::vector<HookEntry> entries;
  for (const TomlTable& table : TomlFile(text).tables_at("hooks")) {
    entries.push_back({toml_text(table, "event"), toml_text(table, "command"), toml_text(table, "matcher"),
                       Json::json_pointer(), Json::object()});
  }
  return entries;
}

std::string with_toml_hook(const Host& host, const std::string& text, const HookRequest& request) {
  const TomlFile file(text);
  std::set<std::string> current;
  std::vector<TomlTable> stale;
  for (const TomlTable& table : installed_tables(host, file, request.program)) {
    const bool is_current = toml_text(table, "command") == request.line(host) && toml_text(table, "matcher").empty();
    if (!is_current || !current.insert(toml_text(table, "event")).second) stale.push_back(table);
  }
  // `hooks = []` allows no `[[hooks]]` after it.
  if (const std::optional<TomlTable> empty = file.empty_array_at("hooks")) stale.push_back(*empty);

  const std::string_view newline = contains(text, "\r\n") ? "\r\n" : "\n";
  std::string added;
  for (const HookRegistration::Event& event : host.registration.events) {
    if (current.contains(std::string(event.name))) continue;
    Json entry = {{"event", event.name}};
    entry.update(Json::parse(host.registration.entry));
    entry[host.registration.command_key] = request.line(host);
    added += concat({newline, "[[hooks]]", newline});
    // JSON's strings and numbers are TOML's too.
    for (const auto& [key, value] : entry.items()) added += concat({key, " = ", dump(value), newline});
  }
  if (stale.empty() && added.empty()) return text;
  std::string changed = without_tables(text, stale) + added;
  try {
    const TomlFile checked(changed);
  } catch (const SettingsError&) {
    throw SettingsError("writes \"hooks\" in a form other than [[hooks]]");
  }
  return changed;
}

std::optional<std::string> without_toml_hook(const Host& host, const std::string& text, std::string_view program,
                                             const std::optional<std::string>& original) {
  const std::vector<TomlTable> tables = installed_tables(host, TomlFile(text), program);
  if (tables.empty()) return text;
  try {
    if (original && with_toml_hook(host, *original, {program}) == text) return original;
  } catch (const SettingsError&) {
    // The backup is not what `install` started from.
  }
  std::string rest = without_tables(text, tables);
  return rest.empty() && !original ? std::nullopt : std::optional(std::move(rest));
}

}  // namespace argvet
