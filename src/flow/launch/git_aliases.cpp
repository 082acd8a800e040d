#include "flow/walk/walker.hpp"
#include "git/repository.hpp"
#include "programs/describers/git.hpp"

// What a subcommand that is not git's own stands for.
namespace argvet::flow {
namespace {

/// As in `GIT_CONFIG_COUNT=1 GIT_CONFIG_KEY_0=alias.x GIT_CONFIG_VALUE_0=…`.
std::optional<Word> alias_in_environment(const Invocation& git, std::string_view key) {
  std::optional<Word> alias;
  for (int number = 0; const Word* name = git.variable("GIT_CONFIG_KEY_" + std::to_string(number)); ++number) {
    const Word* value = git.variable("GIT_CONFIG_VALUE_" + std::to_string(number));
    if (value != nullptr && equal_ignoring_case(name->text, key)) alias = *value;
  }
  return alias;
}

std::optional<Word> alias_set_earlier(const Walker& walker, const Invocation& git, std::string_view key) {
  const std::vector<const Invocation*>& all = walker.trace.invocations;
  walker.budget.spend(cost::search(all.size()), git.span);
  for (auto each = all.rbegin(); each != all.rend(); ++each) {
    const Arguments& args = (*each)->args;
    if (!(*each)->runs("git") || !args.operand_is(0, "config") || (*each)->machine != git.machine) continue;
    const std::span<const Word> setting = args.operands_from(args.operand_is(1, "set") ? 2 : 1);
    if (setting.size() == 2 && equal_ignoring_case(setting.front().text, key)) return setting.back();
  }
  return std::nullopt;
}

std::optional<Word> stored_alias(Walker& walker, const Invocation& git, const Path& directory, std::string_view key) {
  walker.budget.spend(cost::kFileRead, git.span);
  const std::shared_ptr<git::Repository> repository = walker.workspace->repository(directory.text);
  if (!repository) return std::nullopt;
  const git::Names values = git::attempt([&] { return repository->settings(key); }).value_or(git::Names());
  if (values.empty()) return std::nullopt;
  return literal_word(walker.arena, walker.arena.keep_text(values.back()), git.args.operands.front().span);
}

/// git refuses aliases that lead back to themselves.
bool is_alias_loop(const Walker& walker, const Invocation& git) {
  for (int outer = git.launcher; outer >= 0; outer = walker.trace.at(outer).launcher) {
    const Invocation& launcher = walker.trace.at(outer);
    if (launcher.runs("git") && launcher.args.operand_is(0, git.args.operands.front().text)) return true;
  }
  return false;
}

}  // namespace

void follow_git_alias(Walker& walker, const Invocation& git, Call& call) {
  if (git.args.operands.empty() || git.args.has("--help")) return;
  const Word& name = git.args.operands.front();
  if (!name.known() || is_gits_own(name.text) || is_alias_loop(walker, git)) return;

  const Path directory = git.directory_after("-C", walker.arena, walker.request.environment);
  const bool can_look = walker.workspace != nullptr && git.machine == Machine::local;
  const std::string key = concat({"alias.", name.text});
  std::optional<Word> alias = git_alias_in_options(call);
  if (!alias) alias = alias_in_environment(git, key);
  if (!alias) alias = alias_set_earlier(walker, git, key);
  // Most aliases are the user's own, and so hold in any directory.
  if (!alias && can_look)
    alias = stored_alias(walker, git, directory.fixed() ? directory : fixed_path(walker.request.environment.cwd), key);
  if (!alias) return;

  const std::optional<std::string> top =
      can_look && directory.fixed() ? walker.workspace->working_tree_of(directory.text) : std::nullopt;
  const Word* place = git.args.global_options().value("-C");
  launch_git_alias(call, *alias, top ? walker.arena.keep(call.literal(walker.arena.keep_text(*top))) : place);
  // A program `git-NAME` on the path would come first.
  call.side_effects = SideEffects::unproven;
}

}  // namespace argvet::flow
