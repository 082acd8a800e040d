#include <algorithm>
#include <utility>

#include "evidence/files/targets.hpp"
#include "evidence/git/outgoing.hpp"
#include "evidence/git/work.hpp"
#include "inventory/inventory.hpp"
#include "paths/classes.hpp"
#include "paths/glob.hpp"
#include "paths/ignore.hpp"

// Plays the line's `git add`, `rm`, `reset` and `commit` on a model of the index.
namespace argvet::evidence {
namespace {

/// The paths that one git command is about.
struct Reach {
  Pathspecs pathspecs;
  std::string directory;

  /// For a file that is not there yet, so that git cannot be asked.
  bool takes(const std::string& path) const {
    return pathspecs.empty() || std::ranges::any_of(pathspecs, [&](std::string_view spec) {
             if (spec.starts_with(":(literal)")) spec.remove_prefix(spec.find(')') + 1);
             const std::string wanted = normal_path(directory, spec);
             return spec == ":/" || is_within(path, wanted) || glob_matches(wanted, path);
           });
  }
};

class IndexModel {
 public:
  IndexModel(const Look& look, const WorkingTree* tree, const std::string& top)
      : look_(look), tree_(tree), top_(top), ignore_files_(look.workspace) {
    if (tree == nullptr) result_.base.clear();
  }

  LineCommits play() {
    const auto commits = [](const Invocation* git) { return git->runs("git") && git->args.operand_is(0, "commit"); };
    follows_files_ = std::ranges::any_of(look_.earlier.invocations(), commits);
    if (follows_files_ && tree_ != nullptr) {
      for (const Change& change : tree_->changes({}, Scope::tracked)) {
        if (change.staged != ' ' && !change.unmerged()) staged_[name_of(change.path)] = {change.head, change.index};
      }
    }
    for (const int index : look_.earlier.indices()) {
      const Invocation& git = look_.inspector.trace.at(index);
      if (git.runs("git") && !git.args.operands.empty() && !git.args.has("--dry-run") && look_.inspector.may_spend(256))
        play(index, git.args);
    }
    return std::move(result_);
  }

 private:
  using Files = std::map<std::string, PendingFile>;

  std::string name_of(std::string_view path) const { return std::string(relative_to(top_, path)); }

  void play(int index, const Arguments& args) {
    const Look then(look_.inspector, index);
    const auto own = WorkingTree::of_command(then, then.invocation, WorkingTree::Overrides::read_by_caller);
    if (tree_ != nullptr ? !own || own->top() != top_ : then.invocation.directory != look_.invocation.directory) return;
    const WorkingTree* tree = tree_ != nullptr && own ? &*own : nullptr;
    const auto reach_from = [&](std::size_t first) {
      if (tree != nullptr)
        return Reach{selection_of(then, *tree, args.operands_from(first)).pathspecs, tree->directory()};
      Reach reach{{}, top_};
      for (const Word& word : args.operands_from(first)) reach.pathspecs.push_back(word.as_glob());
      return reach;
    };
    if (tree != nullptr) move_branch(index, *tree, args);
    if (!follows_files_) return;

    const bool is_reset = args.operand_is(0, "reset") && !args.has("--soft");
    if (args.operand_is(0, "add|stage") && !args.has("-n") &&
        (args.operands.size() > 1 || args.has("-A|--all|-u|--update|--pathspec-from-file"))) {
      stage(then, tree, reach_from(1), !args.has("-u|--update"), args.has("-f|--force"));
    } else if (args.operand_is(0, "rm") && !args.has("-n") && args.operands.size() > 1) {
      remove(tree, reach_from(1));
    } else if (is_reset || (args.operand_is(0, "restore") && args.has("-S|--staged"))) {
      const bool names_commit = is_reset && args.operands.size() > 1 && is_commit(args.operands[1]);
      const Reach reach = reach_from(names_commit ? 2 : 1);
      std::erase_if(staged_, [&](const auto& file) { return reach.takes(join(top_, file.first)); });
    } else if (args.operand_is(0, "commit")) {
      if (args.has("-a|--all") || args.operands.size() > 1) stage(then, tree, reach_from(1), false, false);
      const Reach reach = args.has("-i|--include") ? Reach() : reach_from(1);
      for (const auto& [name, file] : staged_) {
        if (reach.takes(join(top_, name))) set(result_.files, name, file);
      }
    }
  }

  bool is_commit(const Word& word) const {
    return word.known() && tree_ != nullptr && !tree_->git().resolve(word.text).empty();
  }

