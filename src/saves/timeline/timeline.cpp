#include "saves/timeline/timeline.hpp"

#include <algorithm>
#include <system_error>

#include "base/text.hpp"
#include "paths/classes.hpp"
#include "saves/timeline/attribution.hpp"
#include "workspace/real_workspace.hpp"

namespace argvet::saves {
namespace {

/// Past this many names, a look at the whole tree is quicker.
constexpr std::size_t kMostRoots = 64;

}  // namespace

void Scope::add(const Step& step) {
  if (!step.is_exact) trees.insert(step.trees.begin(), step.trees.end());
  targets.insert(targets.end(), step.targets.begin(), step.targets.end());
}

const View* Present::view(Id tree) const {
  const auto found = views.find(tree);
  return found == views.end() ? nullptr : &found->second;
}

class Timeline::Look {
 public:
  Look(Timeline& timeline, const Scope& scope, Deadline deadline, inventory::Inventory* shared)
      : store_(timeline.store_),
        index_(timeline.index()),
        trees_(timeline.trees_),
        scope_(scope),
        deadline_(deadline),
        own_inventory_(*workspace_, timeline.environment_.state_home + "/argvet"),
        copier_(store_, timeline.limits_, deadline),
        open_(index_.open_steps()),
        context_{store_,
                 shared != nullptr ? *shared : own_inventory_,
                 copier_,
                 targets_,
                 watched_,
                 share_of(deadline, 60),
                 share_of(deadline, 85)} {}

  Present run() {
    targets_.add(scope_.targets);
    if (scope_.is_before_call) watched_.add(scope_.targets);
    for (const Step& step : open_) {
      if (step.id != scope_.ending) watched_.add(step.targets);
    }
    take_receipts(trees_.cwd());
    if (scope_.receipt) receipts_.push_back(*scope_.receipt);
    for (const Id tree : scope_.trees) {
      trees_.follow_rename(tree);
      if (trees_[tree].kind == Tree::Kind::working) waiting_[tree].insert("");
    }
    for (const auto& [path, action] : targets_.all()) add_target(path, action);
    // A tree that is missing may turn up under another name within one that is there.
    while (!waiting_.empty()) {
      auto next = std::ranges::find_if(waiting_,
                                       [&](const auto& each) { return status_of(trees_[each.first].top).has_value(); });
      auto node = waiting_.extract(next == waiting_.end() ? waiting_.begin() : next);
      if (trees_[node.key()].top.starts_with('/')) look_at_tree(node.key(), std::move(node.mapped()));
    }
    record();
    present_.problem = copier_.problem();
    return std::move(present_);
  }

 private:
  void take_receipts(const std::string& folder) {
    if (!searched_.insert(folder).second) return;
    for (Receipt& receipt : receipts_in(folder, index_.totals().swept, store_.is_writable())) {
      for (const Key& key : receipt.written) {
        const std::vector<Target> written{{trees_.path_of(key), Footprint::Action::edit}};
        if (key.is_file() && trees_[key.tree].kind == Tree::Kind::elsewhere) targets_.add(written);
      }
      receipts_.push_back(std::move(receipt));
    }
  }

  /// Of an unknown program's words, only one that may name a document of the user's is worth a copy.
  bool is_worth_mention(const std::string& path) const {
    const std::optional<FileStatus> status = status_of(path);
    if (!trees_.is_in_home(path) || secrecy_of(path) != Secrecy::none) return false;
    return status ? (status->mode & S_IXUSR) == 0 || S_ISDIR(status->mode)
                  : status_of(std::string(parent_of(path))).has_value();
  }

  void add_target(const std::string& path, Footprint::Action action) {
    // Whatever was known below a folder goes with it.
    for (const auto& [id, tree] : trees_.all()) {
      const bool is_hit = is_within(tree.top, path) || is_within(path, tree.top + "/.git");
      if (tree.kind == Tree::Kind::working && action > Footprint::Action::change && is_hit) waiting_[id].insert("");
    }
    const std::string top = trees_.top_around(path);
    if (!top.empty() && action > Footprint::Action::mention) {
      const std::string_view name = relative_to(top, path);
      NameSet& roots = waiting_[trees_.find_or_add(Tree::Kind::working, top)];
      roots.emplace(is_within(name, ".git") ? "" : name);
    }
    // A new repository is still an entry of the tree around it.
    const std::string outer = top == path ? trees_.top_around(std::string(parent_of(path))) : top;
    if (top == path && !outer.empty() && action > Footprint::Action::mention)
      waiting_[trees_.find_or_add(Tree::Kind::working, outer)].emplace(relative_to(outer, path));
    if (outer.empty() && trees_.is_worth_saving(path) &&
        (action > Footprint::Action::mention || is_worth_mention(path)))
      waiting_[trees_.find_or_add(Tree::Kind::elsewhere, "/")].insert(path.substr(1));
  }

