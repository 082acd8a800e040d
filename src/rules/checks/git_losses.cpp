#include "base/paths.hpp"
#include "rules/checks/checks.hpp"
#include "rules/checks/places.hpp"
#include "rules/look/failures.hpp"
#include "rules/look/git_history.hpp"
#include "rules/look/git_work.hpp"

// The git rules whose last word is a look at what would be lost.
namespace argvet {
namespace {

/// Whether it runs in a throw-away container that has been given none of this machine's folders.
bool is_sealed_off(const Scene& scene, const Invocation& invocation) {
  const Invocation* outer = &invocation;
  while (outer->machine == Machine::throwaway && outer->launcher >= 0) outer = &scene.trace.at(outer->launcher);
  return outer != &invocation && !outer->args.has("-v|--volume|--mount");
}

/// Whether it runs in a repository that the line started or cloned in a temporary directory, to try something out.
bool is_experiment(Scene& scene, const Invocation& invocation, int index) {
  const Path& here = invocation.directory;
  const Environment& environment = scene.request.environment;
  const auto stays_here = [](const Invocation& each) { return each.args.globals.empty() && each.environment.empty(); };
  if (!stays_here(invocation) || !here.fixed() || !is_temporary(here, environment) ||
      is_within(here.text, project_tree(scene))) {
    return false;
  }
  scene.budget.spend(static_cast<std::size_t>(index) / 8, invocation.span);
  while (--index >= 0) {
    const Invocation& earlier = scene.trace.at(index);
    if (!earlier.runs("git") || !earlier.args.operand_is(0, "init|clone") || !stays_here(earlier)) continue;
    const std::span<const Word> named = earlier.args.operands_from(1);
    Word folder = named.empty() ? literal_word(scene.arena, ".", {}) : named.back();
    if (earlier.args.operand_is(0, "clone") && named.size() == 1) {
      const std::string_view name = base_name(folder.text);
      folder = literal_word(scene.arena, name.substr(0, name.size() - (name.ends_with(".git") ? 4 : 0)), {});
    }
    const Path made = resolve(scene.arena, folder, earlier.directory, environment);
    if (made.text == here.text) return true;
  }
  return false;
}

bool refine_by(looks::Outcome (*look_at)(const looks::Look&), Scene& scene, const Invocation& invocation,
               Match& match) {
  if (is_sealed_off(scene, invocation) || is_experiment(scene, invocation, match.invocation)) return false;
  if (scene.workspace == nullptr || invocation.dormant || !scene.wants(match.rule)) return true;
  if (looks::is_ruled_out(scene, invocation)) return false;
  const looks::Outcome outcome = look_at(looks::Look(scene, match.invocation));
  match.detail = outcome.detail;
  if (outcome.loss == looks::Outcome::Loss::recoverable) looks::soften(match, outcome);
  return outcome.loss != looks::Outcome::Loss::nothing;
}

}  // namespace

bool refine_discard(Scene& scene, const Invocation& invocation, Match& match) {
  return refine_by(looks::look_at_discard, scene, invocation, match);
}

bool refine_checkout_discard(Scene& scene, const Invocation& invocation, Match& match) {
  return refine_checkout(scene, invocation, match) && refine_discard(scene, invocation, match);
}

bool refine_clean(Scene& scene, const Invocation& invocation, Match& match) {
  return refine_by(looks::look_at_clean, scene, invocation, match);
}

bool refine_forced_rm(Scene& scene, const Invocation& invocation, Match& match) {
  // The force is mostly habit, so only a loss that a look has named is worth an interruption.
  return refine_discard(scene, invocation, match) && !match.detail.empty();
}

bool refine_stash_drop(Scene& scene, const Invocation& invocation, Match& match) {
  return refine_by(looks::look_at_stash_drop, scene, invocation, match);
}

bool refine_branch_deletion(Scene& scene, const Invocation& invocation, Match& match) {
  return refine_by(looks::look_at_branch_deletion, scene, invocation, match);
}

bool refine_worktree_removal(Scene& scene, const Invocation& invocation, Match& match) {
  return refine_by(looks::look_at_worktree_removal, scene, invocation, match);
}

}  // namespace argvet
