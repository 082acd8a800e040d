#pragma once

#include <cstdint>
#include <deque>
#include <set>
#include <string>
#include <utility>

#include "front/batch/input/record.hpp"
#include "rules/rule.hpp"

namespace argvet {

/// A verdict, and the rules that gave it.
struct PastResult {
  Verdict verdict = Verdict::allow;
  std::set<std::string> rules;

  auto operator<=>(const PastResult&) const = default;  // NOLINT(modernize-use-nullptr): it misreads <=>
};

template <class Findings>
PastResult outcome_of(Verdict verdict, const Findings& findings) {
  PastResult outcome{verdict};
  for (const auto& finding : findings) {
    if (finding.verdict == verdict) outcome.rules.insert(finding.rule);
  }
  return outcome;
}

/// A hash of the command and its directory that is the same after they are written to a result file and read back.
std::uint64_t key_of(const Record& record);

/// The outcomes in an earlier result file, at 8 bytes for each command that was allowed.
class Baseline {
 public:
  /// Reports each broken line and goes on. Throws UsageError if the file holds no result at all.
  Baseline(const std::string& path, std::size_t threads);

  /// Null for a command that the file does not hold.
  const PastResult* find(const Record& record) const;
  std::size_t broken_lines() const { return broken_lines_; }

 private:
  /// Both are sorted; of two results for one command, the stricter is first. A deque grows without a second copy.
  std::deque<std::uint64_t> allowed_;
  std::deque<std::pair<std::uint64_t, const PastResult*>> flagged_;
  std::set<PastResult> outcomes_;
  PastResult allow_;
  std::size_t broken_lines_ = 0;
};

}  // namespace argvet
