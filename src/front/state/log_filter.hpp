#pragma once

#include <string>
#include <vector>

#include "front/state/log.hpp"

namespace argvet {

/// The options of `argvet log` that choose records, as they were typed. An empty one chooses all.
struct LogFilter {
  std::string since;
  std::string until;
  std::string rule;
  std::string repository;
  std::string conversation;
};

/// Throws UsageError for a time that it cannot read.
std::vector<LogRecord> filtered(std::vector<LogRecord> records, const LogFilter& filter,
                                const Environment& environment);

}  // namespace argvet
