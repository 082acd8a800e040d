#pragma once

#include <optional>
#include <span>
#include <string_view>

#include "rules/format/index.hpp"
#include "rules/format/rule_file.hpp"

// The packs, as tables that the build generates.
namespace argvet {

struct Invocation;
struct Match;
struct RuleContext;

/// Has the last word on a pattern's match: returns it, a changed copy, or nothing.
using Refinement = std::optional<Match>(const RuleContext&, const Invocation&, const Match&);

/// The refinement that a pack names in `"refine"`; null for an empty name.
Refinement* built_in_refinement(std::string_view name);
std::span<const Rule> built_in_rules();
std::span<const IndexEntry> built_in_index();
/// The packs whose own file turns them off.
Strings packs_off_by_default();

}  // namespace argvet
