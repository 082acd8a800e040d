#include <array>
#include <set>
#include <unordered_map>

#include "saves/timeline/grading.hpp"
#include "saves/timeline/overlap.hpp"

namespace argvet::saves {
namespace {

/// A rename shows in the inode, and a copy or a move to another disk in the content.
void find_exact_moves(std::vector<Finding>& findings, std::set<const Finding*>& taken) {
  std::unordered_multimap<std::uint64_t, Finding*> arrivals;
  const auto marks = [](const State& state) {
    return std::array{state.identity, state.content.empty() || state.size == 0 ? 0 : mixed(0, state.content)};
  };
  for (Finding& finding : findings) {
    for (const std::uint64_t mark : marks(finding.change.after)) {
      if (mark != 0 && finding.change.key.is_file()) arrivals.emplace(mark, &finding);
    }
  }
  for (const std::size_t way : {0, 1}) {
    for (Finding& finding : findings) {
      const State& before = finding.change.before;
      if (finding.moved_to != nullptr || before.type == State::Type::folder) continue;
      for (auto [next, end] = arrivals.equal_range(marks(before)[way]); next != end; ++next) {
        const State& after = next->second->change.after;
        // A new folder often gets the inode of one that has just gone.
        const bool is_other = (!before.content.empty() && !after.content.empty() && before.content != after.content) ||
                              (S_ISDIR(before.mode) && before.type != after.type);
        if (next->second == &finding || is_other || !taken.insert(next->second).second) continue;
        finding.moved_to = next->second;
        arrivals.erase(next);
        break;
      }
    }
  }
}

/// A file that is gone has moved if a new one has three quarters of its lines.
void find_edited_moves(std::vector<Finding>& findings, std::set<const Finding*>& taken, const Contents& contents) {
  constexpr std::int64_t kMostBytesInAll = 16 << 20;
  const auto is_small_work = [](const State& state) {
    return state.type == State::Type::file && !state.content.empty() && !state.is_generated() && state.size < (1 << 20);
  };
  std::vector<Finding*> arrivals;
  for (Finding& finding : findings) {
    if (finding.change.before.is_absent() && is_small_work(finding.change.after) && !taken.contains(&finding))
      arrivals.push_back(&finding);
  }
  std::int64_t bytes_left = kMostBytesInAll;
  for (Finding& gone : findings) {
    const State& before = gone.change.before;
    if (gone.moved_to != nullptr || !gone.change.after.is_absent() || !is_small_work(before)) continue;
    for (Finding* arrival : arrivals) {
      const State& after = arrival->change.after;
      if (taken.contains(arrival) || after.size < before.size / 2 || after.size / 4 > before.size) continue;
      if ((bytes_left -= disk_bytes(before.size) + disk_bytes(after.size)) < 0) return;
      const Shortfall missing =
          shortfall(contents.read(before.content).value_or(""), contents.read(after.content).value_or(""));
      if (missing.all == 0 || 4 * missing.all_lost > missing.all || lacks_secret(gone, after, contents)) continue;
      gone.moved_to = arrival;
      taken.insert(arrival);
      break;
    }
  }
}

}  // namespace

void find_moves(std::vector<Finding>& findings, const Contents& contents) {
  std::set<const Finding*> taken;
  find_exact_moves(findings, taken);
  find_edited_moves(findings, taken, contents);
}

}  // namespace argvet::saves
