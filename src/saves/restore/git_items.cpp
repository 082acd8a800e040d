#include <algorithm>

#include "base/text.hpp"
#include "saves/restore/restorer.hpp"

namespace argvet::saves {
namespace {

class GitRestorer {
 public:
  GitRestorer(const RestoreContext& context, const Chains& chains) : context_(context), chains_(chains) {}

  void run() {
    std::vector<const std::vector<Change>*> stashes;
    for (const auto& [key, chain] : chains_) {
      if (key.kind == Key::Kind::staged) attempt_to(context_, chain, [&](Outcome& outcome) { return stage(outcome); });
      if (key.kind == Key::Kind::head)
        attempt_to(context_, chain, [&](Outcome& outcome) { return advise_on_head(outcome); });
      if (key.kind == Key::Kind::ref)
        attempt_to(context_, chain, [&](Outcome& outcome) { return restore_ref(outcome); });
      if (key.kind == Key::Kind::stash) stashes.push_back(&chain);
    }
    std::ranges::stable_sort(stashes, {}, [](const std::vector<Change>* chain) { return chain->front().before.size; });
    for (const std::vector<Change>* chain : stashes)
      attempt_to(context_, *chain, [&](Outcome& outcome) { return restore_stash(outcome); });
    write_indexes();
  }

 private:
  bool is_kind(Step::Kind kind) const { return context_.selection.kind == kind; }

  /// Empty if the commit has no such file.
  git::Version committed_version(Id tree, const std::string& commit, const std::string& name) {
    const auto [files, is_new] = commits_.try_emplace({tree, commit});
    if (is_new && !commit.empty()) {
      for (git::File& file : context_.materials.git_of(tree).files_of(commit))
        files->second[file.path] = std::move(file.version);
    }
    return files->second[name];
  }

  git::Version version_of(const Key& key, const State& state) {
    return state.type == State::Type::committed ? committed_version(key.tree, state.object, key.name)
                                                : git::Version{state.mode, state.object};
  }

  const git::Index& index_of(Id tree) {
    if (!indexes_.contains(tree)) indexes_[tree] = context_.materials.git_of(tree).index();
    return indexes_[tree];
  }

  /// `write_indexes` finishes this for all files at once.
  bool stage(Outcome& outcome) {
    const auto& [key, before, after, harm] =
        std::tie(outcome.change.key, outcome.change.before, outcome.change.after, outcome.change.harm);
    // After a commit, `git reset` is what sets the index right.
    if (is_kind(Step::Kind::rewind) && chains_.contains({key.tree, Key::Kind::head})) return false;
    if (context_.is_rehearsal && !status_of(context_.history.trees()[key.tree].top + "/.git")) return true;
    const git::Index::Entry* entry = index_of(key.tree).find(key.name);
    const git::Version now = entry == nullptr ? git::Version() : git::Version{entry->mode, std::string(entry->id)};
    const git::Version wanted = version_of(key, before);
    if (now == wanted) return false;
    if (context_.selection.is_forced ? before.type == State::Type::committed && entry != nullptr
                                     : now != version_of(key, after)) {
      outcome.result = Outcome::Result::kept;
      outcome.detail = concat(
          {"another version has been staged since; `git show ", wanted.id.substr(0, 12), "` prints the old one"});
      return !context_.selection.is_forced && harm >= Harm::slight;
    }
    if (context_.is_rehearsal) return true;
    if (!wanted.id.empty() && harm >= Harm::replaceable) context_.materials.require_object(key.tree, wanted.id);
    staged_[key.tree].push_back({key.name, wanted});
    context_.written.push_back(key);
    return true;
  }

  void write_indexes() {
    for (const auto& [tree, files] : staged_) {
      try {
        context_.materials.git_of(tree).stage(files);
      } catch (const git::GitError& error) {
        for (Outcome& outcome : context_.outcomes) {
          if (outcome.change.key.kind != Key::Kind::staged || outcome.change.key.tree != tree) continue;
          outcome.result = Outcome::Result::failed;
          outcome.detail = concat({"git could not write its index, which may be locked (", error.what(), ")"});
        }
      }
    }
  }

  static bool advise(Outcome& outcome, const git::Repository& git, std::initializer_list<std::string> words) {
    outcome.result = Outcome::Result::not_moved;
    outcome.command = {"git", "-C", git.top()};
    outcome.command.insert(outcome.command.end(), words);
    return true;
  }

  /// The files are back, so only the branch and the index are left to follow.
  bool advise_on_head(Outcome& outcome) {
    if (!is_kind(Step::Kind::rewind)) return false;
    const git::Repository git = context_.materials.git_of(outcome.change.key.tree);
    const std::string& wanted = outcome.change.before.object;
    const git::Head now = git.head();
    if (now.commit == wanted) return false;
    advised_.insert("refs/heads/" + now.branch);
    if (now.commit != outcome.change.after.object && now.branch == outcome.change.after.text) {
      // `git reset` would take the later commits off the branch too.
      return advise(outcome, git, {"commit", "--patch"});
    }
    return wanted.empty() ? advise(outcome, git, {"update-ref", "-d", "HEAD"})
                          : advise(outcome, git, {"reset", wanted.substr(0, 12)});
  }

