#pragma once

#include <span>
#include <string_view>
#include <vector>

#include "base/text.hpp"
#include "rules/rule.hpp"

namespace argvet {

/// Leads from a program's name to a rule with a pattern for it.
struct IndexEntry {
  std::string_view program;
  const Rule* rule = nullptr;
};

/// Sorted by program, and then in the order of the rules.
std::vector<IndexEntry> index_by_program(std::span<const Rule> rules);

}  // namespace argvet
