#pragma once

#include <string>
#include <vector>

namespace argvet {

/// A rule of the user's in a host's settings that refuses a call, or has the host ask about it.
struct PermissionRule {
  /// As in `Bash(git push *)` or `Read(./private/**)`.
  std::string text;
  std::string file;
  bool denies = false;
};

struct PermissionRules {
  std::vector<PermissionRule> rules;
  /// The folders from which a relative path in them may count.
  std::vector<std::string> folders;
  /// A settings file that could not be read, and so may hold any rule. Empty if there is none.
  std::string unread_file;
};

}  // namespace argvet
