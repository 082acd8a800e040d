#include "evidence/line/unlisted_changes.hpp"

#include <algorithm>

#include "paths/glob.hpp"

namespace argvet::evidence {
namespace {

/// A program without a description may change any file. It is not expected to rework branches or stashes.
constexpr UnlistedChanges kUndescribedProgram = {.changes_files = true, .removes_files = true};

bool names_other_commit(const Arguments& args) { return args.operands.size() > 1 && !args.operand_is(1, "HEAD|@|."); }

bool has_operand_like(const Arguments& args, std::string_view pattern_part) {
  return std::ranges::any_of(args.operands, [&](const Word& word) { return contains(word.text, pattern_part); });
}

UnlistedChanges stash_changes(const Arguments& args) {
  if (args.operand_is(1, "drop|clear|store")) return {.changes_stash = true};
  if (pushes_stash(args)) return {.removes_files = true, .changes_stash = true};
  // An applied stash is still there.
  return args.operand_is(1, "apply") ? kUndescribedProgram : kAnyChanges;
}

/// For the commands that leave files alone.
std::optional<UnlistedChanges> reference_changes(const Arguments& args) {
  const auto is = [&](std::string_view names) { return args.operand_is(0, names); };
  if (is("fetch|push")) {
    const bool maps = has_operand_like(args, ":");
    return UnlistedChanges{
        .changes_branches = maps && is("fetch"),
        .fetches = true,
        .forgets_remotes = maps || args.has("-p|--prune|-d|--delete|--mirror|-f|--force|--force-with-lease")};
  }
  if (is("remote"))
    return UnlistedChanges{.forgets_remotes = args.operands.size() > 1 && !args.operand_is(1, "show|get-url")};
  // The look at a branch deletion allows for earlier ones by name.
  if (is("branch") && args.has("-d|-D|--delete")) return UnlistedChanges{.forgets_remotes = args.has("-r|--remotes")};
  if (is("branch|tag")) return UnlistedChanges{.changes_branches = args.has("-f|--force|-m|-M|--move|-C|-d|--delete")};
  if (is("commit")) return UnlistedChanges{.changes_branches = true};
  if (is("reflog") && !args.operand_is(1, "expire|delete")) return UnlistedChanges{};
  if (is("config") && args.operands.size() <= 2 && !args.has("--unset|--unset-all|--remove-section"))
    return UnlistedChanges{};
  if (is("worktree") && args.operand_is(1, "list|prune")) return UnlistedChanges{};
  return std::nullopt;
}

UnlistedChanges git_changes(const Arguments& args) {
  const auto is = [&](std::string_view names) { return args.operand_is(0, names); };
  if (args.operands.empty()) return {};
  if (const std::optional<UnlistedChanges> side_effects = reference_changes(args)) return *side_effects;
  if (is("stash")) return stash_changes(args);
  if (is("add|diff|log|show|archive")) return {};
  if (is("mv") || (is("rm") && args.has("--cached"))) return {.changes_files = true, .hides_work = true};
  if (is("rm|apply") || (is("restore") && args.has("-S|--staged"))) return {.changes_files = true};
  if (is("clean") || (is("worktree") && args.operand_is(1, "remove")))
    return {.removes_files = !args.has("-n|--dry-run")};
  if (is("restore")) return {.removes_files = true, .moves_head = args.has("-s|--source")};
  if (is("checkout|switch") && !args.has("--orphan")) {
    return {.removes_files = true,
            .moves_head = names_other_commit(args) && args.before_dashes != 1U,
            .changes_branches = args.has("-B|-C|--force-create")};
  }
  if (is("reset")) {
    const bool moves = names_other_commit(args);
    // Unstaged, a new file is at the mercy of `git clean`.
    const bool keeps_files = !args.has("--hard");
    return {.changes_files = keeps_files,
            .removes_files = true,
            .moves_head = moves,
            .changes_branches = moves,
            .hides_work = keeps_files};
  }
  if (is("clone|init|submodule|lfs|gc") || (is("worktree") && args.operand_is(1, "add"))) {
    return {.changes_files = true, .changes_branches = args.has("-B")};
  }
  if (is("rebase|cherry-pick|revert|am")) return {.removes_files = true, .moves_head = true, .changes_branches = true};
  if (is("pull|merge")) {
    return {.removes_files = true, .moves_head = true, .fetches = true, .forgets_remotes = args.has("-p|--prune")};
  }
  return kAnyChanges;
}

}  // namespace

UnlistedChanges& UnlistedChanges::operator|=(const UnlistedChanges& other) {
  for (const auto field :
       {&UnlistedChanges::changes_files, &UnlistedChanges::removes_files, &UnlistedChanges::moves_head,
        &UnlistedChanges::changes_branches, &UnlistedChanges::fetches, &UnlistedChanges::forgets_remotes,
        &UnlistedChanges::changes_stash, &UnlistedChanges::hides_work}) {
    this->*field = this->*field || other.*field;
  }
  return *this;
}

UnlistedChanges unlisted_changes_of(const Invocation& invocation, bool followed) {
  if (invocation.argv.empty() || invocation.calls_function || invocation.machine != Machine::local) return {};
  if (redirects_git(invocation)) return kAnyChanges;
  if (invocation.side_effects != SideEffects::any) return {};
  if (invocation.runs("git")) return followed ? UnlistedChanges{} : git_changes(invocation.args);
  // A script that is run by its path has no description.
  return followed && invocation.program == nullptr ? UnlistedChanges{} : kUndescribedProgram;
}

bool redirects_git(const Invocation& invocation) {
  return invocation.has(Trait::declares_variables) && std::ranges::any_of(invocation.argv, [](const Word& word) {
           return steers_git_variable(word.text.substr(0, word.text.find('=')));
         });
}

bool steers_git_variable(std::string_view name) {
  return matches_one_of(name, "GIT_*|HOME") &&
         !matches_one_of(
             name,
             "GIT_PAGER|GIT_EDITOR|GIT_AUTHOR_*|GIT_COMMITTER_*|GIT_TERMINAL_PROMPT|GIT_SSH*|GIT_SSL_*|GIT_ASKPASS|"
             "GIT_HTTP_*|GIT_TRACE*|GIT_CURL_VERBOSE|GIT_LFS_SKIP_PUSH");
}

bool pushes_stash(const Arguments& args) {
  return args.operand_is(0, "stash") &&
         (args.operands.size() == 1 || args.operand_is(1, "push|save") || args.before_dashes == 1U);
}

}  // namespace argvet::evidence
