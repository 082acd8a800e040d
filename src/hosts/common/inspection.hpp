#pragma once

#include <functional>
#include <initializer_list>
#include <nlohmann/json.hpp>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "base/json/json.hpp"
#include "base/workspace.hpp"
#include "hosts/common/host.hpp"

namespace argvet {

/// A file that may hold a registration.
struct HookFile {
  const Host* host;
  std::string path;
  bool in_project = false;
  /// The id of the marketplace's plugin that the file is part of, if any.
  std::string plugin;
};

/// A hook that a host's file registers, argvet's or not.
struct HookEntry {
  std::string event;
  std::string command;
  /// Nothing if it is for every tool.
  std::optional<std::string> matcher;
  Json::json_pointer place;
  Json fields;
};

/// Why a registered hook might not stop a command.
struct Problem {
  /// One of the words that docs/reference/hosts.md lists.
  std::string kind;
  /// Whole sentences, with what to do.
  std::string detail;
  /// The hook works, though not as well as it could.
  bool is_warning = false;

  bool operator==(const Problem&) const = default;
};

/// The string that is the member `key` of `object`, or an empty one.
std::string text_member(const Json& object, std::string_view key);

/// A host's own settings on this machine.
class HostSettings {
 public:
  const Host& host;
  const Environment& environment;
  const std::string project_root;
  Workspace& workspace;

  std::string user_file(std::string_view name) const;
  /// The user's files and then the project's, from lists written "a|b".
  std::vector<std::string> files(std::string_view of_user, std::string_view of_project) const;

  /// These give an empty answer if the file cannot be read, or lacks the setting.
  std::string text_of(const std::string& path) const;
  Json setting_in(const std::string& path, const char* pointer) const;
};

/// One registered hook as `Host::inspect` sees it, and what is found wrong with it.
class Inspection : public HostSettings {
 public:
  const HookFile& file;
  const HookEntry& entry;
  /// What each of the host's programs prints for `--version`, or nothing.
  const std::function<std::string()> version_text;
  std::vector<Problem> problems;

  /// Reports a setting that turns every hook off. Of the files that have it, the last counts.
  void check_switch(const std::vector<std::string>& paths, const char* pointer, bool off_value);
  void report(const char* kind, std::initializer_list<std::string_view> detail);
  void warn(const char* kind, std::initializer_list<std::string_view> detail);
};

}  // namespace argvet