  void create(const Key& key, const std::string& commit) {
    context_.written.push_back(key);
    if (context_.is_rehearsal) return;
    context_.materials.require_object(key.tree, commit);
    context_.materials.git_of(key.tree).create_ref(key.name, commit, "argvet undo");
  }

  bool restore_ref(Outcome& outcome) {
    constexpr std::string_view kHeads = "refs/heads/";
    const Key& key = outcome.change.key;
    const std::string& wanted = outcome.change.before.object;
    const git::Repository git = context_.materials.git_of(key.tree);
    const std::string now = git::attempt([&] { return git.resolve(key.name); }).value_or("");
    if (now == wanted || advised_.contains(key.name)) return false;
    if (wanted.empty()) {
      if (!is_kind(Step::Kind::redo) || now != outcome.change.after.object || git.full_name_of("HEAD") == key.name)
        return false;
      if (!context_.is_rehearsal) git.delete_ref(key.name, now);
      context_.written.push_back(key);
      outcome.result = Outcome::Result::removed;
      return true;
    }
    const std::string name = key.name.substr(key.name.find('/', std::string_view("refs/").size()) + 1);
    const std::string spare = concat({"argvet-", std::to_string(outcome.change.step), "/", name});
    if (now.empty()) {
      // git cannot have both `topic` and `topic/two`.
      const auto is_in_the_way = [&](const git::Ref& ref) {
        return is_below(ref.name, key.name) || is_below(key.name, ref.name);
      };
      const bool is_free = std::ranges::none_of(
          git::attempt([&] { return git.refs(); }).value_or(std::vector<git::Ref>()), is_in_the_way);
      create(is_free ? key : Key{key.tree, key.kind, concat({kHeads, spare})}, wanted);
      if (is_free) return true;
      outcome.result = Outcome::Result::kept;
      outcome.detail = concat({"its name is taken, so it is now the branch ", spare});
      return true;
    }
    if (!context_.is_rehearsal) context_.materials.require_object(key.tree, wanted);
    const auto is_behind = git::attempt([&] { return git.is_ancestor(wanted, now); });
    if (is_behind == true && !is_kind(Step::Kind::rewind) && !key.name.starts_with("refs/tags/")) return false;
    // Commits that not even a reflog leads to would soon be pruned, so they get a branch of their own.
    const git::Commits alone{{wanted}, {git::Commits::kAllRefs, git::Commits::kReflogs}};
    if (git::attempt([&] { return git.count(alone); }) != 0U || outcome.change.harm == Harm::replaceable) {
      outcome.detail = spare;
      if (git.resolve(concat({kHeads, outcome.detail})).empty())
        create({key.tree, key.kind, concat({kHeads, outcome.detail})}, wanted + "^{}");
    }
    const std::string commit = wanted.substr(0, 12);
    if (!key.name.starts_with(kHeads)) return advise(outcome, git, {"update-ref", key.name, commit});
    // After `undo ID` the files are back already.
    if (context_.selection.is_forced && git.full_name_of("HEAD") == key.name)
      return advise(outcome, git, {"reset", commit});
    return git.full_name_of("HEAD") == key.name ? advise(outcome, git, {"reset", "--keep", commit})
                                                : advise(outcome, git, {"branch", "-f", name, commit});
  }

  bool restore_stash(Outcome& outcome) {
    const Key& key = outcome.change.key;
    const State& wanted = outcome.change.before;
    const git::Repository git = context_.materials.git_of(key.tree);
    const std::vector<git::Stash> stashes =
        git::attempt([&] { return git.stashes(); }).value_or(std::vector<git::Stash>());
    const auto found = std::ranges::find(stashes, key.name, &git::Stash::commit);
    if (wanted.is_absent() ? found == stashes.end() || !is_kind(Step::Kind::redo) : found != stashes.end())
      return false;
    context_.written.push_back(key);
    if (wanted.is_absent()) outcome.result = Outcome::Result::removed;
    if (context_.is_rehearsal) return true;
    if (wanted.is_absent()) {
      git.drop_stash(static_cast<std::size_t>(found - stashes.begin()));
      return true;
    }
    context_.materials.require_object(key.tree, key.name);
    git.store_stash({key.name, wanted.text.empty() ? "argvet undo" : wanted.text});
    return true;
  }

  const RestoreContext& context_;
  const Chains& chains_;
  std::map<std::pair<Id, std::string>, std::map<std::string, git::Version>> commits_;
  std::map<Id, git::Index> indexes_;
  std::map<Id, std::vector<git::File>> staged_;
  /// The branches that have had their advice.
  std::set<std::string> advised_;
};

}  // namespace

void restore_git_items(const RestoreContext& context, const Chains& chains) { GitRestorer(context, chains).run(); }

}  // namespace argvet::saves
