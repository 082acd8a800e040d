#include "evidence/git/working_tree.hpp"

#include <algorithm>

#include "inventory/inventory.hpp"
#include "paths/glob.hpp"
#include "paths/paths.hpp"

namespace argvet::evidence {
namespace {

/// Whether a look, which runs without it, sees what the command does.
bool is_neutral(const Option& global) {
  if (global.name != "-c") return is_one_of(global.name, "-C|-P|--no-pager|--no-optional-locks|--no-advice");
  return global.value != nullptr && matches_one_of(global.value->text, "user.*|color.*|advice.*|core.pager=*");
}

}  // namespace

std::optional<WorkingTree> WorkingTree::around(const Look& look, std::string_view directory) {
  std::shared_ptr<git::Repository> repository = look.workspace.repository(directory);
  if (!repository) return std::nullopt;
  return WorkingTree(look, std::move(repository), directory);
}

std::optional<WorkingTree> WorkingTree::of_command(const Look& look, const Invocation& git, Overrides overrides) {
  const auto neutral_option = [&](const Option& option) {
    return is_neutral(option) || (option.name == "-c" && overrides == Overrides::read_by_caller);
  };
  const auto neutral_variable = [](const Assignment& assignment) { return !steers_git_variable(assignment.name); };
  const auto redirects = [](const Invocation* earlier) { return redirects_git(*earlier); };
  if (git.machine != Machine::local || std::ranges::any_of(look.earlier.invocations(), redirects)) return std::nullopt;
  if (!std::ranges::all_of(git.args.globals, neutral_option) ||
      !std::ranges::all_of(git.environment, neutral_variable)) {
    return std::nullopt;
  }
  std::string directory = git.directory.fixed() ? look.workspace.real_path(git.directory.text) : "";
  for (const Option& global : git.args.globals) {
    if (global.name != "-C") continue;
    if (global.value == nullptr || !global.value->known()) return std::nullopt;
    const std::string_view next = global.value->text;
    if (next.starts_with('/')) directory = "/";
    if (!directory.empty()) directory = look.workspace.real_path(concat({directory, "/", next}));
  }
  if (directory.empty() || look.workspace.entry_at(directory) != Workspace::Entry::directory) return std::nullopt;

  // Something else may stand there by then.
  const auto replaces = [&](const Earlier::Touch& touch) {
    return touch.effect->access == Access::move && touch.effect->path.may_name(directory);
  };
  if (look.earlier.may_redirect(directory) || std::ranges::any_of(look.earlier.touches(), replaces))
    return std::nullopt;
  return around(look, directory);
}

std::optional<std::vector<WorkingTree>> WorkingTree::all_of_command(const Look& look) {
  const Invocation& git = look.invocation;
  const Invocation* launcher = git.launcher >= 0 ? &look.inspector.trace.at(git.launcher) : nullptr;
  const auto moves_on = [&](const Invocation* each) {
    return each->launcher == git.launcher && each->runs("cd|pushd");
  };
  if (launcher != nullptr && launcher->runs("git") && launcher->args.operand_is(1, "foreach") &&
      git.args.globals.empty() && git.environment.empty() &&
      std::ranges::none_of(look.earlier.invocations(), moves_on)) {
    const std::optional<WorkingTree> outer = of_command(look, *launcher);
    const bool recursive = std::ranges::any_of(launcher->argv, [](const Word& word) { return word.is("--recursive"); });
    return outer ? std::optional(outer->submodules({}, recursive)) : std::nullopt;
  }
  const std::optional<WorkingTree> only = of_command(look, git);
  return only ? std::optional(std::vector<WorkingTree>{*only}) : std::nullopt;
}

std::vector<Change> WorkingTree::changes(const Pathspecs& pathspecs, Scope scope) const {
  const inventory::Listing* whole = look_->inspector.inventory->listed_tree(top());
  const bool is_listed = whole != nullptr && pathspecs.empty() && scope != Scope::each_untracked_file;
  std::vector<Change> changes = is_listed ? whole->status.changes : git_->status(pathspecs, scope).changes;
  if (scope == Scope::tracked) std::erase_if(changes, [](const Change& change) { return !change.tracked(); });
  for (Change& change : changes) change.path = join(top(), change.path);
  return changes;
}

git::Index WorkingTree::index(const Pathspecs& pathspecs) const {
  const inventory::Listing* whole = look_->inspector.inventory->listed_tree(top());
  return whole != nullptr && pathspecs.empty() ? whole->index : git_->index(pathspecs);
}

std::vector<WorkingTree> WorkingTree::submodules(const Pathspecs& pathspecs, bool recursive) const {
  std::vector<WorkingTree> found;
  const git::Index tracked = index(pathspecs);
  for (const git::Index::Entry& entry : tracked.entries) {
    const std::string path = entry.is_submodule() ? join(top(), entry.path) : "";
    const std::optional<WorkingTree> submodule = path.empty() ? std::nullopt : around(*look_, path);
    if (!submodule || submodule->top() != path) continue;
    found.push_back(*submodule);
    if (!recursive) continue;
    for (WorkingTree& inner : submodule->submodules({}, true)) found.push_back(std::move(inner));
  }
  return found;
}

bool WorkingTree::has_state(std::string_view names) const {
  const git::Names folders = git::folders_of(look_->workspace, top());
  const auto has = [&](std::string_view name) {
    return !folders.empty() && look_->workspace.own_entry_at(join(folders.front(), name)) != Workspace::Entry::missing;
  };
  return std::ranges::any_of(Split(names, '|'), [&](std::string_view name) {
    // With reftables, MERGE_HEAD is the only one of these refs that is still a file.
    const bool is_in_table = name.ends_with("_HEAD") && name != "MERGE_HEAD" && has("reftable");
    return is_in_table ? !git_->resolve(name).empty() : has(name);
  });
}

bool WorkingTree::can_stash() const {
  const auto stops_stash = [](const Change& change) { return change.unmerged() || change.unstaged == 'A'; };
  return std::ranges::none_of(changes({}, Scope::tracked), stops_stash) && !has_state("index.lock") &&
         !git_->resolve("HEAD").empty();
}

Assessment WorkingTree::commits_adrift() const {
  const std::size_t count = git_->count({{"HEAD"}, {Commits::kBranches, Commits::kTags, Commits::kRemotes}});
  if (count == 0) return in_doubt(look_->earlier.unlisted().changes_branches ? Doubt::earlier_write : Doubt::none);
  Loss loss{.kind = Loss::Kind::commits, .path = top(), .label = commits_counted(count) + " that no branch holds"};
  if (SavedWork* saved = look_->inspector.request.saved_work) loss.status = saved->of_branch(top(), "HEAD");
  return {.losses = {loss}};
}

std::string WorkingTree::command() const {
  const std::string start = look_->workspace.real_path(look_->inspector.working_tree());
  return top() == start ? "git" : "git -C " + path_word(look_->inspector, top());
}

std::string WorkingTree::tag_command(std::string_view hash) const {
  const std::string_view abbreviated = hash.substr(0, 12);
  return concat({command(), " tag saved-", abbreviated, " ", abbreviated});
}

std::string commits_counted(std::size_t count) { return std::to_string(count) + (count == 1 ? " commit" : " commits"); }

}  // namespace argvet::evidence