  /// Those that it has, and those that it had.
  std::vector<Id> repositories_of(const Tree& tree) {
    std::vector<Id> ids;
    for (const auto& [id, other] : trees_.all()) {
      if (other.kind == Tree::Kind::repository && other.worktree == tree.id) ids.push_back(id);
    }
    for (const std::string& folder : git::folders_of(context_.inventory.workspace(), tree.top)) {
      const Id id = trees_.find_or_add(Tree::Kind::repository, folder);
      std::erase(ids, id);
      ids.push_back(id);
    }
    return ids;
  }

  void look_at_tree(Id id, NameSet roots) {
    if (present_.views.contains(id)) return;
    View& view = present_.views[id] = {.tree = trees_[id], .roots = std::move(roots)};
    std::uint64_t git_stamp = 1;
    if (view.tree.kind == Tree::Kind::working) {
      take_receipts(view.tree.top);
      view.stamps = Stamps::load(store_.stamps_file(id), view.tree.stamps);
      view.repositories = repositories_of(view.tree);
      if (!git::folders_of(context_.inventory.workspace(), view.tree.top).empty())
        view.git = context_.inventory.workspace().repository(view.tree.top, deadline_);
      for (const Id repository : view.repositories)
        git_stamp += git_folders_.try_emplace(repository, trees_[repository].top).first->second.stamp << 1;
      const bool is_outdated =
          (git_stamp != view.tree.git_stamp && view.tree.git_failed == 0) || !view.stamps.has_entered("");
      if (is_outdated || view.roots.size() > kMostRoots || view.is_whole() || !status_of(view.tree.top))
        view.roots = {""};
    }
    add(view, look_at_files(view, stored_[id], git_stamp, context_));
    for (const Id repository : view.is_whole() ? view.repositories : std::vector<Id>())
      look_at_git_folder(repository, view);

    for (const Entries* entries : {&view.entries, &stored_[id]}) {
      for (const auto& [key, state] : *entries) {
        if (state.type != State::Type::nested || !is_in(key.name, view.roots)) continue;
        const std::string top = trees_.path_of(key);
        const Id nested = status_of(top + "/.git") ? trees_.find_or_add(Tree::Kind::working, top)
                                                   : trees_.find(Tree::Kind::working, top);
        if (nested != 0) waiting_[nested].insert("");
      }
    }
  }

  void look_at_git_folder(Id id, View& worktree) {
    const GitFolder& folder = git_folders_.at(id);
    if (!present_.views.contains(id)) {
      View& view =
          present_.views[id] = {.tree = trees_[id], .roots = {""}, .entries = index_.entries(id), .git = worktree.git};
      stored_[id] = view.entries;
      const bool is_shared =
          worktree.repositories.size() > 1 && id == worktree.repositories.back() && !folder.is_linked;
      if (!is_shared) view.tree.worktree = worktree.tree.id;
      if (const State* head = worktree.entry(Key::Kind::head, ""); head != nullptr && folder.is_linked)
        view.tree.detached_head = head->text.empty() ? head->object : "";
      add(view, look_at_repository(view, folder, context_));
    }
    if (const std::vector<std::string>& known = present_.views[id].tree.landmarks; !known.empty())
      worktree.tree.landmarks = known;
  }

  void add(View& view, std::vector<Change> changes) {
    for (Change& change : changes) {
      std::string path = trees_.path_of(change.key);
      findings_.push_back({std::move(change), std::move(path), &view});
    }
  }

  /// What a tree held when it was first seen is the work of the call that made its folder, if one did.
  Author founder_of(const View& view) const {
    const bool is_new =
        std::ranges::all_of(stored_.at(view.tree.id), [](const auto& entry) { return entry.second.is_absent(); });
    const auto born = is_new ? workspace_->birth_of(view.tree.top) : std::nullopt;
    const Time birth = born ? std::chrono::nanoseconds(born->time_since_epoch()).count() : 0;
    Author founder;
    for (const Step& step : open_) {
      if (step.time <= birth && (step.id == scope_.ending || open_.size() == 1)) founder = step.author;
    }
    return founder;
  }

