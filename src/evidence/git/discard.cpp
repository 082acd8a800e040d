#include <algorithm>

#include "evidence/files/survey.hpp"
#include "evidence/git/work.hpp"
#include "evidence/line/backups.hpp"
#include "paths/paths.hpp"

// The git commands that overwrite tracked files.
namespace argvet::evidence {
namespace {

using Entry = Workspace::Entry;

/// The files that a command overwrites, and what with.
struct Overwrite {
  Selection selection;
  /// Null for the index or HEAD.
  const Word* source = nullptr;
  bool drops_staged = true;
  /// It keeps a file whose changes are not staged, as `reset --merge` does.
  bool keeps_unstaged = false;
};

/// How many operands of `git checkout` stand before its paths: the subcommand, and perhaps a commit.
std::size_t checkout_paths_start(const Arguments& args, const WorkingTree& repository) {
  if (args.before_dashes) return *args.before_dashes;
  if (args.operands.size() < 2 || args.operand_is(1, ".")) return 1;
  if (args.operand_is(1, "-") || args.has("-b|-B|-t|--track")) return 2;
  if (!args.operands[1].known()) return args.operands[1].has(Part::Kind::unknown) ? 2 : 1;
  if (!repository.git().resolve(args.operands[1].text).empty()) return 2;
  // A name that is neither a commit nor a file may be a remote's branch.
  return repository.index({std::string(args.operands[1].text)}).entries.empty() ? 2 : 1;
}

Overwrite overwrite_of(const Look& look, const WorkingTree& repository) {
  const Arguments& args = look.invocation.args;
  Overwrite overwrite;
  std::size_t paths_start = args.operands.size();
  if (args.operand_is(0, "restore|checkout-index")) {
    overwrite = {.source = args.value("-s|--source"), .drops_staged = args.has("-S|--staged")};
    paths_start = 1;
  } else if (args.operand_is(0, "rm")) {
    paths_start = 1;
  } else {
    if (args.operand_is(0, "checkout")) paths_start = checkout_paths_start(args, repository);
    if (paths_start > 1) overwrite.source = &args.operands[1];
    overwrite.drops_staged = paths_start > 1 || args.operands.size() == 1;
  }
  overwrite.selection = selection_of(look, repository, args.operands_from(paths_start));
  if (overwrite.source != nullptr && overwrite.source->is("HEAD|@")) overwrite.source = nullptr;
  return overwrite;
}

/// A deletion loses nothing, and a submodule's folder is left as it is.
bool loses(const Look& look, const Change& change, const Overwrite& overwrite) {
  if (!change.tracked() || change.is_safe()) return false;
  if (overwrite.keeps_unstaged && change.unstaged != ' ' && !change.unmerged()) return false;
  const Entry entry = look.workspace.own_entry_at(change.path);
  if (change.unstaged == 'D' || change.staged == 'D') {
    if (entry != Entry::missing) return overwrite.drops_staged || change.unstaged != ' ';
    return overwrite.drops_staged && !contains(" D", change.staged) && !change.unmerged();
  }
  return entry != Entry::directory && (change.unstaged != ' ' || overwrite.drops_staged);
}

/// Why there may be changes in the overwritten files that `git status` does not show now.
Doubt doubt_about(const Look& look, const WorkingTree& repository, const git::Index& index, const Backups& backups,
                  const Overwrite& overwrite) {
  const auto may_hide_changes = [&](const git::Index::Entry& entry) {
    return entry.is_unwatched() &&
           (!look.inspector.may_spend(4) ||
            look.workspace.own_entry_at(normal_path(repository.top(), entry.path)) != Entry::missing);
  };
  const auto leaves_work = [&](const Earlier::Touch& touch) {
    const std::string place(touch.written_place());
    if (!is_within(place, repository.top())) return is_within(repository.top(), place);
    const char state = index.holds(repository.relative(place)) ? 'M' : '?';
    const Change left = backups.left_of({place, state == 'M' ? ' ' : '?', state}, touch.effect->invocation);
    const bool is_selected = state == 'M' || overwrite.selection.pathspecs.empty();
    return is_selected && left.tracked() && (left.unstaged != ' ' || (left.staged != ' ' && overwrite.drops_staged));
  };
  if (std::ranges::any_of(index.entries, may_hide_changes)) return Doubt::unclear;
  if (look.earlier.unlisted().hides_work || (backups.stages_unknown_files() && overwrite.drops_staged) ||
      std::ranges::any_of(look.earlier.touches(), leaves_work)) {
    return Doubt::earlier_write;
  }
  return look.earlier.unlisted().changes_files ? Doubt::earlier_program : Doubt::none;
}

Loss tracked_loss(const Look& look, const Overwrite& overwrite, Loss::Kind kind, const std::string& path) {
  return look.loss_of(kind, path, std::ranges::count(overwrite.selection.files, path) > 0);
}

/// What the files of another commit do to those that git does not track, and to the branch.
Assessment look_at_source(const Look& look, const WorkingTree& repository, const Overwrite& overwrite,
                          const Backups& backups) {
  const bool moves_branch = look.invocation.args.operand_is(0, "reset");
  Assessment unsure{.held_by_git = "It discards no uncommitted changes."};
  if (!overwrite.source->known()) return unsure;
  const std::string hash = repository.git().resolve(overwrite.source->is("-") ? "@{-1}" : overwrite.source->text);
  if (hash.empty()) return unsure;
  std::vector<git::Difference> added = repository.git().differences("HEAD", hash, overwrite.selection.pathspecs);
  std::erase_if(added, [](const git::Difference& file) { return file.before.mode != 0; });
  const git::Index index = repository.index(overwrite.selection.pathspecs);
  if (!look.inspector.may_spend(added.size() * 2)) return in_doubt();
  Assessment found;
  for (const git::Difference& file : added) {
    const std::string path = join(repository.top(), file.path);
    if (index.holds(file.path) || look.workspace.own_entry_at(path) == Entry::missing) continue;
    if (backups.left_of({path, '?', '?'}).untracked())
      found.losses.push_back(tracked_loss(look, overwrite, Loss::Kind::untracked, path));
  }
  if (!moves_branch) return found;

  const UnlistedChanges& before = look.earlier.unlisted();
  const std::size_t dropped = repository.git().count({{"HEAD"}, {hash}});
  if (before.fetches || before.moves_head || before.changes_branches) {
    found.held_by_git = "It may take commits off the branch; `git reflog` finds them.";
  } else if (dropped > 0) {
    found.held_by_git = concat({"It takes ", commits_counted(dropped), " off the branch; `git reflog` finds ",
                                dropped == 1 ? "it." : "them."});
  }
  return found;
}

/// A stash takes all changes out of the tree, so it suits only a command that would discard them all.
std::string rescue_for(const Look& look, const WorkingTree& repository, const Overwrite& overwrite,
                       const std::vector<Loss>& losses, bool has_two_versions) {
  const auto is_untracked = [](const Loss& loss) { return loss.kind == Loss::Kind::untracked; };
  const bool is_whole = overwrite.selection.pathspecs.empty() && overwrite.selection.exact;
  const bool stash_suits = (is_whole || has_two_versions) && !look.earlier.unlisted().changes_stash &&
                           !repository.has_state("MERGE_HEAD|CHERRY_PICK_HEAD|REVERT_HEAD|rebase-merge|rebase-apply");
  if (stash_suits && repository.can_stash())
    return repository.command() + (std::ranges::any_of(losses, is_untracked) ? " stash -u" : " stash");
  return has_two_versions ? "" : archive_command(look.inspector, losses);
}

Assessment look_at_overwrite(const Look& look, const WorkingTree& repository, const Overwrite& overwrite) {
  const Backups backups(look);
  const Pathspecs& pathspecs = overwrite.selection.pathspecs;
  auto changes = repository.changes(pathspecs, backups.stages() ? Scope::each_untracked_file : Scope::tracked);
  const git::Index index = repository.index(pathspecs);
  drop_merge_results(look, repository, changes);

  Assessment found{.doubt = doubt_about(look, repository, index, backups, overwrite)};
  bool has_two_versions = false;
  for (const Change& change : changes) {
    if (!loses(look, backups.left_of(change), overwrite)) continue;
    found.losses.push_back(
        tracked_loss(look, overwrite, change.tracked() ? Loss::Kind::changes : Loss::Kind::untracked, change.path));
    has_two_versions = has_two_versions || (change.has_two_versions() && overwrite.drops_staged);
  }
  if (overwrite.source != nullptr) found.add(look_at_source(look, repository, overwrite, backups));
  if (!found.losses.empty()) found.rescue = rescue_for(look, repository, overwrite, found.losses, has_two_versions);
  found.sweeps = overwrite.selection.sweeps();
  found.overstated = !overwrite.selection.exact;
  return found;
}

/// What resetting the selected submodules loses; or, with `removes`, emptying them.
Assessment look_at_submodules(const Look& look, const WorkingTree& repository, const Pathspecs& pathspecs,
                              bool recursive, bool removes) {
  Assessment found;
  for (const WorkingTree& submodule : repository.submodules(pathspecs, recursive && !removes)) {
    if (!removes) {
      found.add(look_at_overwrite(look, submodule, {}));
      continue;
    }
    Survey survey(look, {.project = repository.top()});
    survey.add({submodule.top()});
    Assessment emptied = survey.assessment();
    emptied.held_by_git.clear();
    found.add(std::move(emptied));
  }
  return found;
}

bool enters_submodules(const Look& look, const WorkingTree& repository) {
  const Arguments& args = look.invocation.args;
  if (args.has("--no-recurse-submodules")) return false;
  if (args.has("--recurse-submodules") || args.operand_is(0, "rm")) return true;
  if (look.workspace.own_entry_at(repository.top() + "/.gitmodules") == Entry::missing) return false;
  const auto recurses = repository.git().settings("submodule.recurse");
  return !recurses.empty() && !is_one_of(lower_case(recurses.back()), "false|no|off|0");
}

/// The files in git's folder that show an operation to be under way.
std::string_view state_of_operation(std::string_view subcommand) {
  if (subcommand == "merge") return "MERGE_HEAD";
  if (subcommand == "rebase" || subcommand == "am") return "rebase-merge|rebase-apply";
  return "CHERRY_PICK_HEAD|REVERT_HEAD|sequencer";
}

}  // namespace

Assessment look_at_discard(const Look& look, const WorkingTree& repository) {
  const Overwrite overwrite = overwrite_of(look, repository);
  Assessment found = look_at_overwrite(look, repository, overwrite);
  if (found.doubt < Doubt::unclear && enters_submodules(look, repository)) {
    found.add(look_at_submodules(look, repository, overwrite.selection.pathspecs, true,
                                 look.invocation.args.operand_is(0, "rm")));
  }
  return found;
}

Assessment look_at_abort(const Look& look, const WorkingTree& repository) {
  const Arguments& args = look.invocation.args;
  const std::string_view subcommand = args.operands.front().text;
  if (subcommand != "reset" && !repository.has_state(state_of_operation(subcommand))) return {};
  Assessment found = look_at_overwrite(look, repository, {.keeps_unstaged = subcommand != "rebase"});
  // Giving up after a failed try is what it is for.
  if (found.doubt < Doubt::unclear) found.doubt = Doubt::none;
  return found;
}

Assessment look_at_reverse_patch(const Look& look, const WorkingTree& repository) {
  const Word* patch = look.invocation.input;
  const Unknown* source = patch != nullptr ? patch->leading_unknown() : nullptr;
  if (source == nullptr || source->producer < 0 || look.invocation.args.operands.size() > 1) return {};
  // Any other patch is still there afterwards, in its file or commit.
  const Invocation& diff = look.inspector.trace.at(source->producer);
  if (!diff.runs("git") || !diff.args.operand_is(0, "diff") ||
      diff.args.has("-R") == look.invocation.args.has("-R|--reverse"))
    return {};
  const bool from_head = diff.args.operand_is(1, "HEAD|@");
  const Selection selection = selection_of(look, repository, diff.args.operands_from(from_head ? 2 : 1));
  const bool drops_staged = look.invocation.args.has("--index|--cached");
  if (diff.args.has("--cached|--staged") && !drops_staged) return {};
  return look_at_overwrite(look, repository, {.selection = selection, .drops_staged = drops_staged});
}

Assessment look_at_submodule_command(const Look& look, const WorkingTree& repository) {
  const Arguments& args = look.invocation.args;
  const Selection selection = selection_of(look, repository, args.operands_from(2));
  Assessment found =
      look_at_submodules(look, repository, selection.pathspecs, args.has("--recursive"), args.operand_is(1, "deinit"));
  found.overstated = !selection.exact;
  return found;
}

}  // namespace argvet::evidence
