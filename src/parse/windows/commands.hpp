#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "base/budget.hpp"

// The simple commands in a text for one of Windows' shells. Nothing is known of variables, or of which branch runs.
namespace argvet::windows {

struct Argument {
  /// Without its quotes and escapes. A variable is left as it is written.
  std::string text;
  /// It holds no variable or expression, so `text` is its value.
  bool is_literal = true;
};

struct Command {
  /// Never empty. Redirections are left out.
  std::vector<Argument> words;
  /// The index of the command with which its pipeline starts, if that is another.
  int source = -1;
  /// The same for the pipeline in one of whose blocks it stands.
  int outer_source = -1;
};

struct Script {
  /// In the order of the text.
  std::vector<Command> commands;
  /// Some of the text fits no grammar, so commands may be missing.
  bool has_error = false;
};

/// Both throw Unreadable at `where` when the budget runs out.
Script parse_cmd(std::string_view text, Budget& budget, Span where);
Script parse_powershell(std::string_view text, Budget& budget, Span where);

}  // namespace argvet::windows
