#pragma once

#include <string_view>
#include <vector>

#include "base/budget.hpp"

namespace argvet::lines {

/// A piece of an awk program without loops, arrays, arithmetic, redirections or functions of its own.
struct AwkNode {
  /// An operator, a keyword or a function; "{" for a block, " " for concatenation, and "rule" for a pattern and its
  /// action. Without children it may also be a number, a string, a regular expression or a variable, as written.
  std::string_view token;
  std::vector<AwkNode> children;
};

/// The program's rules. Throws NotFollowed for any other program.
std::vector<AwkNode> parse_awk(std::string_view program, Budget& budget);

}  // namespace argvet::lines
