#pragma once

#include <string>
#include <string_view>

#include "base/request.hpp"
#include "base/workspace.hpp"
#include "engine/report.hpp"
#include "rules/registry.hpp"

namespace argvet {

struct Approval {
  /// Its verdict is `allow`, with no finding, or `block`.
  Report report;
  /// What the host runs in the command's place. Empty if the command is refused.
  std::string handed_back;
  /// It is refused only because the user wants the host to ask about it.
  bool is_for_person = false;

  bool approved() const { return !handed_back.empty(); }
};

/// Decides on a command that nobody will check afterwards, to be run in `environment.cwd`. `registry` can add to the
/// built-in rules and turn off the habits, but takes nothing else away. Either pointer may be null. Like `analyze`, it
/// may run on many threads at once.
Approval decide_approval(std::string_view command, const Environment& environment, const Registry& registry,
                         Workspace* workspace, SavedWork* saved_work = nullptr);

/// A refusal under the built-in `rule`. `detail` is whole sentences, which go before the rule's why.
Approval refusal(std::string_view rule, std::string_view detail = {});

}  // namespace argvet
