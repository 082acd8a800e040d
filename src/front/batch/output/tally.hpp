#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <map>
#include <string>
#include <string_view>
#include <unordered_map>
#include <vector>

#include <optional>
#include "front/batch/judge.hpp"

namespace argvet {

/// A command, cut down to the surroundings of its offending part.
struct Excerpt {
  std::string before;
  std::string offending;
  std::string after;

  Excerpt within(std::size_t most_bytes) const;
};

struct Example {
  Excerpt text;
  /// Where it first occurs, and how often in all.
  std::string place;
  std::size_t count = 1;
  /// The finding's why, and what to run instead.
  std::string why;
};

struct Group {
  /// All its commands, also those that are not kept as examples.
  std::size_t count = 0;
  std::vector<Example> examples;
  /// By `key_of`, an index into `examples`.
  std::unordered_map<std::uint64_t, std::size_t> places;

  std::size_t unlisted() const;
};

/// What the commands of a group share.
struct GroupKey {
  /// "a, b", or empty if no rule fired.
  std::string rules;
  Verdict verdict = Verdict::allow;
  /// The earlier verdict of a change, or the label of a wrong answer.
  std::string expected;

  auto operator<=>(const GroupKey&) const = default;  // NOLINT(modernize-use-nullptr): it misreads <=>
};

using Groups = std::map<GroupKey, Group>;

/// How much a tally keeps, which bounds its memory.
struct Capacity {
  std::size_t examples_per_rule = 0;
  std::size_t example_bytes = 0;
  /// For changes and wrong answers together.
  std::size_t listed = 0;
};

/// The counts and examples of a run.
struct Tally {
  Capacity capacity;
  /// The configuration's, for redacting examples.
  std::span<const NamedProgram> programs;
  bool has_baseline = false;

  std::size_t commands = 0;
  std::size_t broken = 0;
  /// Nothing unless proofs were sought.
  std::optional<std::size_t> proved;
  std::array<std::size_t, 4> verdicts{};
  /// A command counts once under each rule that fired, or else under no rule.
  Groups by_rule;

  /// Compared with the baseline.
  std::size_t stricter = 0;
  std::size_t looser = 0;
  std::size_t unknown = 0;
  Groups changes;

  std::size_t labelled = 0;
  Groups misses;
  Groups false_alarms;

  void add(std::string_view file, const Judged& item);
};

std::size_t count_of(const Groups& groups);

/// The strictest first, then the largest.
std::vector<const Groups::value_type*> ranked(const Groups& groups);

}  // namespace argvet
