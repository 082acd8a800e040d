#include "rules/format/index.hpp"

#include <algorithm>
#include <tuple>

namespace argvet {
namespace {

std::uint64_t subcommands_of(const Pattern& pattern) {
  if (pattern.subcommand.empty() || pattern.subcommand.find_first_of("*?[\\") != npos) return UINT64_MAX;
  std::uint64_t bits = pattern.may_take_more_values() ? kUnsettledSubcommand : 0;
  for (const std::string_view subcommand : Split(pattern.subcommand, '|')) bits |= subcommand_bit(subcommand);
  return bits;
}

}  // namespace

std::vector<IndexEntry> index_by_program(std::span<const Rule> rules) {
  std::vector<IndexEntry> index;
  for (const Rule& rule : rules) {
    const auto own = static_cast<std::ptrdiff_t>(index.size());
    for (const Pattern& pattern : rule.patterns) {
      for (const std::string_view program : Split(pattern.command, '|')) {
        auto entry = std::ranges::find(index.begin() + own, index.end(), program, &IndexEntry::program);
        if (entry == index.end()) entry = index.insert(entry, {hash_of(program), program, 1, 0, &rule});
        entry->subcommands |= subcommands_of(pattern);
      }
    }
  }
  std::ranges::sort(index, {},
                    [](const IndexEntry& entry) { return std::tuple(entry.hash, entry.program, entry.rule); });
  for (std::size_t at = index.size(); at-- > 1;) {
    if (index[at - 1].program == index[at].program) index[at - 1].remaining += index[at].remaining;
  }
  return index;
}

}  // namespace argvet
