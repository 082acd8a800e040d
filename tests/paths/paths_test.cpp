#include "paths/paths.hpp"

#include <doctest/doctest.h>

#include <string>
#include <vector>

namespace argvet {
namespace {

TEST_CASE("a path is normal exactly if normalising leaves it as it is") {
  std::vector<std::string> paths{""};
  for (std::size_t at = 0; at < paths.size(); ++at) {
    const std::string path = paths[at];
    CAPTURE(path);
    REQUIRE(is_normal_path(path) == (normal_path("/", path) == path));
    if (path.size() == 7) continue;
    for (const char c : {'/', '.', 'a'}) paths.push_back(path + c);
  }
}

}  // namespace
}  // namespace argvet
