#include "evidence/side_effects.hpp"

#include <algorithm>

namespace argvet::evidence {
namespace {

bool names_other_commit(const Arguments& args) { return args.operands.size() > 1 && !args.operand_is(1, "HEAD|@|."); }

bool has_operand_like(const Arguments& args, std::string_view pattern_part) {
  return std::ranges::any_of(args.operands, [&](const Word& word) { return contains(word.text, pattern_part); });
}

SideEffects stash_side_effects(const Arguments& args) {
  if (args.operand_is(1, "list|show")) return {};
  if (args.operand_is(1, "drop|clear")) return {.changes_stash = true};
  if (args.operands.size() > 1 && !args.operand_is(1, "push|save") && args.before_dashes != 1U) return kAnySideEffects;
  return {.tidies = true,
          .changes_stash = true,
          .saves_changes = true,
          .saves_untracked = args.has("-u|--include-untracked|-a|--all")};
}

/// For the commands that leave files alone.
std::optional<SideEffects> reference_side_effects(const Arguments& args) {
  const auto is = [&](std::string_view names) { return args.operand_is(0, names); };
  if (is("fetch|push")) {
    const bool maps = has_operand_like(args, ":");
    return SideEffects{
        .changes_branches = maps && is("fetch"),
        .fetches = true,
        .forgets_remotes = maps || args.has("-p|--prune|-d|--delete|--mirror|-f|--force|--force-with-lease")};
  }
  if (is("remote"))
    return SideEffects{.forgets_remotes = args.operands.size() > 1 && !args.operand_is(1, "show|get-url")};
  // The look at a branch deletion allows for earlier ones by name.
  if (is("branch") && args.has("-d|-D|--delete")) return SideEffects{.forgets_remotes = args.has("-r|--remotes")};
  if (is("branch|tag")) return SideEffects{.changes_branches = args.has("-f|--force|-m|-M|--move|-C|-d|--delete")};
  if (is("commit")) return SideEffects{.changes_branches = true, .saves_changes = true};
  if (is("reflog") && !args.operand_is(1, "expire|delete")) return SideEffects{};
  if (is("config") && args.operands.size() <= 2 && !args.has("--unset|--unset-all|--remove-section"))
    return SideEffects{};
  if (is("worktree") && args.operand_is(1, "list|prune")) return SideEffects{};
  return std::nullopt;
}

SideEffects git_side_effects(const Arguments& args) {
  const auto is = [&](std::string_view names) { return args.operand_is(0, names); };
  if (args.operands.empty()) return {};
  if (const std::optional<SideEffects> side_effects = reference_side_effects(args)) return *side_effects;
  if (is("stash")) return stash_side_effects(args);
  if (is("add|mv")) return {.changes_files = true, .saves_changes = is("mv"), .saves_untracked = true};
  if (is("rm|apply") || (is("restore") && args.has("-S|--staged"))) return {.changes_files = true};
  if (is("clean") || (is("worktree") && args.operand_is(1, "remove"))) return {.tidies = !args.has("-n|--dry-run")};
  if (is("restore")) return {.tidies = true, .moves_head = args.has("-s|--source")};
  if (is("checkout|switch") && !args.has("--orphan")) {
    return {.tidies = true,
            .moves_head = names_other_commit(args) && args.before_dashes != 1U,
            .changes_branches = args.has("-B|-C|--force-create")};
  }
  if (is("reset")) {
    const bool moves = names_other_commit(args);
    return {.changes_files = !args.has("--hard"), .tidies = true, .moves_head = moves, .changes_branches = moves};
  }
  if (is("pull|merge")) {
    return {.tidies = true, .moves_head = true, .fetches = true, .forgets_remotes = args.has("-p|--prune")};
  }
  return kAnySideEffects;
}

/// Whether later git commands may find another repository, index or configuration than a look does.
bool redirects_git(const Invocation& invocation) {
  return invocation.has(Trait::declares_variables) && std::ranges::any_of(invocation.argv, [](const Word& word) {
           return word.text.starts_with("GIT_") && !word.text.starts_with("GIT_PAGER");
         });
}

}  // namespace

SideEffects& SideEffects::operator|=(const SideEffects& other) {
  for (const auto field : {&SideEffects::changes_files, &SideEffects::tidies, &SideEffects::moves_head,
                           &SideEffects::changes_branches, &SideEffects::fetches, &SideEffects::forgets_remotes,
                           &SideEffects::changes_stash, &SideEffects::saves_changes, &SideEffects::saves_untracked}) {
    this->*field = this->*field || other.*field;
  }
  return *this;
}

SideEffects side_effects_of(const Invocation& invocation, bool followed) {
  if (invocation.argv.empty() || invocation.calls_function || invocation.machine != Machine::local) return {};
  if (redirects_git(invocation)) return kAnySideEffects;
  if (invocation.side_effects != argvet::SideEffects::any) return {};
  if (invocation.runs("git")) return followed ? SideEffects{} : git_side_effects(invocation.args);
  return kAnySideEffects;
}

}  // namespace argvet::evidence
