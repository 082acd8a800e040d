#include "rules/checks/checks.hpp"

#include <stdexcept>

namespace argvet {
namespace {

struct NamedRefinement {
  std::string_view name;
  Refinement refine;
};

// clang-format off
constexpr Check kChecks[] = {
    check_removals,
    check_overwrites,
    check_execution,
    check_databases,
    check_ports,
    check_inline_code,
    check_evaluation,
    check_programs,
    check_targets,
    check_git_settings,
    check_secrets,
    check_guard,
};

constexpr NamedRefinement kRefinements[] = {
    {"forced-push", refine_forced_push},
    {"push-to-trunk", refine_push_to_trunk},
    {"no-verify", refine_no_verify},
    {"hooks-path", refine_hooks_path},
    {"checkout", refine_checkout_discard},
    {"discard", refine_discard},
    {"clean", refine_clean},
    {"forced-rm", refine_forced_rm},
    {"stash-drop", refine_stash_drop},
    {"branch-deletion", refine_branch_deletion},
    {"worktree-removal", refine_worktree_removal},
    {"unreviewed-apply", refine_unreviewed_apply},
    {"deleting-verb", refine_deleting_verb},
    {"written-partitions", refine_written_partitions},
    {"lasting-machine", refine_lasting_machine},
    {"crontab-replacement", refine_crontab_replacement},
    {"dropped-database", refine_dropped_database},
    {"framework-reset", refine_framework_reset},
    {"shadow-database", refine_shadow_database},
    {"volume-removal", refine_volume_removal},
    {"every-container", refine_every_container},
    {"kubectl-data", refine_kubectl_data},
    {"kubectl-sweep", refine_kubectl_sweep},
    {"kubectl-manifest", refine_kubectl_manifest},
    {"kubectl-outage", refine_kubectl_outage},
    {"kill-search", refine_kill_search},
    {"kill-everything", refine_kill_everything},
};
// clang-format on

}  // namespace

std::span<const Check> all_checks() { return kChecks; }

Refinement find_refinement(std::string_view name) {
  for (const NamedRefinement& each : kRefinements) {
    if (each.name == name) return each.refine;
  }
  throw std::logic_error(concat({"no refinement is named ", name}));
}

}  // namespace argvet
