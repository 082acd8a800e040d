#pragma once

#include <cstddef>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "base/workspace.hpp"
#include "rules/rule.hpp"

namespace argvet {

/// Where a working tree's source holds a number.
struct PortSource {
  std::string port;
  /// Relative to the top of the tree.
  std::string file;
  std::size_t line = 1;
};

/// The first place of each of `ports` that the source holds: in tracked and untracked files that are no `test_files`
/// (the default if empty), or in a `.env` file at the top. Nothing if the search could not be made.
std::optional<std::vector<PortSource>> find_ports(Workspace& workspace, std::string_view tree,
                                                  std::span<const std::string> ports, Strings test_files);

/// The ports from 1024 up that differ from `port` by one digit that is changed, added, dropped or moved by one place.
std::vector<std::string> ports_near(std::string_view port);

}  // namespace argvet
