#pragma once

#include <memory>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "base/arena.hpp"
#include "base/budget.hpp"
#include "rules/format/index.hpp"
#include "rules/format/rule_file.hpp"
#include "rules/rule.hpp"

namespace argvet {

struct Policy;

/// The rules and limits in force. It starts as the built-in packs, at no cost, and is cheap to copy. Once built it may
/// be shared between threads.
class Registry {
 public:
  Registry();

  /// Lays a configuration file over what is there. Throws ConfigError, and then nothing has changed.
  void apply(std::string_view json_text, std::string_view file_name);
  /// The same for a parsed file. With `faults`, a part that is wrong is only left out, and reported there.
  void apply(const nlohmann::json& document, std::string_view file_name, std::vector<std::string>* faults);

  /// Sorted by id, with those that are off.
  std::span<const Rule> rules() const { return rules_; }
  const Rule* find(std::string_view id) const;
  const Rule* find(RuleId id) const { return find(id.text()); }
  /// The rules with a pattern for this program.
  std::span<const IndexEntry> for_program(std::string_view name) const;

  /// Whether neither its tier, its pack nor `disabled` turns it off.
  bool is_on(const Rule& rule) const;
  const Settings& settings() const { return settings_; }
  const Limits& limits() const { return settings_.limits; }

  /// Takes the limits of reading from `other`, but not those that are a rule's threshold.
  void read_as_far_as(const Registry& other);
  void drop_exceptions() { settings_.exceptions.clear(); }
  /// Null if this registry alone decides.
  const Policy* policy() const { return policy_.get(); }
  void set_policy(std::shared_ptr<const Policy> policy) { policy_ = std::move(policy); }

 private:
  std::span<const Rule> rules_;
  std::span<const IndexEntry> index_;
  Settings settings_;
  std::vector<std::shared_ptr<Arena>> storage_;
  std::shared_ptr<const Policy> policy_;
};

}  // namespace argvet
