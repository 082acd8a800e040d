#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "front/install/json_text.hpp"
#include "front/install/site.hpp"

// argvet's entries in the text of a host's file. Nothing here touches the disk. A text that cannot be read, or changed
// without loss, gives SettingsError.
namespace argvet {

/// A hook that a host's file registers, argvet's or not.
struct HookEntry {
  std::string event;
  std::string command;
  /// Nothing if it is for every tool.
  std::optional<std::string> matcher;
  JsonText::Pointer place;
  Json fields;
};

std::vector<HookEntry> hooks_in(const Site& site, std::string_view text);

/// The shell command that `install` registers.
std::string hook_line(const Site& site, std::string_view program);
/// Whether `install` wrote this entry, for this copy of the program or for another.
bool was_installed(const Site& site, const HookEntry& entry, std::string_view program);
/// Whether it seems to run argvet's hook, whoever wrote it.
bool runs_argvet(const Site& site, const HookEntry& entry, std::string_view program);

/// An entry that is there already only gets the program's path, and keeps its position.
std::string with_hook(const Site& site, const std::string& text, std::string_view program);

/// Takes out the entries, and what only held them. `original` is the file from before `install`, if there was one.
/// Nothing if the file itself should go.
std::optional<std::string> without_hook(const Site& site, const std::string& text, std::string_view program,
                                        const std::optional<std::string>& original);

}  // namespace argvet
