#pragma once

#include "rules/format/rule_file.hpp"

// The packs, as tables that the build generates.
namespace argvet {

std::span<const Rule> built_in_rules();
std::span<const IndexEntry> built_in_index();

}  // namespace argvet
