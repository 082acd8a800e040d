#include <algorithm>

#include "evidence/files/survey.hpp"
#include "evidence/git/work.hpp"
#include "paths/ignore.hpp"
#include "paths/paths.hpp"

// The git commands that remove files which git does not track.
namespace argvet::evidence {
namespace {

using Entry = Workspace::Entry;

/// What the `-e` options of `git clean` certainly keep.
IgnorePatterns exclusions_of(const Arguments& args) {
  IgnorePatterns patterns;
  for (const Option& option : args.options) {
    if (is_one_of(option.name, "-e|--exclude") && option.value != nullptr && option.value->known())
      patterns.add(option.value->text);
  }
  return patterns;
}

/// The working tree that `name` means to `git worktree`: a path, or the end of one. Empty if there is none.
std::string worktree_named(const Look& look, const WorkingTree& repository, std::string_view name) {
  const std::string by_path =
      look.workspace.real_path(name.starts_with('/') ? std::string(name) : concat({repository.directory(), "/", name}));
  std::vector<std::string> by_end;
  bool is_listed = false;
  for (const std::string& top : repository.git().worktrees()) {
    if (top.ends_with(concat({"/", name}))) by_end.push_back(top);
    is_listed = is_listed || look.workspace.real_path(top) == by_path;
  }
  if (by_end.size() == 1) return look.workspace.real_path(by_end.front());
  return is_listed ? by_path : "";
}

bool is_forced(const Look& look, const WorkingTree& repository) {
  if (look.invocation.args.has("-f|--force")) return true;
  const auto required = repository.git().settings("clean.requireForce");
  return !required.empty() && is_one_of(lower_case(required.back()), "false|no|off|0");
}

/// Whether a sparse checkout of the folders `cone` keeps the file: it lies in one, or right in a folder above one.
bool is_in_cone(std::string_view path, const std::vector<std::string>& cone) {
  return std::ranges::any_of(
      cone, [&](const std::string& folder) { return is_within(path, folder) || is_within(folder, parent_of(path)); });
}

}  // namespace

Assessment look_at_clean(const Look& look, const WorkingTree& repository) {
  const Arguments& args = look.invocation.args;
  if (!is_forced(look, repository)) return {};
  const Selection selection = selection_of(look, repository, args.operands_from(1));
  const Pathspecs& pathspecs = selection.pathspecs;
  const bool is_whole = pathspecs.empty() && repository.directory() == repository.top();
  const auto changes =
      repository.changes(pathspecs.empty() && !is_whole ? Pathspecs{"."} : pathspecs, Scope::everything);
  const auto includes_again = [](const Option& option) { return option.value && option.value->text.starts_with('!'); };
  // With -X, the patterns of -e are removed and not kept.
  if (!selection.exact || std::ranges::any_of(args.options, includes_again) ||
      (args.has("-X") && args.has("-e|--exclude")))
    return in_doubt();

  const auto forces =
      std::ranges::count_if(args.options, [](const Option& o) { return is_one_of(o.name, "-f|--force"); });
  const IgnorePatterns excluded = exclusions_of(args);
  const auto spares = [&](const std::string& path) {
    return excluded.cover(repository.relative(path), look.workspace.own_entry_at(path) == Entry::directory) ||
           (forces < 2 && look.workspace.own_entry_at(path + "/.git") != Entry::missing);
  };
  const Survey::Terms terms{repository.top(), {selection.files.begin(), selection.files.end()}, false, spares};
  std::vector<Change> removed;
  std::vector<Change> removed_if_rules_change;
  for (const Change& change : changes) {
    if (change.tracked() || (change.untracked() && args.has("-X"))) continue;
    const bool is_folder = look.workspace.own_entry_at(change.path) == Entry::directory;
    if (is_folder && change.path != repository.directory() && !args.has("-d") && pathspecs.empty()) continue;
    if (change.untracked() || args.has("-x|-X")) {
      removed.push_back(change);
    } else if (look.earlier.unlisted().moves_head) {
      removed_if_rules_change.push_back(change);
    }
  }
  Survey survey(look, terms);
  Survey if_rules_change(look, terms);
  survey.add_untracked(repository, removed, changes);
  if_rules_change.add_untracked(repository, removed_if_rules_change, changes);
  Assessment found = survey.assessment();
  found.sweeps = selection.sweeps();
  found.raise(look.earlier.doubt_about(repository.directory()));
  if (!if_rules_change.assessment().losses.empty()) found.raise(Doubt::earlier_write);
  return found;
}

Assessment look_at_sparse_checkout(const Look& look, const WorkingTree& repository) {
  const bool cleans = look.invocation.args.operand_is(1, "clean");
  const auto reshapes = [](const Invocation* git) {
    return git->runs("git") && git->args.operand_is(0, "sparse-checkout") &&
           !git->args.operand_is(1, "list|clean|reapply");
  };
  if (cleans && std::ranges::any_of(look.earlier.invocations(), reshapes)) return in_doubt();
  const Selection selection = selection_of(look, repository, look.invocation.args.operands_from(2));
  const std::optional<git::Names> folders = cleans ? repository.git().sparse_folders() : selection.pathspecs;
  if (!folders) return {};
  std::vector<std::string> cone = {repository.top() + "/.git"};
  for (const std::string& folder : *folders)
    cone.push_back(normal_path(cleans ? repository.top() : repository.directory(), folder));
  const auto changes = repository.changes({}, Scope::everything);
  const git::Index index = repository.index({});

  // git empties a tracked folder that leaves the cone, unless it holds a change or an untracked file. `clean` takes
  // the untracked files too.
  const auto goes = [&](const Change& change) { return change.ignored() || (cleans && change.untracked()); };
  std::vector<Change> removed;
  for (const Change& change : changes) {
    if (!goes(change) || is_in_cone(change.path, cone)) continue;
    std::string_view folder = parent_of(change.path);
    while (!is_in_cone(folder, cone)) folder = parent_of(folder);
    const auto keeps_folder = [&](const Change& other) { return !goes(other) && is_within(other.path, folder); };
    if (index.holds(repository.relative(folder)) && std::ranges::none_of(changes, keeps_folder))
      removed.push_back(change);
  }
  Survey survey(look, {.project = repository.top()});
  survey.add_untracked(repository, removed, changes);
  Assessment found = survey.assessment();
  found.overstated = !selection.exact;
  return found;
}

Assessment look_at_worktree_removal(const Look& look, const WorkingTree& repository) {
  const Arguments& args = look.invocation.args;
  if (args.operands.size() != 3 || !args.operands[2].known()) return in_doubt();
  const std::string path = worktree_named(look, repository, args.operands[2].text);
  if (path.empty()) return {};

  Survey survey(look, {.project = path});
  survey.add({path});
  Assessment found = survey.assessment();
  found.held_by_git.clear();
  found.raise(look.earlier.doubt_about(path));
  return found;
}

}  // namespace argvet::evidence
