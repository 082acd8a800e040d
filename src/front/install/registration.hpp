#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "hosts/common/inspection.hpp"
#include "hosts/common/settings.hpp"

// argvet's entries in the text of a host's file. Nothing here touches the disk. A text that cannot be read, or changed
// without loss, gives SettingsError.
namespace argvet {

std::vector<HookEntry> hooks_in(const Host& host, std::string_view text);

/// Whether one of `entries` is run for this tool at this event. Only a matcher that is a list of names is judged, and
/// any other regular expression counts as matching.
bool covers_tool(const std::vector<HookEntry>& entries, std::string_view event, std::string_view tool);
/// Whether `entries` are run for every event and tool that this release registers.
bool covers_all_tools(const Host& host, const std::vector<HookEntry>& entries);

struct HookRequest {
  std::string_view program;
  bool in_project = false;
  bool fail_closed = false;
  /// Give missing tools an entry of their own, and leave the matchers that are there.
  bool keep_matchers = false;

  /// The shell command to register, for an event that can refuse a call or for another.
  std::string line(const Host& host, bool refuses = true) const;
};

/// An entry that is there already keeps its position and what the user has added to it. It gets the current line and
/// the tools that it lacks. One that fails closed makes the others do so too.
std::string with_hook(const Host& host, const std::string& text, HookRequest request);

/// Takes out the entries, and what only held them. `original` is the file from before `install`, if there was one.
/// Nothing if the file itself should go.
std::optional<std::string> without_hook(const Host& host, const std::string& text, std::string_view program,
                                        const std::optional<std::string>& original);

}  // namespace argvet
