#include <algorithm>
#include <utility>

#include "evidence/git/history.hpp"
#include "evidence/git/work.hpp"
#include "evidence/line/failures.hpp"
#include "paths/paths.hpp"
#include "rules/checks.hpp"
#include "rules/losses.hpp"
#include "rules/places.hpp"

// The git rules whose last word is a look at what would be lost.
namespace argvet {
namespace {

/// Whether it runs in a throw-away container that has been given none of this machine's folders.
bool is_sealed_off(const RuleContext& context, const Invocation& invocation) {
  const Invocation* outer = &invocation;
  while (outer->machine == Machine::throwaway && outer->launcher >= 0) outer = &context.trace.at(outer->launcher);
  return outer != &invocation && !outer->args.has("-v|--volume|--mount");
}

/// Whether it runs in a repository that the line started or cloned in a temporary directory, to try something out.
bool is_experiment(const RuleContext& context, const Invocation& invocation, int index) {
  const Path& here = invocation.directory;
  const Environment& environment = context.request.environment;
  const auto stays_here = [](const Invocation& each) { return each.args.globals.empty() && each.environment.empty(); };
  if (!stays_here(invocation) || !here.fixed() || !is_temporary(here, environment) ||
      is_within(here.text, project_tree(context))) {
    return false;
  }
  context.budget.spend(cost::skim(static_cast<std::size_t>(index)), invocation.span);
  while (--index >= 0) {
    const Invocation& earlier = context.trace.at(index);
    if (!earlier.runs("git") || !earlier.args.operand_is(0, "init|clone") || !stays_here(earlier)) continue;
    const std::span<const Word> named = earlier.args.operands_from(1);
    Word folder = named.empty() ? literal_word(context.arena, ".", {}) : named.back();
    if (earlier.args.operand_is(0, "clone") && named.size() == 1) {
      const std::string_view name = base_name(folder.text);
      folder = literal_word(context.arena, name.substr(0, name.size() - (name.ends_with(".git") ? 4 : 0)), {});
    }
    const Path made = resolve(context.arena, folder, earlier.directory, environment);
    if (made.text == here.text) return true;
  }
  return false;
}

/// For commands whose very purpose is to discard. Only a look, or a saved copy, lets them pass.
constexpr Defaults kDiscards{.blind = Verdict::ask, .named_unsaved = Verdict::ask};
/// For everyday commands, which are worth an interruption only once a look has named a loss.
constexpr Defaults kEveryday{.blind = Verdict::allow, .named_unsaved = Verdict::warn};

std::optional<Match> refine_by(evidence::GitQuestion* question, const RuleContext& context, Match match,
                               Defaults defaults, std::string_view verb) {
  const Invocation& invocation = context.trace.at(match.invocation);
  if (is_sealed_off(context, invocation) || is_experiment(context, invocation, match.invocation)) return std::nullopt;
  if (context.workspace == nullptr || invocation.dormant) return keep_if(stops(defaults.blind), match);
  if (evidence::is_ruled_out(context.inspector, invocation)) return std::nullopt;
  const evidence::Assessment found =
      evidence::look_at_git(evidence::Look(context.inspector, match.invocation), question);
  const Verdict verdict = verdict_for(context, found, defaults);
  if (verdict == Verdict::allow) return std::nullopt;
  if (!stops(verdict)) match.at_most = verdict;
  return worded(context, std::move(match), found, verb);
}

}  // namespace

std::optional<Match> refine_discard(const RuleContext& context, const Invocation& /*invocation*/, const Match& match) {
  return refine_by(evidence::look_at_discard, context, match, kDiscards, "discard");
}

std::optional<Match> refine_seen_discard(const RuleContext& context, const Invocation& /*invocation*/,
                                         const Match& match) {
  return refine_by(evidence::look_at_discard, context, match, kEveryday, "discard");
}

std::optional<Match> refine_forced_rm(const RuleContext& context, const Invocation& /*invocation*/,
                                      const Match& match) {
  // The force is mostly habit.
  return refine_by(evidence::look_at_discard, context, match, {.blind = Verdict::allow, .named_unsaved = Verdict::ask},
                   "discard");
}

std::optional<Match> refine_abort(const RuleContext& context, const Invocation& /*invocation*/, const Match& match) {
  return refine_by(evidence::look_at_abort, context, match, kEveryday, "discard");
}

std::optional<Match> refine_reverse_patch(const RuleContext& context, const Invocation& invocation,
                                          const Match& match) {
  if (invocation.input == nullptr) return std::nullopt;
  return refine_by(evidence::look_at_reverse_patch, context, match, kEveryday, "discard");
}

std::optional<Match> refine_submodule_command(const RuleContext& context, const Invocation& /*invocation*/,
                                              const Match& match) {
  return refine_by(evidence::look_at_submodule_command, context, match, kEveryday, "discard");
}

std::optional<Match> refine_sparse_checkout(const RuleContext& context, const Invocation& /*invocation*/,
                                            const Match& match) {
  return refine_by(evidence::look_at_sparse_checkout, context, match, kEveryday, "delete");
}

std::optional<Match> refine_sparse_clean(const RuleContext& context, const Invocation& /*invocation*/,
                                         const Match& match) {
  return refine_by(evidence::look_at_sparse_checkout, context, match, kDiscards, "delete");
}

std::optional<Match> refine_clean(const RuleContext& context, const Invocation& invocation, const Match& match) {
  // Without a force, it removes files only if git's configuration says so.
  const auto lifts_force = [](const Option& option) {
    return option.value != nullptr && lower_case(option.value->text).starts_with("clean.requireforce=");
  };
  const bool is_forced = invocation.args.has("-f|--force") || std::ranges::any_of(invocation.args.globals, lifts_force);
  return refine_by(evidence::look_at_clean, context, match, is_forced ? kDiscards : kEveryday, "delete");
}

std::optional<Match> refine_stash_drop(const RuleContext& context, const Invocation& /*invocation*/,
                                       const Match& match) {
  return refine_by(evidence::look_at_stash_drop, context, match, kDiscards, "drop");
}

std::optional<Match> refine_branch_deletion(const RuleContext& context, const Invocation& /*invocation*/,
                                            const Match& match) {
  return refine_by(evidence::look_at_branch_deletion, context, match, kDiscards, "lose");
}

std::optional<Match> refine_ref_deletion(const RuleContext& context, const Invocation& invocation, const Match& match) {
  return invocation.args.operand_is(0, "update-ref|refs") ? refine_branch_deletion(context, invocation, match) : match;
}

std::optional<Match> refine_remote_deletion(const RuleContext& context, const Invocation& invocation,
                                            const Match& match) {
  // Even a fresh clone pushes to the real remote.
  if (context.workspace == nullptr || invocation.dormant) return match;
  const evidence::Assessment found =
      evidence::look_at_git(evidence::Look(context.inspector, match.invocation), evidence::look_at_remote_deletion);
  if (found.doubt != evidence::Doubt::none || found.held_by_git.empty()) return match;
  return worded(context, as_warning(match, ""), found, "");
}

std::optional<Match> refine_worktree_removal(const RuleContext& context, const Invocation& /*invocation*/,
                                             const Match& match) {
  return refine_by(evidence::look_at_worktree_removal, context, match, kDiscards, "delete");
}

}  // namespace argvet
