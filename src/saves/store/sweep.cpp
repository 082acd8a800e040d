#include "saves/store/sweep.hpp"

#include <unistd.h>

#include <algorithm>
#include <map>
#include <set>
#include <tuple>
#include <unordered_map>

#include "saves/store/kept_objects.hpp"

namespace argvet::saves {
namespace {

/// Why a file of the store is kept. The first go first.
enum class Need : std::uint8_t { none, replaceable, superseded, tidied, still_there, lost };

struct StoredFile {
  Need need = Need::none;
  /// When it was last of use.
  Time time = 0;
  std::int64_t bytes = 0;
};

Need need_for(const State& state, Need otherwise) {
  return state.is_generated() || (state.is_filtered && !state.object.empty()) ? Need::replaceable : otherwise;
}

class Sweep {
 public:
  Sweep(Store& store, Time now, Time oldest) : store_(store), index_(store.index()), now_(now), oldest_(oldest) {}

  void expire_records() {
    std::vector<Step> steps;
    index_.each_step([&](Step& step) {
      step_times_[step.id] = step.time;
      if (step.time < oldest_) steps.push_back(std::move(step));
      return true;
    });
    for (const Step& step : steps) index_.erase(step);
    std::vector<Turn> turns;
    index_.each_turn([&](Turn& turn) {
      if (turn.last_active < oldest_) turns.push_back(std::move(turn));
      return true;
    });
    for (const Turn& turn : turns) index_.erase(turn);
    for (const Tree& tree : index_.trees()) {
      if (tree.seen < oldest_ - kDay) {
        index_.erase(tree);
        remove_all(store_.objects_folder(tree.id));
        remove_all(store_.stamps_file(tree.id));
      } else if (tree.kind == Tree::Kind::elsewhere) {
        expire_entries_of(tree);
      }
    }
  }

  void weigh_files() {
    const std::string& folder = store_.contents().folder();
    for (const std::string& part : names_in(folder)) {
      for (const std::string& name : names_in(join(folder, part))) {
        const std::string path = join(join(folder, part), name);
        files_[path].bytes = disk_bytes(status_of(path).value_or(FileStatus()).size);
      }
    }
    for (const Change& change : index_.changes_from(0)) {
      const Time time = step_times_[change.step];
      const Need need = !change.is_open_loss()      ? Need::superseded
                        : change.harm == Harm::loss ? Need::lost
                                                    : Need::tidied;
      mark(change.before, need > Need::superseded ? need : need_for(change.before, need), time);
      mark(change.after, need_for(change.after, Need::superseded), time);
    }
    for (const Tree& tree : index_.trees()) {
      // A project that went unseen may have left its only copy here.
      const Need need = status_of(tree.top) ? Need::still_there : Need::lost;
      for (const auto& [key, state] : index_.entries(tree.id)) mark(state, need_for(state, need), tree.seen);
      if (tree.kind == Tree::Kind::repository) weigh_objects(tree, need);
    }
  }

  /// Returns whether lost work went.
  bool evict(std::int64_t most_bytes, Deadline deadline) {
    Totals& totals = index_.totals();
    std::vector<std::pair<StoredFile, const std::string*>> order;
    totals.bytes = totals.lost_bytes = 0;
    for (const auto& [path, file] : files_) {
      order.emplace_back(file, &path);
      totals.bytes += file.bytes;
    }
    std::ranges::sort(order, {}, [](const auto& each) { return std::pair(each.first.need, each.first.time); });
    // Some room is left, so that the next sweep is not due at once.
    const std::int64_t goal = totals.bytes > most_bytes ? most_bytes - most_bytes / 4 : most_bytes;
    bool has_evicted_losses = false;
    for (const auto& [file, path] : order) {
      const bool is_waste = file.need == Need::none && totals.damaged < oldest_;
      const bool goes = is_waste || totals.bytes > (file.need < Need::still_there ? goal : most_bytes);
      if (goes && !has_passed(deadline) && unlink(path->c_str()) == 0) {
        totals.bytes -= file.bytes;
        has_evicted_losses = has_evicted_losses || file.need == Need::lost;
      } else if (file.need == Need::lost) {
        totals.lost_bytes += file.bytes;
      }
    }
    return has_evicted_losses;
  }

 private:
  /// A file in no project is remembered for as long as a call that named it.
  void expire_entries_of(const Tree& elsewhere) {
    std::set<std::string, std::less<>> named;
    index_.each_step([&](const Step& step) {
      for (const Target& target : step.targets) named.insert(target.path);
      return true;
    });
    for (const auto& [key, state] : index_.entries(elsewhere.id)) {
      const std::string path = "/" + key.name;
      std::string_view root = path;
      while (root != "/" && !named.contains(root)) root = parent_of(root);
      if (root == "/") index_.erase(key);
    }
  }

  void mark(const State& state, Need need, Time time) {
    for (const std::string& path : store_.contents().files_of(state)) {
      const auto file = files_.find(path);
      if (file != files_.end() && std::tie(need, time) > std::tie(file->second.need, file->second.time))
        file->second = {need, time, file->second.bytes};
    }
  }

  /// Most of what git has dropped, it has packed anew.
  void weigh_objects(const Tree& repository, Need need) {
    const KeptObjects objects(store_, repository);
    for (const std::string& name : objects.names()) {
      const std::string path = join(objects.folder(), name);
      struct stat status {};
      if (lstat(path.c_str(), &status) != 0 || status.st_nlink > 1) continue;
      // Losing its other link has changed this time.
      const Time dropped = std::min<Time>(now_, status.st_ctime * kSecond);
      const Need own = status_of(join(repository.top, name)) ? Need::replaceable
                       : dropped < oldest_                   ? Need::none
                                                             : need;
      files_[path] = {own, dropped, disk_bytes(status.st_size)};
    }
  }

  Store& store_;
  Index& index_;
  Time now_;
  Time oldest_;
  std::map<Id, Time> step_times_;
  std::unordered_map<std::string, StoredFile> files_;
};

}  // namespace

bool sweep_if_due(Store& store, const SaveLimits& limits, Time now, Deadline deadline) {
  store.commit();
  Totals& totals = store.index().totals();
  auto total_bytes = static_cast<std::int64_t>(limits.total_bytes);
  for (const std::string& records : {Tables::journal_file(store.folder()), Tables::index_file(store.folder())})
    total_bytes -= std::min(total_bytes / 4, status_of(records).value_or(FileStatus()).size);
  if (std::abs(now - totals.swept) < kDay && totals.bytes <= total_bytes) return false;
  store.index().verify();
  Sweep sweep(store, now, now - static_cast<Time>(std::min<std::size_t>(limits.days, 10'000)) * kDay);
  sweep.expire_records();
  // The records go first, so that no crash brings back one whose copy is gone.
  store.index().compact();
  sweep.weigh_files();
  const bool has_evicted_losses = sweep.evict(total_bytes, deadline);
  totals.swept = now;
  store.commit();
  return has_evicted_losses;
}

}  // namespace argvet::saves
