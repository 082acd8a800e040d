#pragma once

#include <deque>
#include <unordered_map>
#include <vector>

#include "programs/code/value.hpp"

namespace argvet::code {

/// The variables of code that is followed in the order of its text. One that a branch gave a second value is no longer
/// known once that branch is over.
class Variables {
 public:
  struct Entry {
    Value value;
    /// The branch that replaced an earlier value, or 0.
    std::size_t branch = 0;
  };
  /// The variables of one call of a function.
  struct Scope {
    Scope* outer = nullptr;
    std::unordered_map<std::string_view, Entry> entries;
  };

  Scope& new_scope(Scope* outer) { return scopes_.emplace_back(Scope{outer}); }

  std::optional<Value> find(Scope& scope, std::string_view name) const {
    const Scope* owner = owner_of(scope, name);
    if (owner == nullptr) return std::nullopt;
    const Entry& entry = owner->entries.at(name);
    return is_over_[entry.branch] ? Value{} : entry.value;
  }
  void declare(Scope& scope, std::string_view name, const Value& value) {
    const auto [entry, is_new] = scope.entries.try_emplace(name, Entry{value});
    if (!is_new) entry->second = {value, branch_};
  }
  /// Sets the variable in the scope that has it, or else in `scope`.
  void assign(Scope& scope, std::string_view name, const Value& value) {
    Scope* owner = owner_of(scope, name);
    declare(owner != nullptr ? *owner : scope, name, value);
  }

  /// Calls `steps` as a branch, which may not be taken.
  template <class Steps>
  void in_branch(const Steps& steps) {
    const std::size_t outer = branch_;
    branch_ = is_over_.size();
    is_over_.push_back(false);
    steps();
    is_over_[branch_] = true;
    branch_ = outer;
  }

 private:
  static Scope* owner_of(Scope& scope, std::string_view name) {
    Scope* each = &scope;
    while (each != nullptr && !each->entries.contains(name)) each = each->outer;
    return each;
  }

  std::deque<Scope> scopes_;
  std::vector<bool> is_over_{false};
  std::size_t branch_ = 0;
};

}  // namespace argvet::code
