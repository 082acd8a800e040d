#pragma once

#include <map>
#include <optional>
#include <set>
#include <string>
#include <vector>

#include "saves/restore/loss.hpp"
#include "saves/restore/present.hpp"
#include "saves/store/store.hpp"

namespace argvet::saves {

/// Compares one area of a save with what came after it.
class Comparison {
 public:
  Comparison(Store& store, Present& present, const Save& save, const Part& part);

  /// What the call after the save took away, and is still gone. Later work is not in it, nor a file that was only added
  /// to, nor what the call handed to git. Looking for overwritten committed files is slow, and can be left out.
  std::vector<Loss> losses_of_call(bool with_overwritten_commits);
  /// All that is not as it was saved. `across_branches` takes in committed files that another branch lacks.
  std::vector<Loss> all_differences(bool across_branches);

 private:
  using Weight = Loss::Weight;

  struct NewFiles {
    std::vector<Entry> unread;
    std::set<std::string> contents;
  };

  void add(Loss::Kind kind, Weight weight, const Entry& entry) { losses_.push_back({kind, weight, top_, entry}); }
  std::string path_of(const Entry& entry) const { return join(top_, entry.name); }
  /// The area at the next save, or else at present.
  const Snapshot& next();
  const Snapshot& now();
  std::optional<std::string> saved_bytes(const Entry& entry) const;
  std::optional<std::string> next_bytes(const std::string& name);
  bool is_known_target(const Entry& entry, Footprint::Target::Harm harm) const;
  /// Whether the file changed when most calls would long have ended.
  bool is_late(const Entry* after) const;
  /// Whether somebody else changed the file: late, and after a call that is known not to touch it.
  bool is_later_work(const Entry* after) const;
  bool went_to_git(const std::string& name, const std::string& bytes);
  /// The digests of the files of this size that the call made or changed. A lost file among them was only renamed.
  const std::set<std::string>& new_contents(std::int64_t size);

  std::optional<Weight> weigh_file(const Entry& file);
  std::optional<Weight> weigh_staged(const Entry& staged);
  bool was_clean(const std::string& name) const;
  void find_removed_commits();
  void find_overwritten_commits();
  void add_staged_removals();
  void add_folders(bool of_call);
  bool add_repository();
  void add_refs(const Snapshot& after);
  void add_moved(const Entry& tip, const std::string& moved_to);
  bool was_applied(const Entry& stash);

  Store& store_;
  Present& present_;
  const Save& save_;
  std::string top_;
  bool is_tree_;
  Snapshot saved_;
  /// Nothing if there was no later save.
  std::optional<Snapshot> later_;
  /// Each of these is found when it is first needed.
  std::optional<std::set<std::string>> new_commits_;
  std::optional<std::map<std::int64_t, NewFiles>> new_files_;
  std::vector<Loss> losses_;
};

}  // namespace argvet::saves
