#include <algorithm>

#include "evidence/files/survey.hpp"
#include "evidence/git/work.hpp"
#include "paths/glob.hpp"
#include "paths/paths.hpp"

// The git commands that remove files which git does not track.
namespace argvet::evidence {
namespace {

using Entry = Workspace::Entry;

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

bool is_forced(const Look& look, const Repository& repository) {
  if (look.invocation.args.has("-f|--force")) return true;
  const auto required = repository.settings("clean.requireForce");
  return !required || (!required->empty() && is_one_of(lower_case(required->back()), "false|no|off|0"));
}

/// Whether a sparse checkout of the folders `cone` keeps the file: it lies in one, or right in a folder above one.
bool is_in_cone(std::string_view path, const std::vector<std::string>& cone) {
  return std::ranges::any_of(
      cone, [&](const std::string& folder) { return is_within(path, folder) || is_within(folder, parent_of(path)); });
}

}  // namespace

Assessment look_at_clean(const Look& look, const Repository& repository) {
  const Arguments& args = look.invocation.args;
  if (!is_forced(look, repository)) return {};
  const Selection selection = selection_of(look, repository, args.operands_from(1));
  const Pathspecs& pathspecs = selection.pathspecs;
  const auto changes =
      repository.changes(pathspecs.empty() ? Pathspecs{"."} : pathspecs, Repository::Listing::everything);
  const auto includes_again = [](const Option& option) { return option.value && option.value->text.starts_with('!'); };
  // With -X, the patterns of -e are removed and not kept.
  if (!changes || !selection.exact || std::ranges::any_of(args.options, includes_again) ||
      (args.has("-X") && args.has("-e|--exclude")))
    return in_doubt();

  const auto forces =
      std::ranges::count_if(args.options, [](const Option& o) { return is_one_of(o.name, "-f|--force"); });
  const auto spares = [&](const std::string& path) {
    return is_excluded(args, repository.relative(path)) ||
           (forces < 2 && look.workspace.own_entry_at(path + "/.git") != Entry::missing);
  };
  const Survey::Terms terms{repository.top(), {selection.files.begin(), selection.files.end()}, false, spares};
  Survey survey(look, terms);
  Survey if_rules_change(look, terms);
  survey.set_ignored(*changes);
  for (const Change& change : *changes) {
    if (change.tracked() || (change.untracked() && args.has("-X"))) continue;
    const bool is_folder = look.workspace.own_entry_at(change.path) == Entry::directory;
    if (is_folder && change.path != repository.directory() && !args.has("-d") && pathspecs.empty()) continue;
    if (change.untracked() || args.has("-x|-X")) {
      survey.add_untracked(change.path, change.ignored());
    } else if (look.earlier.unlisted().moves_head) {
      if_rules_change.add_untracked(change.path, true);
    }
  }
  Assessment found = survey.assessment();
  found.sweeps = selection.sweeps();
  found.raise(look.earlier.doubt_about(repository.directory()));
  if (!if_rules_change.assessment().stakes.empty()) found.raise(Doubt::earlier_write);
  return found;
}

Assessment look_at_sparse_checkout(const Look& look, const Repository& repository) {
  const Selection selection = selection_of(look, repository, look.invocation.args.operands_from(2));
  std::vector<std::string> cone = {repository.top() + "/.git"};
  for (const std::string& folder : selection.pathspecs) cone.push_back(normal_path(repository.directory(), folder));
  const auto changes = repository.changes({}, Repository::Listing::everything);
  const std::optional<Index> index = repository.index({});
  if (!changes || !index) return in_doubt();

  // git empties a tracked folder that leaves the cone, unless it holds a change or an untracked file.
  Survey survey(look, {.project = repository.top()});
  for (const Change& change : *changes) {
    if (!change.ignored() || is_in_cone(change.path, cone)) continue;
    std::string_view folder = parent_of(change.path);
    while (!is_in_cone(folder, cone)) folder = parent_of(folder);
    const auto keeps_folder = [&](const Change& other) { return !other.ignored() && is_within(other.path, folder); };
    if (index->holds(repository.relative(folder)) && std::ranges::none_of(*changes, keeps_folder))
      survey.add_untracked(change.path, true);
  }
  Assessment found = survey.assessment();
  found.overstated = !selection.exact;
  return found;
}

Assessment look_at_worktree_removal(const Look& look, const Repository& repository) {
  const Arguments& args = look.invocation.args;
  if (args.operands.size() != 3 || !args.operands[2].known()) return in_doubt();
  const std::optional<std::string> path = worktree_named(look, repository, args.operands[2].text);
  if (!path) return in_doubt();
  if (path->empty()) return {};

  Survey survey(look, {.project = *path});
  survey.add({*path});
  Assessment found = survey.assessment();
  found.held_by_git.clear();
  found.raise(look.earlier.doubt_about(*path));
  return found;
}

}  // namespace argvet::evidence
