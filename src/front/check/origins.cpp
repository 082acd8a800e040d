#include "front/check/origins.hpp"

#include <nlohmann/json.hpp>

#include "base/json/lookup.hpp"
#include "rules/policy.hpp"

namespace argvet {
namespace {

Verdict tier_in(const Registry& registry, std::string_view id) {
  const Rule* rule = registry.find(id);
  return rule != nullptr && registry.is_on(*rule) ? rule->tier : Verdict::allow;
}

void note_fields(const Layer& layer, const Rule& rule, std::map<std::string, std::string>& files) {
  if (const ForeignJson* entry = value_at(*layer.document, {"entries", rule.id})) {
    for (const auto& field : entry->items()) files[field.key() == "patterns" ? "pattern" : field.key()] = layer.file;
  }
  if (value_at(*layer.document, {"packs", rule.pack}) != nullptr) files["pack"] = layer.file;
  if (layer.document->contains("disabled")) files["disabled"] = layer.file;
}

}  // namespace

RuleOrigins origins_of(const Configuration& configuration, const Rule& rule) {
  RuleOrigins origins;
  for (const Layer& layer : configuration.layers) note_fields(layer, rule, origins.files);
  Verdict tier = tier_in(as_written(configuration.registry), rule.id);
  for (const Policy::Lock& lock : configuration.registry.policy()->locks) {
    const Rule* locked = lock.registry.find(rule.id);
    if (locked == nullptr || !locked->locked || tier_in(lock.registry, rule.id) <= tier) continue;
    tier = tier_in(lock.registry, rule.id);
    origins.files["tier"] = lock.file;
  }
  origins.tier = tier == Verdict::allow ? "off" : name_of(tier);
  origins.awaits_trust = tier_in(configuration.registry, rule.id) > tier;
  return origins;
}

}  // namespace argvet
