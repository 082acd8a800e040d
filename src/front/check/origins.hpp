#pragma once

#include <map>
#include <string>
#include <string_view>

#include "policy/configuration.hpp"

namespace argvet {

struct RuleOrigins {
  /// As the files are written, unless a lock overrules them.
  std::string_view tier;
  /// For each field that is not built in, the file that has the last word.
  std::map<std::string, std::string> files;
  bool awaits_trust = false;
};

RuleOrigins origins_of(const Configuration& configuration, const Rule& rule);

}  // namespace argvet
