#include "saves/restore/undo.hpp"

#include <algorithm>
#include <map>
#include <stdexcept>
#include <system_error>

#include "base/text.hpp"
#include "paths/paths.hpp"
#include "saves/capture/capture.hpp"
#include "saves/restore/placing.hpp"

namespace argvet::saves {
namespace {

using Result = Outcome::Result;

constexpr std::size_t kUndoSaveMilliseconds = 120'000;

/// The rest of a tree's losses can be found only once these are back.
bool makes_repository(const Loss& loss) {
  return loss.kind == Loss::Kind::repository || (loss.kind == Loss::Kind::file && loss.entry.name == ".git");
}

git::File index_file_of(const Entry& entry) {
  const std::uint32_t mode = S_ISLNK(entry.mode) ? 0120000 : (entry.mode & S_IXUSR) != 0 ? 0100755 : 0100644;
  return {entry.name, {mode, entry.object}};
}

class Restorer {
 public:
  Restorer(Store& store, History& history, const Selection& selection, const SaveLimits& limits)
      : store_(store),
        history_(history),
        selection_(selection),
        before_(store, history.places(), limits, std::chrono::steady_clock::now()) {}

  UndoReport run() {
    std::vector<Loss> losses = history_.losses_in(selection_);
    if (std::ranges::any_of(losses, makes_repository)) {
      save_present(losses);
      for (const Loss& loss : losses) {
        if (makes_repository(loss)) attempt(loss);
      }
      history_.forget_present();
      losses = history_.losses_in(selection_);
      std::erase_if(losses, makes_repository);
    } else {
      save_present(losses);
    }
    check_out(losses);
    for (const Loss& loss : losses) attempt(loss);
    write_indexes();
    return std::move(report_);
  }

  /// Whether trying again could bring back more.
  bool may_do_more() const { return may_do_more_; }

 private:
  /// There is nothing to restore from.
  struct NoCopy : std::runtime_error {
    using std::runtime_error::runtime_error;
  };

  void save_present(const std::vector<Loss>& losses) {
    std::vector<std::string> tops;
    std::vector<Footprint::Target> targets;
    for (const Loss& loss : losses) {
      if (loss.top != "/" && (tops.empty() || tops.back() != loss.top) && resolved(loss.top) == loss.top) {
        tops.push_back(loss.top);
      }
      const auto status = loss.is_in_git_folder() ? std::nullopt : status_of(loss.path());
      if (status && !S_ISDIR(status->st_mode)) targets.push_back({loss.path()});
    }
    Save save{
        .home = history_.top(), .command = "argvet undo " + std::to_string(selection_.save.id), .before_undo = true};
    try {
      before_.list(tops, std::move(targets));
      before_.copy();
      before_.record(save, "");
      saved_as_ = save.id;
    } catch (const StoreError&) {
      // What is missing can come back all the same.
    }
  }

  void attempt(const Loss& loss) {
    Outcome outcome{loss};
    try {
      restore(outcome);
    } catch (const std::runtime_error& error) {
      outcome = {loss, Result::failed, error.what()};
      may_do_more_ = may_do_more_ || dynamic_cast<const NoCopy*>(&error) == nullptr;
    }
    report_.outcomes.push_back(std::move(outcome));
  }

  void restore(Outcome& outcome) {
    const Loss& loss = outcome.loss;
    switch (loss.kind) {
      case Loss::Kind::repository: return restore_repository(loss);
      case Loss::Kind::folder: return place_folder(loss.path(), loss.entry.mode);
      case Loss::Kind::file: return place_saved(loss.entry, free_path(outcome));
      case Loss::Kind::committed_file: return place_committed(loss, free_path(outcome));
      case Loss::Kind::staged: return stage(loss);
      case Loss::Kind::branch: return create_branch(loss, loss.entry.name);
      case Loss::Kind::moved_branch: return keep_reachable(outcome);
      case Loss::Kind::stash: return store_stash(loss);
    }
  }

