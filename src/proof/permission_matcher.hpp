#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "base/permission_rule.hpp"
#include "flow/trace.hpp"

namespace argvet::proof {

/// Applies the user's rules in the host's settings to what a line really runs, which the host does not see. It errs
/// towards a match: a word that the line does not fix may be anything. Each answer is null if no rule can apply, and
/// else one that denies, if there is one.
class PermissionMatcher {
 public:
  /// `permissions` must outlive it.
  PermissionMatcher(const PermissionRules& permissions, std::string_view home);

  const PermissionRule* for_commands(std::string_view text, const Trace& trace) const;
  /// `path` is absolute and normal.
  const PermissionRule* for_path(std::string_view path, Access access) const;

 private:
  struct Pattern {
    const PermissionRule* rule;
    std::string text;
  };

  void add_paths(const PermissionRule& rule, std::string_view pattern, std::vector<Pattern>& patterns) const;

  const PermissionRules& permissions_;
  std::string home_;
  std::vector<Pattern> commands_;
  std::vector<Pattern> reads_;
  std::vector<Pattern> edits_;
};

/// The same for a whole command, by its argvs and its effects. Throws Unreadable.
const PermissionRule* permission_rule_for(const Request& request, const PermissionRules& permissions,
                                          Workspace& workspace);

}  // namespace argvet::proof
