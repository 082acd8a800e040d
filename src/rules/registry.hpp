#pragma once

#include <memory>
#include <span>
#include <string_view>
#include <vector>

#include "base/arena.hpp"
#include "base/budget.hpp"
#include "rules/format/rule_file.hpp"
#include "rules/rule.hpp"

namespace argvet {

/// The rules and limits in force. It starts as the built-in packs, at no cost, and is cheap to copy. Once built it may
/// be shared between threads.
class Registry {
 public:
  Registry();

  /// Lays a configuration file over what is there. Throws ConfigError, and then nothing has changed.
  void apply(std::string_view json_text, std::string_view file_name);

  /// Sorted by id, with those that are off.
  std::span<const Rule> rules() const { return rules_; }
  const Rule* find(std::string_view id) const;
  /// The rules with a pattern for this program.
  std::span<const IndexEntry> for_program(std::string_view name) const;

  /// Whether neither its tier, its pack nor `disabled` turns it off.
  bool is_on(const Rule& rule) const;
  const Settings& settings() const { return settings_; }
  const Limits& limits() const { return settings_.limits; }

 private:
  std::span<const Rule> rules_;
  std::span<const IndexEntry> index_;
  Settings settings_;
  std::vector<std::shared_ptr<Arena>> storage_;
};

}  // namespace argvet
