#pragma once

#include <cstddef>
#include <cstdint>
#include <span>
#include <string_view>
#include <vector>

#include "base/text.hpp"
#include "rules/rule.hpp"

namespace argvet {

/// Leads from a program's name to a rule with a pattern for it.
struct IndexEntry {
  /// Of `program`.
  std::uint64_t hash = 0;
  std::string_view program;
  /// How many of the program's entries there are from this one on.
  std::size_t remaining = 0;
  /// The `subcommand_bit` of each first operand with which the rule can match.
  std::uint64_t subcommands = 0;
  const Rule* rule = nullptr;
};

/// Words with different bits differ. Equal bits prove nothing.
constexpr std::uint64_t subcommand_bit(std::string_view word) { return std::uint64_t{1} << hash_of(word) % 61; }

/// For a command whose first argument is no known operand. A pattern that knows of more options with a value may then
/// find another subcommand.
inline constexpr std::uint64_t kUnsettledSubcommand = std::uint64_t{1} << 63;

/// Sorted by hash. A program's entries stand together, in the order of the rules.
std::vector<IndexEntry> index_by_program(std::span<const Rule> rules);

}  // namespace argvet
