#pragma once

#include <cstdint>
#include <optional>
#include <string_view>
#include <vector>

#include "programs/arguments.hpp"
#include "programs/lines/regex.hpp"

namespace argvet {

/// Which processes a program such as pkill, lsof or ps picks out. It may be more than the program would, never fewer.
struct ProcessSearch {
  enum class By : std::uint8_t { name, arguments, port };
  struct PortRange {
    std::int64_t first = 0;
    std::int64_t last = UINT16_MAX;
  };

  By by = By::name;
  /// Any of them is a match. With none, every process is.
  std::vector<std::string_view> patterns;
  lines::Dialect dialect = lines::Dialect::extended;
  bool is_exact = false;
  bool ignores_case = false;

  std::vector<PortRange> ports;
  bool only_listeners = false;
  /// A connection to one of the ports counts too.
  bool with_clients = false;

  /// It prints a row about each, which a filter can choose from, and not only the id.
  bool prints_rows = false;
};

/// Nothing for another program, or if the line does not fix the search, or it is not understood.
std::optional<ProcessSearch> read_process_search(std::string_view name, const Arguments& args);

}  // namespace argvet
