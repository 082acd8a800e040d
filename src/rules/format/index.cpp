#include "rules/format/index.hpp"

#include <algorithm>
#include <set>

namespace argvet {
std::vector<IndexEntry> index_by_program(std::span<const Rule> rules) {
  std::vector<IndexEntry> index;
  for (const Rule& rule : rules) {
    std::set<std::string_view> programs;
    for (const Pattern& pattern : rule.patterns) {
      for (const std::string_view program : Split(pattern.command, '|')) programs.insert(program);
    }
    for (const std::string_view program : programs) index.push_back({program, &rule});
  }
  std::ranges::stable_sort(index, {}, &IndexEntry::program);
  return index;
}

}  // namespace argvet