  /// The loss's own path, unless what is there now would be lost in turn.
  std::string free_path(Outcome& outcome) {
    std::string path = outcome.loss.path();
    const auto status = status_of(path);
    if (!status) return path;
    if (!S_ISDIR(status->st_mode) && saved_as_ != 0 && before_.holds(path)) {
      report_.replaced_in = saved_as_;
      return path;
    }
    outcome.result = Result::put_beside;
    outcome.detail = concat({path, ".argvet-", std::to_string(selection_.save.id)});
    while (status_of(outcome.detail)) outcome.detail += '+';
    return outcome.detail;
  }

  void place_saved(const Entry& entry, const std::string& path) {
    if (entry.is_link()) return place_link(path, entry.text);
    if (entry.content.empty()) throw NoCopy("it was not saved: it passed a limit, or could not be read");
    place_file(path, entry.mode, [&](int descriptor) {
      if (!store_.contents().write_to(entry, descriptor, path)) throw NoCopy("its copy has expired, or is damaged");
    });
  }

  const git::Repository& git(const Loss& loss) { return history_.present(loss.top).git(); }

  /// Has git write the committed files among the drafts, where they get their line endings and modes.
  void check_out(const std::vector<Loss>& losses) {
    std::map<std::string, std::vector<git::File>> files;
    for (const Loss& loss : losses) {
      if (loss.kind == Loss::Kind::committed_file) files[loss.top].push_back(index_file_of(loss.entry));
    }
    for (const auto& [top, each] : files) {
      try {
        const std::string folder = store_.contents().draft("checkout-" + std::to_string(checkouts_.size()));
        history_.present(top).git().check_out(each, folder, store_.contents().draft("index"));
        checkouts_[top] = folder;
      } catch (const std::runtime_error&) {
        // With no room among the drafts, the files are read from git one by one.
      }
    }
  }

  void place_committed(const Loss& loss, const std::string& path) {
    const auto folder = checkouts_.find(loss.top);
    const std::string draft = folder == checkouts_.end() ? "" : join(folder->second, loss.entry.name);
    const auto status = status_of(draft);
    const bool is_drafted = status && S_ISREG(status->st_mode) && status->st_size >= loss.entry.size;
    const auto most_bytes = static_cast<std::size_t>(is_drafted ? status->st_size : loss.entry.size);
    const auto bytes = is_drafted ? bytes_of(draft, most_bytes) : blob_if_any(git(loss), loss.entry.object, most_bytes);
    if (!bytes) throw NoCopy("git no longer has it");
    if (S_ISLNK(loss.entry.mode)) return place_link(path, *bytes);
    place_file(path, is_drafted ? status->st_mode : loss.entry.mode, [&](int descriptor) {
      if (!write_bytes(descriptor, *bytes)) fail_at(path);
    });
  }

  /// The saved files of one of git's folders.
  std::optional<Snapshot> git_files(std::string_view folder) {
    for (const Part& part : selection_.save.parts) {
      if (part.area.kind == Area::Kind::git_folder && part.area.top == folder) {
        return store_.index().snapshot(part.area, part.version);
      }
    }
    return std::nullopt;
  }

  /// Puts back the entries that are missing or have been emptied.
  void refill(const std::string& folder, const Snapshot& files, std::string_view part) {
    for (const Entry* entry : files.within(Entry::Kind::folder, part))
      place_folder(join(folder, entry->name), entry->mode);
    for (const Entry* entry : files.within(Entry::Kind::file, part)) {
      const auto status = status_of(join(folder, entry->name));
      if (!status || (status->st_size == 0 && entry->size > 0)) place_saved(*entry, join(folder, entry->name));
    }
  }

  void restore_repository(const Loss& loss) {
    const std::string& folder = loss.entry.name;
    const std::optional<Snapshot> files = git_files(folder);
    const auto is_copied = [&](const Entry* entry) { return entry->is_link() || store_.contents().has(*entry); };
    const bool has_objects = names_in(join(folder, "objects")).value_or(std::vector<std::string>()).size() > 2 ||
                             !names_in(join(folder, "objects/pack")).value_or(std::vector<std::string>()).empty();
    if (!files || (!has_objects && (files->covers(Entry::Kind::left_out, "objects") ||
                                    !std::ranges::all_of(files->within(Entry::Kind::file, "objects"), is_copied)))) {
      throw NoCopy("git's objects were not saved, since they passed a limit");
    }
    refill(folder, *files, "");
    // `git init` has left its own settings in the place of the remotes, and an unborn branch in HEAD.
    for (const char* name : {"config", "HEAD"}) {
      const Entry* entry = files->find(Entry::Kind::file, name);
      const std::string path = join(folder, name);
      if (entry != nullptr && !is_as_saved(path, *entry) && before_.holds(path)) place_saved(*entry, path);
    }
  }

