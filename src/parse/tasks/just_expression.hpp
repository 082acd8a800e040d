#pragma once

#include <functional>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "parse/tasks/task.hpp"

namespace argvet::tasks::just {

/// Reads the tokens of one item of a justfile. Line breaks and comments count as space.
class Tokens {
 public:
  explicit Tokens(std::string_view text) : rest_(text) {}

  std::string_view rest();
  bool at_end() { return rest().empty(); }
  bool take(std::string_view token);
  /// Empty if no name is next.
  std::string_view take_name();
  /// The value of a string. That of a command in backticks is unknown.
  std::optional<std::string> take_string();

 private:
  std::string_view rest_;
};

/// The end of the item that starts at `start`: of its first line that leaves no string or bracket open.
std::size_t end_of_item(std::string_view text, std::size_t start);

struct Evaluator {
  std::function<std::string(std::string_view name)> variable;
  std::function<std::string(std::string_view name, const std::vector<std::string>& arguments)> function;
  Budget& budget;

  /// Each takes at least one token, if there is any. What it cannot read is unknown.
  std::string expression(Tokens& tokens) const;
  /// An expression without operators, as a parameter's default is.
  std::string value(Tokens& tokens) const;

 private:
  std::string conditional(Tokens& tokens) const;
};

}  // namespace argvet::tasks::just
