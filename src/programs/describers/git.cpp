#include "programs/describers/git.hpp"

#include <algorithm>
#include <array>

#include "paths/glob.hpp"
#include "programs/describe.hpp"

namespace argvet {
namespace {

constexpr std::string_view kGitCommands =
    "status|diff|log|add|commit|push|show|branch|checkout|fetch|pull|stash|rev-parse|am|annotate|apply|archive|bisect|"
    "blame|bugreport|bundle|cat-file|check-attr|check-ignore|check-mailmap|check-ref-format|checkout-index|cherry|"
    "cherry-pick|clean|clone|column|commit-graph|commit-tree|config|count-objects|credential|describe|diff-files|"
    "diff-index|diff-tree|difftool|fast-export|fast-import|filter-branch|for-each-ref|format-patch|fsck|gc|grep|"
    "hash-object|help|init|interpret-trailers|ls-files|ls-remote|ls-tree|maintenance|merge|merge-base|merge-file|"
    "merge-tree|mergetool|mktag|mktree|mv|name-rev|notes|pack-refs|patch-id|prune|range-diff|read-tree|rebase|reflog|"
    "refs|remote|repack|replace|rerere|reset|restore|rev-list|revert|rm|shortlog|show-branch|show-ref|sparse-checkout|"
    "stage|"
    "submodule|switch|symbolic-ref|tag|update-index|update-ref|var|verify-commit|verify-pack|verify-tag|version|"
    "whatchanged|worktree|write-tree";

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
    for (const Word& path : args.operands_from(1)) {
      const bool is_replaced = args.operand_is(0, "mv") && args.has("-f|--force") && &path == &args.operands.back();
      use(is_replaced ? Access::write : Access::edit, path);
    }
  }
}

/// Whether an option before the subcommand may name a program for git to run.
bool may_start_program(const Option& global) {
  if (global.name != "-c") return is_one_of(global.name, "--exec-path|--config-env");
  return global.value == nullptr || !global.value->known() ||
         !matches_one_of(global.value->text, "color.*|user.*|advice.*|core.quote[pP]ath=*|core.pager=|core.pager=cat");
}

/// A `git grep` that reads ignored files is a `grep -r`, whose exclusions are written as pathspecs.
void launch_plain_grep(Call& call) {
  List<Word> argv(call.arena);
  argv.add(call.literal("grep"));
  argv.add(call.literal("-r"));
  const auto subcommand = std::ranges::find_if(call.argv, [](const Word& word) { return word.is("grep"); });
  for (const Word& word : std::span(subcommand + 1, call.argv.end())) {
    if (word.known() && matches_one_of(word.text, ":!*|:^*|:(exclude)*")) {
      const std::string_view glob = word.text.substr(word.text.find_first_of("!^)") + 1);
      for (const char* option : {"--exclude=", "--exclude-dir="})
        argv.add(call.literal(call.arena.join({option, glob})));
    } else if (!word.is("--|--no-index|--untracked|--no-exclude-standard")) {
      argv.add(word);
    }
  }
  Launch launch{.label = "git grep", .argv = argv.items()};
  for (const Option& option : call.args.globals) {
    if (option.name == "-C") launch.directory = option.value;
  }
  call.launches.add(launch);
}

}  // namespace

bool is_gits_own(std::string_view subcommand) { return is_one_of(subcommand, kGitCommands); }

std::optional<Word> git_alias_in_options(const Call& call) {
  std::optional<Word> alias;
  const std::string key = concat({"alias.", call.args.operands.front().text, "="});
  for (const Option& option : call.args.globals) {
    if (option.name == "-c" && option.value != nullptr &&
        equal_ignoring_case(option.value->known_prefix().substr(0, key.size()), key)) {
      alias = slice(call.arena, *option.value, key.size());
    }
  }
  return alias;
}

void launch_git_alias(Call& call, const Word& alias, const Word* top) {
  std::size_t at = 1;
  while (at < call.argv.size() && call.argv[at].parts.data() != call.args.operands.front().parts.data()) ++at;
  const std::span<const Word> rest = call.argv.subspan(at + 1);
  const std::string_view label = "git alias";
  if (const std::optional<Word> script = after_prefix(call.arena, alias, "!")) {
    const Word text = rest.empty() ? *script : join(call.arena, std::array{*script, call.literal("\"$@\"")}, " ");
    call.launches.add({.label = label, .argv = call.argv.subspan(at), .script = shell_code(text), .directory = top});
  } else if (const std::span<const Word> words = split_quoted(call.arena, alias); !words.empty()) {
    call.launches.add(
        {.label = label, .argv = followed_by(call.arena, followed_by(call.arena, call.argv.first(at), words), rest)});
  }
}

void describe_git(Call& call) {
  const Arguments& args = call.args;
  if (args.operands.empty()) return;
  if (std::ranges::any_of(args.globals, may_start_program)) call.may_also_change(SideEffects::unproven);
  describe_git_output(call);
  if (args.operand_is(0, "grep") && args.has("--no-index|--no-exclude-standard") &&
      !args.has("--exclude-standard|--name-only"))
    launch_plain_grep(call);
  if (args.operand_is(0, "submodule") && args.operand_is(1, "foreach")) {
    // Where each submodule lies is not known.
    call.launches.add({.label = "git submodule foreach",
                       .script = shell_code(join(call.arena, args.operands_from(2), " ")),
                       .directory = call.arena.keep(call.unknown_output())});
  }
}

/// `git-reset` is `git reset`.
void describe_dashed_git(Call& call) {
  if (!names_installed_program(call.argv.front())) return;
  const std::array git{call.literal("git"), call.literal(call.name.substr(call.name.find('-') + 1))};
  call.launches.add({.argv = followed_by(call.arena, git, call.argv.subspan(1))});
}

}  // namespace argvet
