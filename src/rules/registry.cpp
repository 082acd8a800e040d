#include "rules/registry.hpp"

#include <algorithm>

#include "rules/built_in.hpp"

namespace argvet {

Registry::Registry() : rules_(built_in_rules()), index_(built_in_index()) {}

void Registry::apply(std::string_view json_text, std::string_view file_name) {
  const auto arena = std::make_shared<Arena>();
  RuleSet set{{rules_.begin(), rules_.end()}, settings_};
  apply_rule_file(set, *arena, json_text, file_name, "custom", false);
  rules_ = arena->keep_all(set.rules);
  index_ = arena->keep_all(index_by_program(rules_));
  settings_ = std::move(set.settings);
  storage_.push_back(arena);
}

const Rule* Registry::find(std::string_view id) const {
  const auto rule = std::partition_point(rules_.begin(), rules_.end(), [&](const Rule& each) { return each.id < id; });
  return rule != rules_.end() && rule->id == id ? &*rule : nullptr;
}

std::span<const IndexEntry> Registry::for_program(std::string_view name) const {
  const auto first =
      std::partition_point(index_.begin(), index_.end(), [&](const IndexEntry& each) { return each.program < name; });
  return {first, std::find_if(first, index_.end(), [&](const IndexEntry& each) { return each.program != name; })};
}

bool Registry::is_on(const Rule& rule) const {
  const std::vector<std::string_view>& off = settings_.packs_off;
  return rule.tier != Verdict::allow && !settings_.disabled &&
         std::find(off.begin(), off.end(), rule.pack) == off.end();
}

}  // namespace argvet
