#include <algorithm>

#include "evidence/git/branches.hpp"
#include "paths/paths.hpp"
#include "rules/checks.hpp"

// What git's arguments mean, where a pattern cannot say it.
namespace argvet {
namespace {

/// Replaces each option with one of `names` by `replacement`, or drops it. Nothing unless all are written out plainly.
std::optional<Fix> replace_options(const RuleContext& context, const Invocation& invocation, std::string_view names,
                                   std::string_view replacement, std::string description) {
  Fix fix{std::move(description), {}};
  for (const Option& option : invocation.args.options) {
    if (!is_one_of(option.name, names)) continue;
    const Word& word = *option.word;
    if (!context.is_written(invocation, word.span, word.text)) return std::nullopt;
    if (!fix.edits.empty() && fix.edits.back().span.end > word.span.start) return std::nullopt;
    if (word.text.size() > 2 && word.text[1] != '-') {
      std::string cluster(word.text);
      cluster.erase(cluster.find(option.name[1]), 1);
      fix.edits.push_back({word.span, replacement.empty() ? cluster : concat({replacement, " ", cluster})});
    } else {
      const bool takes_space =
          replacement.empty() && word.span.start > 0 && context.request.command[word.span.start - 1] == ' ';
      fix.edits.push_back({{word.span.start - (takes_space ? 1 : 0), word.span.end}, std::string(replacement)});
    }
  }
  return fix.edits.empty() ? std::nullopt : std::optional(std::move(fix));
}

/// Whether git would take the only operand of `checkout` for a path, judging by its spelling.
bool looks_like_path(const Word& operand) {
  const std::string_view text = operand.text;
  if (text.starts_with('.') || text.starts_with('/') || text.starts_with(':') || text.ends_with('/') ||
      operand.has(Part::Kind::pattern) || (operand.known() && contains(text, '*'))) {
    return true;
  }
  // A branch may end as a file does: `dependabot/npm/chart.js`.
  if (is_one_of(*Split(text, '/'), "feat|feature|fix|bugfix|hotfix|chore|release|dependabot|renovate|origin|upstream"))
    return false;
  const std::string_view name = base_name(text);
  const std::string_view extension = name.substr(std::min(name.rfind('.'), name.size() - 1) + 1);
  return name.starts_with('.') || is_one_of(name, "Makefile|Dockerfile|LICENSE|README") ||
         (!extension.empty() && extension != "x" && std::all_of(extension.begin(), extension.end(), is_letter));
}

/// Whether a `git checkout` overwrites files, as against only switching branches.
bool overwrites_files(const RuleContext& context, int index) {
  const Arguments& args = context.trace.at(index).args;
  if (args.has("-f|--force|--pathspec-from-file")) return true;
  if (args.before_dashes) return args.operands.size() > *args.before_dashes;
  if (args.has("-b|-B|--orphan|--detach|-t|--track") || args.operands.size() < 2) return false;
  const Word& operand = args.operands[1];
  if (args.operands.size() > 2 || looks_like_path(operand)) return true;
  return operand.known() && evidence::Branches(context.inspector, index).is_only_a_file(operand.text);
}

}  // namespace

std::optional<Match> refine_forced_push(const RuleContext& context, const Invocation& invocation,
                                        const Match& candidate) {
  Match match = candidate;
  const std::span<const Word> operands = invocation.args.operands;
  const bool is_live = context.request.mode != Mode::file && invocation.args.operand_is(0, "push");
  if (is_live && context.wants(rule::kGitPushForceTrunk) && refine_push_to_trunk(context, invocation, match)) {
    // With a lease it would be stopped in turn.
    match.successor = context.registry.find(rule::kGitPushForceTrunk)->successor;
  } else if (std::none_of(operands.begin(), operands.end(),
                          [](const Word& operand) { return operand.text.starts_with('+'); })) {
    match.fix = replace_options(context, invocation, "-f|--force", "--force-with-lease", "Use --force-with-lease");
  }
  return match;
}

std::optional<Match> refine_push_to_trunk(const RuleContext& context, const Invocation& /*invocation*/,
                                          const Match& match) {
  evidence::Branches branches(context.inspector, match.invocation);
  const evidence::PushTarget target = branches.push_target();
  if (target.includes("main") || target.includes("master")) return match;
  const std::optional<std::string> trunk = target.branches.empty() ? std::nullopt : branches.default_of(target.remote);
  return keep_if(trunk && target.includes(*trunk), match);
}

std::optional<Match> refine_mirror_push(const RuleContext& context, const Invocation& invocation,
                                        const Match& candidate) {
  if (invocation.args.has("--mirror|--prune")) return candidate;
  Match match = candidate;
  match.detail = "git's configuration makes this remote a mirror.";
  return keep_if(evidence::Branches(context.inspector, match.invocation).pushes_as_mirror(), match);
}

std::optional<Match> refine_no_verify(const RuleContext& context, const Invocation& invocation,
                                      const Match& candidate) {
  Match match = candidate;
  const std::string_view names = invocation.args.operand_is(0, "commit") ? "-n|--no-verify" : "--no-verify";
  if (invocation.args.find("--verify") > invocation.args.find(names)) return std::nullopt;
  match.fix = replace_options(context, invocation, names, "", "Let the hooks run");
  return match;
}

std::optional<Match> refine_hooks_path(const RuleContext& context, const Invocation& invocation, const Match& match) {
  if (invocation.runs("export")) {
    const std::vector<const Invocation*>& all = context.trace.invocations;
    context.budget.spend(cost::skim(all.size()), invocation.span);
    return keep_if(std::any_of(all.begin() + match.invocation, all.end(),
                               [](const Invocation* later) {
                                 return later->runs("git") && later->args.operand_is(0, "commit|push|merge");
                               }),
                   match);
  }
  if (!invocation.args.operand_is(0, "config")) return match;
  // Pointing git at a project's own hooks is set-up; pointing it at nothing is not.
  const std::span<const Word> operands = invocation.args.operands_from(invocation.args.operand_is(1, "set") ? 2 : 1);
  return keep_if(operands.size() == 2 && equal_ignoring_case(operands[0].text, "core.hooksPath") &&
                     (operands[1].text.empty() || operands[1].is("/dev/null|NUL|/nonexistent|/var/empty") ||
                      operands[1].text.starts_with("/tmp")),
                 match);
}

std::optional<Match> refine_checkout(const RuleContext& context, const Invocation& invocation, const Match& match) {
  return overwrites_files(context, match.invocation) ? refine_discard(context, invocation, match) : std::nullopt;
}

}  // namespace argvet
