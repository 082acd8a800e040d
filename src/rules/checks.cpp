#include "rules/checks.hpp"

#include <utility>

#include "rules/matcher.hpp"

namespace argvet {
namespace {

using Check = Matches (*)(const RuleContext&);

// clang-format off
constexpr Check kChecks[] = {
    match_patterns,
    check_removals,
    check_overwrites,
    check_unsaved_targets,
    check_self_filters,
    check_protected_paths,
    check_execution,
    check_databases,
    check_ports,
    check_inline_code,
    check_evaluation,
    check_programs,
    check_targets,
    check_git_settings,
    check_http,
    check_secrets,
    check_guard,
    check_unknown_programs,
};
// clang-format on

}  // namespace

void find_matches(const RuleContext& context, Matches& matches) {
  for (const Check check : kChecks) {
    for (Match& match : check(context)) matches.push_back(std::move(match));
  }
}

}  // namespace argvet