  void store_view(View& view) {
    const Entries& stored = stored_[view.tree.id];
    const Author founder = founder_of(view);
    for (auto& [key, state] : view.entries) {
      if (state.authors.empty() && !state.is_absent()) state.authors = {founder};
      if (const auto old = stored.find(key); old == stored.end() || old->second != state) index_.put(key, state);
    }
    for (const auto& [key, state] : stored) {
      if (!view.entries.contains(key)) index_.erase(key);
    }
    if (view.stamps.is_modified() && store_.is_writable())
      view.tree.stamps = view.stamps.store(store_.stamps_file(view.tree.id));
    // The tree may have been recognised, or moved, since the look began.
    const Tree& latest = trees_[view.tree.id];
    std::tie(view.tree.top, view.tree.identity, view.tree.birthmark) =
        std::tie(latest.top, latest.identity, latest.birthmark);
    trees_.put(view.tree);
  }

  void mark_reversed(const Receipt& receipt) {
    std::map<Id, std::set<Key>> reversed;
    for (const auto& [step, key] : receipt.reversed) reversed[step].insert(key);
    for (const auto& [id, keys] : reversed) {
      const std::optional<Step> step = index_.step(id);
      for (Change& change : index_.changes_of(id)) {
        change.undone_by = receipt.step.id;
        if (step && keys.contains(change.key)) index_.put(change, *step);
      }
    }
    std::optional<Step> redone = receipt.redone != 0 ? index_.step(receipt.redone) : std::nullopt;
    if (!redone) return;
    redone->undone_by = receipt.step.id;
    index_.put(*redone);
    for (Change& change : index_.changes_undone_by(redone->id)) {
      change.undone_by = 0;
      if (const std::optional<Step> step = index_.step(change.step)) index_.put(change, *step);
    }
  }

  void record() {
    const auto ending = std::ranges::find(open_, scope_.ending, &Step::id);
    Step outside{.time = time_now(), .kind = Step::Kind::outside};
    Attribution attribution(trees_, open_, ending == open_.end() ? nullptr : &*ending, receipts_, outside);
    for (Finding& finding : findings_) attribution.assign(finding);
    find_moves(findings_, store_.contents());
    grade(findings_, store_.contents());
    credit(findings_, index_);
    for (auto& [id, view] : present_.views) {
      store_view(view);
      outside.trees.push_back(id);
    }
    // What a reversal replaced was there after all else that this look has found.
    std::stable_partition(findings_.begin(), findings_.end(),
                          [](const Finding& finding) { return !finding.step->is_reversal(); });
    for (Finding& finding : findings_) {
      if (finding.step->id == 0) index_.put(*finding.step);
      index_.put(finding.change, *finding.step);
      if (const std::optional<Step> loser = finding.mends ? index_.step(finding.mends->step) : std::nullopt) {
        finding.mends->undone_by = finding.step->id;
        index_.put(*finding.mends, *loser);
      }
      present_.changes.push_back(std::move(finding.change));
    }
    for (Receipt& receipt : receipts_) {
      index_.put(receipt.step);
      mark_reversed(receipt);
    }
  }

  Store& store_;
  Index& index_;
  Trees& trees_;
  const Scope& scope_;
  Deadline deadline_;
  std::unique_ptr<Workspace> workspace_ = real_workspace();
  inventory::Inventory own_inventory_;
  Copier copier_;
  std::vector<Step> open_;
  TargetMap targets_;
  TargetMap watched_;
  LookContext context_;
  std::set<std::string> searched_;
  std::deque<Receipt> receipts_;
  /// The trees that are yet to be looked at, each with its roots.
  std::map<Id, NameSet> waiting_;
  std::map<Id, GitFolder> git_folders_;
  /// Each view's entries as the index has them.
  std::map<Id, Entries> stored_;
  std::vector<Finding> findings_;
  Present present_;
};

Present Timeline::look(const Scope& scope, Deadline deadline, inventory::Inventory* shared) {
  return Look(*this, scope, deadline, shared).run();
}

}  // namespace argvet::saves
