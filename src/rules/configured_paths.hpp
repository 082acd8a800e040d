#pragma once

#include <string>
#include <string_view>

#include "rules/context.hpp"

namespace argvet {

/// What a path in the configuration names on this machine, and everything below that.
class Area {
 public:
  Area(const RuleContext& context, const ConfiguredPath& configured);

  /// From now on it also holds the same places in `tree`, if that is another worktree of its repository.
  void extend_to_worktree(const std::string& tree);
  /// `text` with the top of that worktree, if it starts with that, replaced by the top of the area's own.
  std::string in_own_tree(std::string_view text) const;

  /// Whether all that `path` may name lies in it.
  bool holds(const Path& path) const;
  /// For a rule that is about no file: the program runs here, and is given nothing that may lead elsewhere.
  bool holds(const Invocation& invocation) const;
  /// `place` is absolute, with its links resolved.
  bool holds_place(std::string_view place) const;
  /// An absolute shell pattern, with the links before its first wildcard resolved.
  const std::string& pattern() const { return real_pattern_; }

 private:
  std::string real(std::string_view path) const;

  const RuleContext& context_;
  std::string pattern_;
  std::string real_pattern_;
  std::string own_tree_;
  std::string other_tree_;
};

/// Whether `place` lies in one of the configuration's `protected_paths`.
bool is_protected(const RuleContext& context, std::string_view place);

}  // namespace argvet
