#pragma once

#include <span>
#include <string_view>

#include "rules/scene.hpp"

// The rules that need code.
namespace argvet {

/// In the order in which they run, after the patterns.
std::span<const Check> all_checks();

/// Throws std::logic_error for a name that a pack misspells.
Refinement find_refinement(std::string_view name);

void check_removals(Scene& scene);
void check_overwrites(Scene& scene);
void check_execution(Scene& scene);
void check_databases(Scene& scene);
void check_ports(Scene& scene);
void check_inline_code(Scene& scene);
void check_evaluation(Scene& scene);
void check_programs(Scene& scene);
void check_targets(Scene& scene);
void check_git_settings(Scene& scene);
void check_secrets(Scene& scene);
void check_guard(Scene& scene);

bool refine_forced_push(Scene& scene, const Invocation& invocation, Match& match);
bool refine_push_to_trunk(Scene& scene, const Invocation& invocation, Match& match);
bool refine_no_verify(Scene& scene, const Invocation& invocation, Match& match);
bool refine_hooks_path(Scene& scene, const Invocation& invocation, Match& match);
bool refine_checkout(Scene& scene, const Invocation& invocation, Match& match);
bool refine_checkout_discard(Scene& scene, const Invocation& invocation, Match& match);
bool refine_discard(Scene& scene, const Invocation& invocation, Match& match);
bool refine_clean(Scene& scene, const Invocation& invocation, Match& match);
bool refine_forced_rm(Scene& scene, const Invocation& invocation, Match& match);
bool refine_stash_drop(Scene& scene, const Invocation& invocation, Match& match);
bool refine_branch_deletion(Scene& scene, const Invocation& invocation, Match& match);
bool refine_worktree_removal(Scene& scene, const Invocation& invocation, Match& match);
bool refine_unreviewed_apply(Scene& scene, const Invocation& invocation, Match& match);
bool refine_deleting_verb(Scene& scene, const Invocation& invocation, Match& match);
bool refine_written_partitions(Scene& scene, const Invocation& invocation, Match& match);
bool refine_lasting_machine(Scene& scene, const Invocation& invocation, Match& match);
bool refine_crontab_replacement(Scene& scene, const Invocation& invocation, Match& match);
bool refine_dropped_database(Scene& scene, const Invocation& invocation, Match& match);
bool refine_framework_reset(Scene& scene, const Invocation& invocation, Match& match);
bool refine_shadow_database(Scene& scene, const Invocation& invocation, Match& match);
bool refine_volume_removal(Scene& scene, const Invocation& invocation, Match& match);
bool refine_every_container(Scene& scene, const Invocation& invocation, Match& match);
bool refine_kubectl_data(Scene& scene, const Invocation& invocation, Match& match);
bool refine_kubectl_sweep(Scene& scene, const Invocation& invocation, Match& match);
bool refine_kubectl_manifest(Scene& scene, const Invocation& invocation, Match& match);
bool refine_kubectl_outage(Scene& scene, const Invocation& invocation, Match& match);
bool refine_kill_search(Scene& scene, const Invocation& invocation, Match& match);
bool refine_kill_everything(Scene& scene, const Invocation& invocation, Match& match);

}  // namespace argvet
