#pragma once

#include "rules/context.hpp"
#include "rules/pack_names.hpp"

// The rules that need code. A check looks through the whole trace. A refinement has the last word on one pattern's
// match, and is declared in the generated header because a pack names it.
namespace argvet {

/// Runs the patterns and then each check, adding what they find. If the budget runs out, what was added stays.
void find_matches(const RuleContext& context, Matches& matches);

Matches check_removals(const RuleContext& context);
Matches check_overwrites(const RuleContext& context);
Matches check_unsaved_targets(const RuleContext& context);
Matches check_self_filters(const RuleContext& context);
Matches check_protected_paths(const RuleContext& context);
Matches check_execution(const RuleContext& context);
Matches check_databases(const RuleContext& context);
Matches check_ports(const RuleContext& context);
Matches check_inline_code(const RuleContext& context);
Matches check_evaluation(const RuleContext& context);
Matches check_programs(const RuleContext& context);
Matches check_targets(const RuleContext& context);
Matches check_git_settings(const RuleContext& context);
Matches check_http(const RuleContext& context);
Matches check_secrets(const RuleContext& context);
Matches check_guard(const RuleContext& context);
Matches check_unknown_programs(const RuleContext& context);

}  // namespace argvet
