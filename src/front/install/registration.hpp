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

/// The event's tools that none of `entries` is run for, written "a|b". Only a matcher that is a list of names is
/// judged, and no other regular expression.
std::string missing_tools(const HookRegistration::Event& event, const std::vector<HookEntry>& entries);
/// Whether `entries` are run for every event and tool that this release registers.
bool covers_all_tools(const Host& host, const std::vector<HookEntry>& entries);

struct HookRequest {
  std::string_view program;
  bool in_project = false;
  bool fail_closed = false;
  /// Give missing tools an entry of their own, and leave the matchers that are there.
  bool keep_matchers = false;

  /// The shell command to register.
  std::string line(const Host& host) const;
};

/// An entry that is there already keeps its position and what the user has added to it. It gets the current line and
/// the tools that it lacks. One that fails closed makes the others do so too.
std::string with_hook(const Host& host, const std::string& text, HookRequest request);

/// Takes out the entries, and what only held them. `original` is the file from before `install`, if there was one.
/// Nothing if the file itself should go.
std::optional<std::string> without_hook(const Host& host, const std::string& text, std::string_view program,
                                        const std::optional<std::string>& original);

}  // namespace argvet
