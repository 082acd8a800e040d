#include "evidence/git/shared_tree.hpp"

#include <algorithm>
#include <map>
#include <set>

#include "evidence/git/work.hpp"

namespace argvet::evidence {
namespace {

class Sweep {
 public:
  explicit Sweep(const WorkingTree& tree) : tree_(tree) {}

  /// Adds the changes that the operands select, or all if those are not known.
  void add(const Look& look, const WorkingTree& from, std::span<const Word> operands, Scope scope) {
    const Selection selection = selection_of(look, from, operands);
    named.insert(selection.files.begin(), selection.files.end());
    for (const Change& change : from.changes(selection.pathspecs, scope)) files[change.path] = change.untracked();
  }

  void add_staged() {
    for (const Change& change : tree_.changes({}, Scope::tracked)) {
      if (change.staged != ' ') files[change.path] = false;
    }
  }

  void add_earlier_staging(const Look& look) {
    for (const int index : look.earlier.indices()) {
      const Look then(look.inspector, index);
      const Arguments& args = then.invocation.args;
      const auto own = then.invocation.runs("git") ? WorkingTree::of_command(then, then.invocation) : std::nullopt;
      if (!own || own->top() != tree_.top() || args.has("-n|--dry-run")) continue;
      if (args.operand_is(0, "add|stage") && (args.operands.size() > 1 || args.has("-A|--all|-u|--update")))
        add(then, *own, args.operands_from(1), args.has("-u|--update") ? Scope::tracked : Scope::each_untracked_file);
      if (args.operand_is(0, "reset") || (args.operand_is(0, "restore") && args.has("-S|--staged"))) {
        for (const Change& change :
             own->changes(selection_of(then, *own, args.operands_from(1)).pathspecs, Scope::each_untracked_file))
          files.erase(change.path);
      }
    }
  }

  /// Each with whether it is untracked.
  std::map<std::string, bool> files;
  std::set<std::string> named;

 private:
  const WorkingTree& tree_;
};

SweptFiles swept_in(const Look& look, const WorkingTree& tree, const SavedWork::Shares& shares) {
  const Arguments& args = look.invocation.args;
  Sweep sweep(tree);
  if (args.operand_is(0, "stash")) {
    const std::size_t first_path = args.operand_is(1, "save")   ? args.operands.size()
                                   : args.operand_is(1, "push") ? 2
                                                                : 1;
    const Scope scope = args.has("-u|--include-untracked|-a|--all") ? Scope::each_untracked_file : Scope::tracked;
    args.has("-S|--staged") ? sweep.add_staged() : sweep.add(look, tree, args.operands_from(first_path), scope);
  } else if (!tree.has_state("MERGE_HEAD|CHERRY_PICK_HEAD|REVERT_HEAD")) {
    const bool names_paths = args.operands.size() > 1;
    if (names_paths ? args.has("-i|--include") : !args.has("-o|--only")) {
      sweep.add_staged();
      sweep.add_earlier_staging(look);
    }
    if (names_paths || args.has("-a|--all")) sweep.add(look, tree, args.operands_from(1), Scope::tracked);
  }
  SweptFiles swept;
  for (const auto& [path, is_untracked] : sweep.files) {
    if (shares.others.contains(path) && !sweep.named.contains(path)) swept.others.push_back(path);
    if (shares.others.contains(path) || !shares.own.contains(path)) continue;
    swept.own.push_back(path);
    swept.has_untracked_own = swept.has_untracked_own || is_untracked;
  }
  return swept;
}

}  // namespace

SweptFiles files_swept_by(const Look& look) {
  const auto ask = [&] {
    const std::optional<WorkingTree> tree =
        WorkingTree::of_command(look, look.invocation, WorkingTree::Overrides::read_by_caller);
    const SavedWork::Shares shares =
        tree ? look.inspector.request.saved_work->shares_in(tree->top()) : SavedWork::Shares();
    return !tree || shares.others.empty() ? SweptFiles() : swept_in(look, *tree, shares);
  };
  return ask_git(look.inspector, ask).value_or(SweptFiles());
}

}  // namespace argvet::evidence
