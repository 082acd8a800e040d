#include "base/paths.hpp"
#include "evidence/failures.hpp"
#include "evidence/git_history.hpp"
#include "evidence/git_work.hpp"
#include "rules/checks.hpp"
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

using Question = evidence::Assessment (*)(const evidence::Look&);

std::optional<Match> refine_by(Question question, const RuleContext& context, const Invocation& invocation,
                               Match match) {
  using Loss = evidence::Assessment::Loss;
  if (is_sealed_off(context, invocation) || is_experiment(context, invocation, match.invocation)) return std::nullopt;
  if (context.workspace == nullptr || invocation.dormant) return match;
  if (evidence::is_ruled_out(context.inspector, invocation)) return std::nullopt;
  const evidence::Assessment found = question(evidence::Look(context.inspector, match.invocation));
  if (found.loss == Loss::recoverable) return as_warning(match, found.detail);
  match.detail = found.detail;
  return keep_if(found.loss != Loss::nothing, match);
}

}  // namespace

std::optional<Match> refine_discard(const RuleContext& context, const Invocation& invocation, const Match& match) {
  return refine_by(evidence::look_at_discard, context, invocation, match);
}

std::optional<Match> refine_clean(const RuleContext& context, const Invocation& invocation, const Match& match) {
  return refine_by(evidence::look_at_clean, context, invocation, match);
}

std::optional<Match> refine_forced_rm(const RuleContext& context, const Invocation& invocation, const Match& match) {
  // The force is mostly habit, so only a loss that a look has named is worth an interruption.
  const std::optional<Match> refined = refine_discard(context, invocation, match);
  return refined && !refined->detail.empty() ? refined : std::nullopt;
}

std::optional<Match> refine_stash_drop(const RuleContext& context, const Invocation& invocation, const Match& match) {
  return refine_by(evidence::look_at_stash_drop, context, invocation, match);
}

std::optional<Match> refine_branch_deletion(const RuleContext& context, const Invocation& invocation,
                                            const Match& match) {
  return refine_by(evidence::look_at_branch_deletion, context, invocation, match);
}

std::optional<Match> refine_worktree_removal(const RuleContext& context, const Invocation& invocation,
                                             const Match& match) {
  return refine_by(evidence::look_at_worktree_removal, context, invocation, match);
}

}  // namespace argvet
