#pragma once

#include <optional>
#include <string>
#include <string_view>

#include "evidence/assessment.hpp"
#include "rules/context.hpp"

// The one scale on which every rule weighs what a look has found. docs/reference/checks.md has it as a table.
namespace argvet {

/// What a rule says where the scale leaves it open.
struct Defaults {
  /// Without a look.
  Verdict blind = Verdict::allow;
  /// For older work that the command names, and of which no copy is saved.
  Verdict named_unsaved = Verdict::warn;
};

Verdict verdict_for(const RuleContext& context, const evidence::Assessment& found, Defaults defaults);

/// Gives `match` the words for what was found: what is at stake, whether it is saved, and what to do. `verb` is what
/// the command does to it, such as "delete".
Match worded(const RuleContext& context, Match match, const evidence::Assessment& found, std::string_view verb);

}  // namespace argvet
