#pragma once

#include <string>
#include <vector>

#include "rules/registry.hpp"

namespace argvet {

/// The rules, sorted by pack and then by id.
std::vector<const Rule*> by_pack(const Registry& registry);

/// The text of docs/reference/rules.md.
std::string rule_reference(const Registry& registry);

}  // namespace argvet
