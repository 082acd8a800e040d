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

/// The start of a time as the log writes it, so that times compare as text. Throws UsageError, which names `option`.
std::string time_prefix(std::string_view option, const std::string& text);

/// Throws UsageError for a time that it cannot read.
std::vector<LogRecord> filtered(std::vector<LogRecord> records, const LogFilter& filter,
                                const Environment& environment);

}  // namespace argvet
