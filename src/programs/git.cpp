#include <array>

#include "programs/catalog.hpp"
#include "programs/describe.hpp"

namespace argvet {
namespace {

/// What `-c alias.NAME=…` makes of the subcommand.
std::optional<Word> alias_of(Call& call, const Word& subcommand) {
  std::optional<Word> alias;
  const std::string key = concat({"alias.", subcommand.text, "="});
  for (const Option& option : call.args.globals) {
    if (option.name == "-c" && option.value != nullptr &&
        equal_ignoring_case(option.value->known_prefix().substr(0, key.size()), key)) {
      alias = slice(call.arena, *option.value, key.size());
    }
  }
  return alias;
}

void launch_alias(Call& call, const Word& alias) {
  std::size_t at = 1;
  while (at < call.argv.size() && call.argv[at].parts.data() != call.args.operands.front().parts.data()) ++at;
  const std::span<const Word> rest = call.argv.subspan(at + 1);
  if (const std::optional<Word> script = after_prefix(call.arena, alias, "!")) {
    call.launches.add(
        {.label = "git alias",
         .argv = call.argv.subspan(at),
         .script =
             shell_code(rest.empty() ? *script : join(call.arena, std::array{*script, call.literal("\"$@\"")}, " "))});
    return;
  }
  const std::span<const Word> words = split_quoted(call.arena, alias);
  if (words.empty() || words.front().text == call.argv[at].text) return;
  call.launches.add({.label = "git alias",
                     .argv = followed_by(call.arena, followed_by(call.arena, call.argv.first(at), words), rest)});
}

/// The files that git writes because an argument names them. What it does to tracked files is for the rules on git.
void describe_git_output(Call& call) {
  const Arguments& args = call.args;
  const auto use = [&](Access access, Word path) {
    for (auto option = args.globals.rbegin(); option != args.globals.rend(); ++option) {
      if (option->name != "-C" || option->value == nullptr || !path.known() || path.text.starts_with('/')) continue;
      path = join(call.arena, std::array{*option->value, path}, "/");
    }
    call.files.add({access, path});
  };
  if (const Word* path = args.value(args.operand_is(0, "archive") ? "-o|--output" : "--output"))
    use(Access::write, *path);
  if (args.operand_is(0, "clone") && args.operands.size() > 2) use(Access::create, args.operands.back());
  if (args.operand_is(0, "worktree") && args.operand_is(1, "add") && args.operands.size() > 2)
    use(Access::create, args.operands[2]);
  if (args.operand_is(0, "rm|mv") && !args.has("--cached|-n|--dry-run")) {
    for (const Word& path : args.operands_from(1)) use(Access::edit, path);
  }
}

void describe_git(Call& call) {
  const Arguments& args = call.args;
  if (args.operands.empty()) return;
  describe_git_output(call);
  if (const auto alias = args.globals.empty() ? std::nullopt : alias_of(call, args.operands.front())) {
    launch_alias(call, *alias);
  } else if (args.operand_is(0, "submodule") && args.operand_is(1, "foreach")) {
    // Where each submodule lies is not known.
    call.launches.add({.label = "git submodule foreach",
                       .script = shell_code(join(call.arena, args.operands_from(2), " ")),
                       .directory = call.arena.keep(call.unknown_output())});
  } else if (args.operand_is(0, "bisect") && args.operand_is(1, "run") && args.operands.size() > 2) {
    call.launches.add({.label = "git bisect run", .argv = args.operands_from(2)});
  } else if (args.operand_is(0, "rebase")) {
    for (const Option& option : args.options) {
      if (option.value == nullptr || !is_one_of(option.name, "-x|--exec")) continue;
      call.launches.add({.label = "git rebase --exec", .script = shell_code(*option.value)});
    }
  }
}

// A subcommand that rules look at lists all its long options, so that a prefix is completed only if git would.
constexpr Subcommand kGitCommands[] = {
    {"commit",
     {.valued = "-m|--message|-F|--file|-C|--reuse-message|-c|--reedit-message|-t|--template|--author|--date|--fixup|"
                "--squash|--trailer|--cleanup|--pathspec-from-file",
      .attached = "-S|--gpg-sign|-u|--untracked-files",
      .abbreviated =
          "--all|--allow-empty|--allow-empty-message|--amend|--branch|--dry-run|--edit|--include|--interactive|"
          "--long|--no-edit|--no-gpg-sign|--no-post-rewrite|--no-status|--no-verbose|--no-verify|--null|--only|"
          "--patch|--porcelain|--quiet|--reset-author|--short|--signoff|--status|--verbose|--verify"}},
    {"push",
     {.valued = "-o|--push-option|--repo|--receive-pack|--exec|--recurse-submodules",
      .attached = "--force-with-lease|--signed",
      .abbreviated = "--all|--atomic|--branches|--delete|--dry-run|--follow-tags|--force|--force-if-includes|--mirror|"
                     "--no-force|--no-verbose|--no-verify|--porcelain|--progress|--prune|--quiet|--set-upstream|--tags|"
                     "--thin|--verbose|--verify"}},
    {"checkout",
     {.valued = "-b|-B|--orphan|--conflict|--pathspec-from-file",
      .abbreviated = "--detach|--force|--guess|--merge|--ours|--overlay|--patch|--progress|--quiet|--theirs|--track"}},
    {"switch",
     {.valued = "-c|--create|-C|--force-create|--orphan|--conflict",
      .abbreviated = "--detach|--discard-changes|--force|--guess|--merge|--progress|--quiet|--track"}},
    {"restore",
     {.valued = "-s|--source|--conflict|--pathspec-from-file",
      .abbreviated = "--merge|--ours|--overlay|--patch|--progress|--quiet|--staged|--theirs|--worktree"}},
    {"reset",
     {.valued = "--pathspec-from-file",
      .abbreviated = "--hard|--help|--intent-to-add|--keep|--merge|--mixed|--patch|--quiet|--soft"}},
    {"clean", {.valued = "-e|--exclude", .abbreviated = "--dry-run|--force|--interactive|--quiet"}},
    {"stash", {"-m|--message|--pathspec-from-file"}},
    {"branch",
     {.valued = "-u|--set-upstream-to|--format|--sort|--points-at",
      .abbreviated = "--all|--contains|--copy|--delete|--force|--list|--merged|--move|--quiet|--remotes|--verbose"}},
    {"worktree", {.valued = "-b|-B|--reason|--expire", .abbreviated = "--detach|--dry-run|--force|--verbose"}},
    {"merge|pull|cherry-pick|revert|am",
     {.valued = "-m|--message|-F|--file|-s|--strategy|-X|--strategy-option",
      .attached = "-S",
      .abbreviated = "--no-commit|--no-edit|--no-ff|--no-verify|--no-verify-signatures|--verbose|--verify"}},
    {"rebase",
     {.valued = "-x|--exec|--onto|-s|--strategy|-X|--strategy-option",
      .attached = "-S",
      .abbreviated = "--no-ff|--no-verbose|--no-verify|--verbose|--verify"}},
    {"reflog", {.valued = "--expire|--expire-unreachable", .abbreviated = "--all|--dry-run|--rewrite|--verbose"}},
    {"gc", {.attached = "--prune", .abbreviated = "--aggressive|--auto|--force|--quiet"}},
    {"config",
     {.valued = "-f|--file|--blob|--type|--default|--comment|--value",
      .abbreviated = "--add|--edit|--get|--get-all|--get-regexp|--global|--list|--local|--remove-section|"
                     "--rename-section|--replace-all|--system|--unset|--unset-all|--worktree"}},
    {"clone",
     {"-b|--branch|-c|--config|-j|--jobs|-o|--origin|-u|--upload-pack|--depth|--filter|--reference|--template"}},
    {"archive", {"-o|--output|--format|--prefix|--remote|--exec"}},
    {"diff|log|show", {"--output"}},
    {"tag|notes|update-ref", {"-m|--message|-F|--file|-u"}},
    {"submodule foreach", {.options_end_at = 1}},
    {"bisect run", {.options_end_at = 1}},
};

constexpr Program kGit[] = {
    {"git|hub",
     {.valued = "-C|-c|--git-dir|--work-tree|--namespace|--config-env|--attr-source|--super-prefix", .separate = true},
     describe_git,
     kGitCommands},
};

}  // namespace

ProgramTable git_programs() { return table_of<kGit>(); }

}  // namespace argvet