  void move_branch(int index, const WorkingTree& tree, const Arguments& args) {
    const std::string last(args.operands.back().text);
    const bool names_commit = args.operand_is(0, "merge|rebase|cherry-pick|checkout|switch|reset") &&
                              args.operands.size() > 1 && is_commit(args.operands.back());
    const std::string named = names_commit ? last : "";
    const auto own_work = result_.elsewhere.find(last);
    const bool names_own_work = own_work != result_.elsewhere.end();
    if (args.operand_is(0, "pull") && args.operands.size() == 3 && args.operands[1].known() &&
        args.operands[2].known()) {
      result_.merged.push_back(concat({"refs/remotes/", args.operands[1].text, "/", last}));
    } else if (args.operand_is(0, "pull") || (args.operand_is(0, "merge|rebase") && args.operands.size() == 1)) {
      result_.pulls = !args.has("--abort|--continue|--skip");
    } else if (args.operand_is(0, "merge|rebase|cherry-pick")) {
      if (names_commit) result_.merged.push_back(named);
      for (const auto& [name, file] : names_own_work ? own_work->second : Files()) set(result_.files, name, file);
    } else if (args.operand_is(0, "tag")) {
      result_.tags = result_.tags || (args.operands.size() > 1 && !args.has("-d|--delete|-l|--list"));
    } else if (args.operand_is(0, "checkout|switch") && (names_commit || names_own_work) && !args.before_dashes) {
      if (names_commit) result_.base = named;
      leave_branch(index);
      if (names_own_work) result_.files = own_work->second;
    } else if (args.operand_is(0, "reset") && names_commit && !is_one_of(named, "HEAD|@")) {
      rewind(tree, named, args.has("--hard|--keep") ? nullptr : args.has("--soft") ? &staged_ : &unstaged_);
    } else if (args.operand_is(0, "commit") && args.has("--amend") && result_.files.empty()) {
      result_.amended = result_.base;
      rewind(tree, result_.base + "^", &staged_);
    }
  }

  /// What the line has committed stays with the branch.
  void leave_branch(int index) {
    if (result_.files.empty()) return;
    const Files files = std::exchange(result_.files, {});
    std::erase_if(staged_, [&](const auto& file) { return files.contains(file.first); });
    result_.elsewhere[Branches(look_.inspector, index).current().value_or("")] = files;
  }

  /// Takes the commits after `revision` off the branch, and puts their changes under those in `kept`.
  void rewind(const WorkingTree& tree, const std::string& revision, Files* kept) {
    const std::string base = tree.git().resolve(revision);
    const std::string tip = tree.git().resolve(std::exchange(result_.base, base));
    if (kept == nullptr || !follows_files_ || tip.empty()) return;
    const auto keep = [&](const std::string& name, const git::Version& before, const git::Version& after) {
      kept->try_emplace(name, PendingFile{before, after}).first->second.before = before;
    };
    if (base.empty()) {
      for (const git::File& file : tree.git().files_of(tip)) keep(file.path, {}, file.version);
      return;
    }
    for (const git::Difference& file : tree.git().differences(base, tip)) keep(file.path, file.before, file.after);
  }

  /// A file keeps the first `before` that it was given.
  static void set(Files& files, const std::string& name, PendingFile file) {
    if (const auto known = files.find(name); known != files.end()) file.before = known->second.before;
    files[name] = std::move(file);
  }

  void remove(const WorkingTree* tree, const Reach& reach) {
    for (auto& [name, file] : staged_) {
      if (reach.takes(join(top_, name))) file = {file.before};
    }
    const git::Index index = tree != nullptr ? tree->index(reach.pathspecs) : git::Index();
    for (const git::Index::Entry& entry : index.entries)
      set(staged_, std::string(entry.path), {{entry.mode, std::string(entry.id)}});
  }

  void stage_from_disk(const std::string& path, const git::Version& before) {
    const Workspace::Entry entry = look_.workspace.own_entry_at(path);
    if (entry == Workspace::Entry::missing) set(staged_, name_of(path), {before});
    if (entry == Workspace::Entry::file) set(staged_, name_of(path), {.before = before, .source = path});
  }

  bool is_ignored(const std::string& path, const IgnorePatterns& new_rules) {
    for (std::string_view part = path; is_below(part, top_); part = parent_of(part)) {
      if (ignore_files_.ruling_on(part, part != path, top_) >= IgnorePatterns::Ruling::ignored) return true;
    }
    return new_rules.cover(name_of(path), false);
  }

  /// What the line has written to the top `.gitignore` by then.
  IgnorePatterns new_ignore_rules(const Look& then) const {
    IgnorePatterns rules;
    for (const Earlier::Touch& touch : then.earlier.touches()) {
      const Word* text = touch.effect->content;
      if (touch.place != join(top_, ".gitignore") || text == nullptr || !text->known()) continue;
      for (const std::string_view line : Split(text->text, '\n')) rules.add(line);
    }
    return rules;
  }

