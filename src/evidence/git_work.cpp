#include "evidence/git_work.hpp"

#include <algorithm>

#include "base/glob.hpp"
#include "base/paths.hpp"
#include "evidence/git_repository.hpp"
#include "evidence/survey.hpp"
#include "evidence/targets.hpp"

namespace argvet::evidence {
namespace {

using Entry = Workspace::Entry;
using Loss = Assessment::Loss;

/// The files that a command overwrites, and what with.
struct Overwrite {
  /// Null for the index or HEAD.
  const Word* source = nullptr;
  /// Empty for the whole tree.
  Pathspecs pathspecs;
  /// Whether `pathspecs` is exact. If not, it takes in more than the command may.
  bool exact = true;
  bool drops_staged = true;
};

/// Nothing if a word is not known.
std::optional<Pathspecs> pathspecs_of(const Look& look, std::span<const Word> words) {
  if (look.invocation.args.has("--pathspec-from-file")) return std::nullopt;
  Pathspecs pathspecs;
  for (const Word& word : words) {
    if (word.has(Part::Kind::unknown)) return std::nullopt;
    // The shell has the first go at a pattern, and git gets it only if nothing matches.
    std::optional<std::vector<std::string>> matches;
    if (!word.known() && look.invocation.args.globals.empty()) {
      matches = entries_named(
          look, resolve(look.inspector.arena, word, look.invocation.directory, look.inspector.request.environment));
    }
    if (!matches || matches->empty() || matches->size() > 64) {
      pathspecs.emplace_back(word.text);
      continue;
    }
    for (const std::string& path : *matches) pathspecs.push_back(":(literal)" + path);
  }
  return pathspecs;
}

/// How many operands of `git checkout` stand before its paths: the subcommand, and perhaps a commit.
std::optional<std::size_t> checkout_paths_start(const Arguments& args, const Repository& repository) {
  if (args.before_dashes) return args.before_dashes;
  if (args.operands.size() < 2 || args.operand_is(1, ".")) return 1;
  if (args.operand_is(1, "-") || args.has("-b|-B|-t|--track")) return 2;
  if (!args.operands[1].known()) return args.operands[1].has(Part::Kind::unknown) ? 2 : 1;
  const std::optional<std::string> hash = repository.hash_of(args.operands[1].text);
  if (!hash) return std::nullopt;
  if (!hash->empty()) return 2;
  // A name that is neither a commit nor a file may be a remote's branch.
  const std::optional<Index> named = repository.index({std::string(args.operands[1].text)});
  return named ? std::optional<std::size_t>(named->files.empty() ? 2 : 1) : std::nullopt;
}

std::optional<Overwrite> overwrite_of(const Look& look, const Repository& repository) {
  const Arguments& args = look.invocation.args;
  Overwrite overwrite;
  std::optional<std::size_t> paths_start = args.operands.size();
  if (args.operand_is(0, "restore")) {
    overwrite = {.source = args.value("-s|--source"), .drops_staged = args.has("-S|--staged")};
    paths_start = 1;
  } else if (args.operand_is(0, "rm")) {
    paths_start = 1;
  } else {
    if (args.operand_is(0, "checkout")) paths_start = checkout_paths_start(args, repository);
    if (!paths_start) return std::nullopt;
    if (*paths_start > 1) overwrite.source = &args.operands[1];
    overwrite.drops_staged = *paths_start > 1 || args.operands.size() == 1;
  }
  const std::optional<Pathspecs> pathspecs = pathspecs_of(look, args.operands_from(*paths_start));
  overwrite.pathspecs = pathspecs.value_or(Pathspecs{});
  overwrite.exact = pathspecs.has_value();
  if (overwrite.source != nullptr && overwrite.source->is("HEAD|@")) overwrite.source = nullptr;
  return overwrite;
}

/// A deletion loses nothing, and a submodule's folder is left as it is.
bool loses(const Look& look, const Change& change, const Overwrite& overwrite) {
  const Entry entry = look.workspace.own_entry_at(change.path);
  if (change.unstaged == 'D' || change.staged == 'D') {
    if (entry != Entry::missing) return overwrite.drops_staged || change.unstaged != ' ';
    return overwrite.drops_staged && !contains(" D", change.staged);
  }
  return entry != Entry::directory && (change.unstaged != ' ' || overwrite.drops_staged);
}

/// Whether there may be changes in the overwritten files that `git status` does not show now.
bool may_hide_changes(const Look& look, const Repository& repository, const Index& index) {
  const auto exists = [&](std::string_view name) {
    return !look.inspector.may_spend(4) ||
           look.workspace.own_entry_at(normal_path(repository.top(), name)) != Entry::missing;
  };
  const auto is_overwritten = [&](std::string_view place) {
    if (is_within(place, repository.top())) return index.holds(repository.relative(place));
    return is_within(repository.top(), place);
  };
  if (std::ranges::any_of(index.unwatched, exists)) return true;
  if (std::ranges::any_of(look.earlier.written_places(), is_overwritten)) return true;
  if (index.submodules.empty()) return false;
  if (look.invocation.args.has("--recurse-submodules")) return true;
  const auto recurses = repository.settings("submodule.recurse");
  return !recurses || (!recurses->empty() && !is_one_of(lower_case(recurses->back()), "false|no|off|0"));
}

/// What the files of another commit do to those that git does not track, and to the branch.
Assessment look_at_source(const Look& look, const Repository& repository, const Overwrite& overwrite) {
  Assessment unsure{Loss::recoverable, "No uncommitted changes are at stake."};
  if (!overwrite.source->known()) return unsure;
  const auto hash = repository.hash_of(overwrite.source->is("-") ? "@{-1}" : overwrite.source->text);
  if (!hash) return {};
  if (hash->empty()) return unsure;
  const auto added = repository.differences("HEAD", *hash, "--diff-filter=A", overwrite.pathspecs);
  if (!added || !look.inspector.may_spend(added->size() * 2)) return {};
  std::vector<std::string> in_the_way;
  for (const std::string& name : *added) {
    std::string path = normal_path(repository.top(), name);
    if (look.workspace.own_entry_at(path) != Entry::missing) in_the_way.push_back(std::move(path));
  }
  if (!in_the_way.empty()) {
    if (look.earlier.side_effects().moves_head || !overwrite.exact) return {};
    return {Loss::real, concat({"It would overwrite ", look.listed(in_the_way), ", of which git has no copy."})};
  }
  if (!look.invocation.args.operand_is(0, "reset")) return {Loss::nothing};

  const SideEffects& before = look.earlier.side_effects();
  if (before.fetches || before.moves_head || before.changes_branches) return unsure;
  const std::optional<std::size_t> dropped = repository.count_commits({"HEAD", "--not", *hash});
  if (!dropped) return {};
  if (*dropped == 0) return {Loss::nothing};
  return {Loss::recoverable, concat({"It takes ", commits_counted(*dropped), " off the branch; `git reflog` finds ",
                                     *dropped == 1 ? "it." : "them."})};
}

/// Whether an `-e` option of `git clean` certainly keeps the path.
bool is_excluded(const Arguments& args, std::string_view path) {
  return std::ranges::any_of(args.options, [&](const Option& option) {
    if (!is_one_of(option.name, "-e|--exclude") || option.value == nullptr || !option.value->known()) return false;
    std::string_view pattern = option.value->text;
    if (pattern.ends_with('/')) pattern.remove_suffix(1);
    if (!contains(pattern, '/')) return glob_matches(pattern, base_name(path));
    return pattern.substr(pattern.starts_with('/') ? 1 : 0) == path;
  });
}

/// The working tree that `name` means to `git worktree`: a path, or the end of one. Empty if there is none.
std::optional<std::string> worktree_named(const Look& look, const Repository& repository, std::string_view name) {
  const std::optional<std::string> list = repository.ask({"worktree"});
  if (!list) return std::nullopt;
  const std::string by_path =
      look.workspace.real_path(name.starts_with('/') ? std::string(name) : concat({repository.directory(), "/", name}));
  std::vector<std::string_view> by_end;
  bool is_listed = false;
  for (std::string_view line : Split(*list, '\n')) {
    if (!line.starts_with("worktree ")) continue;
    line.remove_prefix(line.find(' ') + 1);
    if (line.ends_with(concat({"/", name}))) by_end.push_back(line);
    is_listed = is_listed || look.workspace.real_path(line) == by_path;
  }
  if (by_end.size() == 1) return look.workspace.real_path(by_end.front());
  return is_listed ? by_path : "";
}

}  // namespace

Assessment look_at_discard(const Look& look) {
  const SideEffects& before = look.earlier.side_effects();
  const std::optional<Repository> repository = Repository::of_command(look);
  const std::optional<Overwrite> overwrite = repository ? overwrite_of(look, *repository) : std::nullopt;
  if (!repository || !overwrite) return {};
  const auto changes = repository->changes(overwrite->pathspecs, Repository::Listing::tracked);
  if (!changes) return {};

  std::vector<std::string> lost;
  for (const Change& change : *changes) {
    if (loses(look, change, *overwrite)) lost.push_back(change.path);
  }
  if (!lost.empty()) {
    if (!overwrite->exact || before.saves_changes) return {};
    return {Loss::real, concat({"It would discard uncommitted changes in ", look.listed(lost), "."})};
  }
  if (before.changes_files) return {};
  const std::optional<Index> index = repository->index(overwrite->pathspecs);
  if (!index || may_hide_changes(look, *repository, *index)) return {};
  return overwrite->source == nullptr ? Assessment{Loss::nothing} : look_at_source(look, *repository, *overwrite);
}

Assessment look_at_clean(const Look& look) {
  const Arguments& args = look.invocation.args;
  const std::optional<Repository> repository = Repository::of_command(look);
  const std::optional<Pathspecs> pathspecs = repository ? pathspecs_of(look, args.operands_from(1)) : std::nullopt;
  const auto includes_again = [](const Option& option) { return option.value && option.value->text.starts_with('!'); };
  if (!repository || !pathspecs || std::ranges::any_of(args.options, includes_again)) return {};
  // With -X, the patterns of -e are removed and not kept.
  if (args.has("-X") && args.has("-e|--exclude")) return {};
  const auto changes =
      repository->changes(pathspecs->empty() ? Pathspecs{"."} : *pathspecs, Repository::Listing::everything);
  if (!changes) return {};

  const auto forces =
      std::ranges::count_if(args.options, [](const Option& o) { return is_one_of(o.name, "-f|--force"); });
  const auto spares = [&](const std::string& path) {
    return is_excluded(args, repository->relative(path)) ||
           (forces < 2 && look.workspace.own_entry_at(path + "/.git") != Entry::missing);
  };
  // A sweep of the whole tree is not an agent clearing up its own folder.
  const bool sweeps = pathspecs->empty() || is_one_of(pathspecs->front(), ".|:/");
  Survey survey(look, {.forgives_new_files = !sweeps, .spares = spares});
  Survey if_rules_change(look, {.forgives_new_files = false, .spares = spares});
  survey.set_ignored(*changes);
  for (const Change& change : *changes) {
    if (change.tracked() || (change.untracked() && args.has("-X"))) continue;
    const bool is_folder = look.workspace.own_entry_at(change.path) == Entry::directory;
    if (is_folder && change.path != repository->directory() && !args.has("-d") && pathspecs->empty()) continue;
    if (change.untracked() || args.has("-x|-X")) {
      survey.add_untracked(change.path, change.ignored());
    } else if (look.earlier.side_effects().moves_head) {
      if_rules_change.add_untracked(change.path, true);
    }
  }
  Assessment assessment = survey.assessment();
  if (assessment.loss == Loss::real) return assessment;
  const bool may_gain = look.earlier.side_effects().changes_files || look.earlier.may_write(repository->directory());
  return may_gain || if_rules_change.assessment().loss != Loss::nothing ? Assessment{} : assessment;
}

Assessment look_at_worktree_removal(const Look& look) {
  const Arguments& args = look.invocation.args;
  const std::optional<Repository> repository = Repository::of_command(look);
  if (!repository || args.operands.size() != 3 || !args.operands[2].known()) return {};
  const std::optional<std::string> path = worktree_named(look, *repository, args.operands[2].text);
  if (!path) return {};

  const bool may_change = look.earlier.side_effects().changes_files || look.earlier.may_write(*path);
  const auto children = path->empty() ? std::nullopt : look.workspace.children_of(*path);
  if (!children)
    return !may_change && look.workspace.entry_at(*path) == Entry::missing ? Assessment{Loss::nothing} : Assessment{};

  std::vector<std::string> contents;
  for (const Workspace::Child& child : *children) {
    if (child.name != ".git") contents.push_back(normal_path(*path, child.name));
  }
  Survey survey(look, {.forgives_new_files = false});
  survey.add(contents);
  Assessment assessment = survey.assessment();
  if (assessment.loss >= Loss::unknown) return assessment;
  const std::optional<Repository> worktree = Repository::around(look, *path);
  if (may_change || look.earlier.side_effects().changes_branches || !worktree) return {};
  const auto adrift = worktree->count_commits({"HEAD", "--not", "--branches", "--tags", "--remotes"});
  if (!adrift) return {};
  if (*adrift == 0) return {Loss::nothing};
  return {Loss::real, concat({"It would lose ", commits_counted(*adrift), " that no branch holds."})};
}

}  // namespace argvet::evidence
