#include <algorithm>

#include "base/paths.hpp"
#include "rules/checks/checks.hpp"

// What git's arguments mean, where a pattern cannot say it.
namespace argvet {
namespace {

/// Replaces each option with one of `names` by `replacement`, or drops it. Nothing unless all are written out plainly.
std::optional<Fix> replace_options(const Scene& scene, const Invocation& invocation, std::string_view names,
                                   std::string_view replacement, std::string description) {
  Fix fix{std::move(description), {}};
  for (const Option& option : invocation.args.options) {
    if (!is_one_of(option.name, names)) continue;
    const Word& word = *option.word;
    if (!scene.is_written(invocation, word.span, word.text)) return std::nullopt;
    if (!fix.edits.empty() && fix.edits.back().span.end > word.span.start) return std::nullopt;
    if (word.text.size() > 2 && word.text[1] != '-') {
      std::string cluster(word.text);
      cluster.erase(cluster.find(option.name[1]), 1);
      fix.edits.push_back({word.span, replacement.empty() ? cluster : concat({replacement, " ", cluster})});
    } else {
      const bool takes_space =
          replacement.empty() && word.span.start > 0 && scene.request.command[word.span.start - 1] == ' ';
      fix.edits.push_back({{word.span.start - (takes_space ? 1 : 0), word.span.end}, std::string(replacement)});
    }
  }
  return fix.edits.empty() ? std::nullopt : std::optional(std::move(fix));
}

bool is_trunk(std::string_view ref) { return is_one_of(ref, "main|master|refs/heads/main|refs/heads/master"); }

/// Whether the workspace shows that the command runs with the trunk checked out.
bool is_on_trunk(Scene& scene, const Invocation& push) {
  if (scene.workspace == nullptr || push.machine != Machine::local || !push.directory.fixed() ||
      !push.args.globals.empty())
    return false;
  const std::vector<const Invocation*>& all = scene.trace.invocations;
  scene.budget.spend(all.size(), push.span);
  const auto switches = [](const Invocation* each) {
    return each->runs("git|gh") &&
           (each->args.operand_is(0, "checkout|switch") || each->args.operand_is(1, "checkout"));
  };
  const std::optional<std::string> tree = scene.workspace->working_tree_of(push.directory.text);
  if (!tree || std::any_of(all.begin(), all.end(), switches)) return false;
  const std::string head = scene.workspace->read_file(*tree + "/.git/HEAD", 256).value_or("");
  return head.starts_with("ref: ") && is_trunk(trim(std::string_view(head).substr(5)));
}

/// Whether the last branch that the line has switched to before the push is the trunk.
bool has_switched_to_trunk(Scene& scene, int push) {
  scene.budget.spend(static_cast<std::size_t>(push) / 8, scene.trace.at(push).span);
  while (--push >= 0) {
    const Invocation& earlier = scene.trace.at(push);
    const Arguments& args = earlier.args;
    if (!earlier.runs("git") || !args.operand_is(0, "checkout|switch") || args.before_dashes) continue;
    return args.operands.size() == 2 && is_trunk(args.operands[1].text) &&
           !args.has("-b|-B|-c|-C|--create|--force-create");
  }
  return false;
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

}  // namespace

bool refine_forced_push(Scene& scene, const Invocation& invocation, Match& match) {
  const std::span<const Word> operands = invocation.args.operands;
  if (std::none_of(operands.begin(), operands.end(),
                   [](const Word& operand) { return operand.text.starts_with('+'); })) {
    match.fix = replace_options(scene, invocation, "-f|--force", "--force-with-lease", "Use --force-with-lease");
  }
  return true;
}

bool refine_push_to_trunk(Scene& scene, const Invocation& invocation, Match& match) {
  const std::span<const Word> refspecs = invocation.args.operands_from(2);
  if (invocation.args.has("--all|--branches")) return true;
  bool pushes_head = refspecs.empty();
  for (const Word& refspec : refspecs) {
    const std::string_view destination = refspec.text.substr(refspec.text.find_last_of(":+") + 1);
    if (is_trunk(destination)) return true;
    pushes_head = pushes_head || destination == "HEAD";
  }
  return pushes_head && (has_switched_to_trunk(scene, match.invocation) || is_on_trunk(scene, invocation));
}

bool refine_no_verify(Scene& scene, const Invocation& invocation, Match& match) {
  const std::string_view names = invocation.args.operand_is(0, "commit") ? "-n|--no-verify" : "--no-verify";
  if (invocation.args.find("--verify") > invocation.args.find(names)) return false;
  match.fix = replace_options(scene, invocation, names, "", "Let the hooks run");
  return true;
}

bool refine_hooks_path(Scene& scene, const Invocation& invocation, Match& match) {
  if (invocation.runs("export")) {
    const std::vector<const Invocation*>& all = scene.trace.invocations;
    scene.budget.spend(all.size() / 8, invocation.span);
    return std::any_of(all.begin() + match.invocation, all.end(), [](const Invocation* later) {
      return later->runs("git") && later->args.operand_is(0, "commit|push|merge");
    });
  }
  if (!invocation.args.operand_is(0, "config")) return true;
  // Pointing git at a project's own hooks is set-up; pointing it at nothing is not.
  const std::span<const Word> operands = invocation.args.operands_from(invocation.args.operand_is(1, "set") ? 2 : 1);
  return operands.size() == 2 && equal_ignoring_case(operands[0].text, "core.hooksPath") &&
         (operands[1].text.empty() || operands[1].is("/dev/null|NUL|/nonexistent|/var/empty") ||
          operands[1].text.starts_with("/tmp"));
}

bool refine_checkout(Scene& scene, const Invocation& invocation, Match& /*match*/) {
  const Arguments& args = invocation.args;
  if (args.has("-f|--force|--pathspec-from-file")) return true;
  if (args.before_dashes) return args.operands.size() > *args.before_dashes;
  if (args.has("-b|-B|--orphan|--detach|-t|--track") || args.operands.size() < 2) return false;
  const Word& operand = args.operands[1];
  if (args.operands.size() > 2 || looks_like_path(operand)) return true;
  if (scene.workspace == nullptr || !operand.known() || !invocation.directory.fixed() ||
      invocation.machine != Machine::local)
    return false;
  return scene.workspace->entry_at(normal_path(invocation.directory.text, operand.text)) != Workspace::Entry::missing &&
         scene.workspace->entry_at(concat({scene.working_tree(), "/.git/refs/heads/", operand.text})) ==
             Workspace::Entry::missing;
}

}  // namespace argvet