  void stage(const Look& then, const WorkingTree* tree, const Reach& reach, bool takes_new, bool is_forced) {
    const IgnorePatterns new_rules = new_ignore_rules(then);
    const auto takes_new_file = [&](const std::string& path) {
      return takes_new && reach.takes(path) && (is_forced || !is_ignored(path, new_rules));
    };
    // What an earlier `reset` or `rm --cached` has left in the tree.
    for (const Files& files : {unstaged_, staged_}) {
      for (const auto& [name, file] : files) {
        const std::string path = join(top_, name);
        if (file.before.mode != 0 && !file.is_deleted() ? reach.takes(path) : takes_new_file(path))
          stage_from_disk(path, file.before);
      }
    }
    if (tree == nullptr) {
      for (const inventory::Item& item : look_.inspector.inventory->of_folder(top_).items) {
        if (item.is_file() && takes_new_file(item.path)) stage_from_disk(item.path, {});
      }
    } else {
      for (const Change& change :
           tree->changes(reach.pathspecs, takes_new ? Scope::each_untracked_file : Scope::tracked)) {
        const bool is_new = change.untracked() || unstaged_.contains(name_of(change.path));
        if (!is_new || is_forced || !new_rules.cover(name_of(change.path), false))
          stage_from_disk(change.path, change.head);
      }
      for (const Change& change :
           is_forced ? tree->changes(reach.pathspecs, Scope::everything) : std::vector<Change>()) {
        if (change.ignored()) stage_ignored(change.path, reach);
      }
    }
    for (const Earlier::Touch& touch : then.earlier.touches()) {
      if (touch.effect->access == Access::remove || touch.effect->access == Access::move)
        stage_removal(then, tree, reach, touch);
      if (!touch.effect->path.fixed() || !is_below(touch.written_place(), top_)) continue;
      const std::string path(touch.written_place());
      const bool is_tracked = tree != nullptr && tree->index({}).find(name_of(path)) != nullptr;
      const Path* source = touch.effect->access == Access::write ? touch.effect->other : nullptr;
      if (source == nullptr || !source->fixed() ||
          look_.workspace.entry_at(source->text) != Workspace::Entry::directory) {
        if (is_tracked ? reach.takes(path) : takes_new_file(path)) stage_write(path, *touch.effect);
        continue;
      }
      const std::string folder = look_.workspace.real_path(source->text);
      const git::Index index =
          tree != nullptr && is_below(folder, top_) ? tree->index({git::literal(name_of(folder))}) : git::Index();
      for (const git::Index::Entry& entry : index.entries) {
        const std::string copy = join(path, relative_to(folder, join(top_, entry.path)));
        if (takes_new_file(copy)) set(staged_, name_of(copy), {.after = {entry.mode, std::string(entry.id)}});
      }
    }
  }

  void stage_ignored(const std::string& root, const Reach& reach) {
    std::vector<inventory::Item> items;
    look_.inspector.inventory->walk(items).add(root, inventory::Walk::Ground::untracked);
    for (const inventory::Item& item : items) {
      if (item.is_file() && reach.takes(item.path)) stage_from_disk(item.path, {});
    }
  }

  void stage_removal(const Look& then, const WorkingTree* tree, const Reach& reach, const Earlier::Touch& touch) {
    const Effect& effect = *touch.effect;
    // Where a move puts its files is followed only for one named path.
    if (effect.access == Access::move
            ? !effect.path.fixed() || effect.search != nullptr || effect.other == nullptr || !effect.other->fixed()
            : effect.other != nullptr)
      return;
    const auto refills = [&](const Earlier::Touch& later) {
      const Effect& write = *later.effect;
      const bool is_wholesale = write.recursive || !write.path.fixed();
      return write.invocation > effect.invocation && is_wholesale && !later.written_place().empty() &&
             overlap(later.written_place(), touch.place);
    };
    const bool is_built_again =
        then.earlier.unlisted().changes_files && is_below(touch.place, top_) && is_build_output(name_of(touch.place));
    if (is_built_again || !look_.inspector.may_spend(then.earlier.touches().size()) ||
        std::ranges::any_of(then.earlier.touches(), refills) || overstates_targets(look_, effect))
      return;
    const std::vector<std::string> targets = targets_of(look_, effect).value_or(std::vector<std::string>());
    const inventory::PathSet gone(targets.begin(), targets.end());
    const auto is_gone = [&](std::string_view name) {
      return inventory::lies_in(join(top_, name), gone) && reach.takes(join(top_, name));
    };
    for (auto& [name, file] : staged_) {
      if (is_gone(name)) file = {file.before};
    }
    const git::Index index = tree != nullptr && !gone.empty() ? tree->index({}) : git::Index();
    if (!look_.inspector.may_spend(index.entries.size())) return;
    for (const git::Index::Entry& entry : index.entries) {
      if (is_gone(entry.path)) set(staged_, std::string(entry.path), {{entry.mode, std::string(entry.id)}});
    }
  }

  void stage_write(const std::string& path, const Effect& effect) {
    const std::string name = name_of(path);
    const Path* copied = effect.access == Access::write ? effect.other : nullptr;
    if (copied != nullptr && copied->fixed()) return set(staged_, name, {.source = std::string(copied->text)});
    if (effect.content == nullptr || effect.content->text.empty()) return;
    if (effect.access == Access::write) set(staged_, name, {});
    staged_[name].text += effect.content->text;
  }

  const Look& look_;
  const WorkingTree* tree_;
  const std::string& top_;
  IgnoreFiles ignore_files_;
  /// Only a commit makes the index matter.
  bool follows_files_ = false;
  Files staged_;
  /// The changes of commits that a `reset` has taken back into the tree.
  Files unstaged_;
  LineCommits result_;
};

}  // namespace

LineCommits commits_of_line(const Look& look, const WorkingTree* tree, const std::string& top) {
  return IndexModel(look, tree, top).play();
}

}  // namespace argvet::evidence
