#include "rules/registry.hpp"

#include <algorithm>

#include "base/json_place.hpp"
#include "programs/configured.hpp"
#include "rules/built_in.hpp"

namespace argvet {

Registry::Registry() : rules_(built_in_rules()), index_(built_in_index()) {
  settings_.packs_off.assign(packs_off_by_default().begin(), packs_off_by_default().end());
}

void Registry::apply(std::string_view json_text, std::string_view file_name) {
  apply(parse_rule_file(json_text, file_name), file_name, nullptr);
}

void Registry::apply(const nlohmann::json& document, std::string_view file_name, std::vector<std::string>* faults) {
  const auto arena = std::make_shared<Arena>();
  RuleSet set{{rules_.begin(), rules_.end()}, settings_};
  apply_rule_file(set, {document, file_name, {}, *arena, faults}, kCustomPack, add_configured_programs);
  set.settings.files.push_back(arena->keep_text(file_name));
  rules_ = arena->keep_all(set.rules);
  index_ = arena->keep_all(index_by_program(rules_));
  storage_.push_back(arena);
  settings_ = std::move(set.settings);
}

void Registry::read_as_far_as(const Registry& other) {
  const std::size_t inline_code_chars = settings_.limits.inline_code_chars;
  settings_.limits = other.limits();
  settings_.limits.inline_code_chars = inline_code_chars;
}

const Rule* Registry::find(std::string_view id) const {
  const auto rule = std::ranges::lower_bound(rules_, id, {}, &Rule::id);
  return rule != rules_.end() && rule->id == id ? &*rule : nullptr;
}

std::span<const IndexEntry> Registry::for_program(std::string_view name) const {
  return {std::ranges::lower_bound(index_, name, {}, &IndexEntry::program),
          std::ranges::upper_bound(index_, name, {}, &IndexEntry::program)};
}

bool Registry::is_on(const Rule& rule) const {
  return rule.tier != Verdict::allow && !settings_.disabled && std::ranges::count(settings_.packs_off, rule.pack) == 0;
}

}  // namespace argvet
