#pragma once

#include <functional>
#include <optional>
#include <stdexcept>
#include <string>
#include <variant>
#include <vector>

namespace argvet {

inline constexpr int kExitPassed = 0;
inline constexpr int kExitStopped = 1;
inline constexpr int kExitError = 2;

/// Ends a command with its message on standard error and kExitError.
struct UsageError : std::runtime_error {
  using std::runtime_error::runtime_error;
};

struct CommandOption {
  /// "--json", "-j,--jobs", or a name in capitals for an operand.
  std::string names;
  /// It must live as long as the command's `run`.
  std::variant<bool*, int*, std::string*, std::optional<std::string>*, std::vector<std::string>*> target;
  std::string help;
  /// How help shows its value: "FILE", "DIR", "N".
  std::string value_name;
  std::vector<std::string> choices;
  bool required = false;
};

/// A subcommand of argvet, as data: the parser, the help and the completions are all made from it.
struct Command {
  std::string name;
  std::string summary;
  std::vector<CommandOption> options;
  /// Returns the exit status.
  std::function<int()> run;
  std::vector<Command> subcommands;
};

}  // namespace argvet