  void require_object(const Loss& loss) {
    if (git(loss).has_object(loss.entry.object)) return;
    for (const std::string& folder : git_folders_of(loss.top)) {
      if (const std::optional<Snapshot> files = git_files(folder)) refill(folder, *files, "objects");
    }
    if (!git(loss).has_object(loss.entry.object)) throw NoCopy("git no longer has " + loss.entry.object);
  }

  /// `write_indexes` finishes this for all files at once.
  void stage(const Loss& loss) {
    Present& present = history_.present(loss.top);
    const Entry* head = present.snapshot().head();
    const Entry* committed =
        present.files_of(head == nullptr ? "" : head->object).find(Entry::Kind::file, loss.entry.name);
    if ((committed == nullptr || committed->object != loss.entry.object) && !git(loss).has_object(loss.entry.object)) {
      if (store_.contents().has(loss.entry)) {
        git(loss).write_blob(store_.contents().path_of(loss.entry.content));
      }
      require_object(loss);
    }
    if (const Entry* replaced = present.snapshot().find(Entry::Kind::staged, loss.entry.name);
        replaced != nullptr && !replaced->object.empty()) {
      if (saved_as_ == 0) throw std::runtime_error("what is staged in its place could not be saved");
      report_.replaced_in = saved_as_;
    }
    staged_[loss.top].push_back(index_file_of(loss.entry));
  }

  void write_indexes() {
    for (const auto& [top, lines] : staged_) {
      std::string problem = "git could not write its index, which may be locked";
      try {
        history_.present(top).git().stage(lines);
        continue;
      } catch (const git::GitError& error) {
        problem += concat({" (", error.what(), ")"});
      }
      may_do_more_ = true;
      for (Outcome& outcome : report_.outcomes) {
        if (outcome.loss.kind == Loss::Kind::staged && outcome.loss.top == top)
          outcome = {outcome.loss, Result::failed, problem};
      }
    }
  }

  void create_branch(const Loss& loss, const std::string& name) {
    require_object(loss);
    const std::string ref = "refs/heads/" + name;
    if (git(loss).resolve(ref) != loss.entry.object) git(loss).create_ref(ref, loss.entry.object, "argvet undo");
  }

  /// Commits that not even a reflog leads to would soon be pruned, so they get a branch of their own.
  void keep_reachable(Outcome& outcome) {
    const Loss& loss = outcome.loss;
    outcome.result = Result::left;
    if (history_.present(loss.top).is_reachable(loss.entry.object)) return;
    outcome.result = Result::put_beside;
    outcome.detail = concat(
        {"argvet-", std::to_string(selection_.save.id), "/", loss.entry.name.empty() ? "detached" : loss.entry.name});
    create_branch(loss, outcome.detail);
  }

  void store_stash(const Loss& loss) {
    if (std::ranges::count(git(loss).stashes(), loss.entry.object, &git::Stash::commit) > 0) return;
    require_object(loss);
    const std::string message = loss.entry.text.empty() ? "argvet undo" : loss.entry.text;
    git(loss).store_stash({loss.entry.object, message});
  }

  Store& store_;
  History& history_;
  const Selection& selection_;
  Capture before_;
  std::int64_t saved_as_ = 0;
  /// By the top of each tree.
  std::map<std::string, std::string> checkouts_;
  std::map<std::string, std::vector<git::File>> staged_;
  bool may_do_more_ = false;
  UndoReport report_;
};

}  // namespace

UndoReport undo(Store& store, History& history, const Selection& selection, SaveLimits limits) {
  limits.save_ms = std::max(limits.save_ms, kUndoSaveMilliseconds);
  Restorer restorer(store, history, selection, limits);
  UndoReport report = restorer.run();
  try {
    if (selection.paths.empty() && !restorer.may_do_more()) store.index().mark_undone(selection.save.id);
  } catch (const StoreError&) {
    // The files are back, and that matters more than the mark.
  }
  return report;
}

}  // namespace argvet::saves
