#pragma once

#include <cstddef>
#include <memory>
#include <string>
#include <string_view>
#include <vector>

namespace argvet {

/// Judges shell commands as `argvet check` does, and never runs them. It is cheap to copy, and many threads may share
/// one.
class Guard {
 public:
  /// In order of strictness. `allow` means that no rule matched, never that the command is safe.
  enum class Verdict { allow, warn, ask, block };

  struct Finding {
    std::string rule;
    Verdict verdict = Verdict::block;
    std::string why;
    /// What to run instead.
    std::string successor;
    /// The offending command after expansion; empty if the finding is about the text as a whole.
    std::vector<std::string> argv;
    /// The offending part, as byte offsets into the command.
    std::size_t start = 0;
    std::size_t end = 0;
  };

  struct Result {
    /// The strictest of the findings.
    Verdict verdict = Verdict::allow;
    std::vector<Finding> findings;
    /// The findings as a short text for the agent; empty if there are none.
    std::string reason;
    /// The whole report, as `argvet check --json` prints it.
    std::string json;

    /// Whether the command should not run without a person.
    bool stops() const { return verdict >= Verdict::ask; }
  };

  struct Options {
    /// Where commands start; empty for the current directory.
    std::string directory;
    /// Applied after the user's and the project's configuration.
    std::vector<std::string> rule_files;
    /// Whether to look at files and git state, read-only, to see what a command would destroy.
    bool use_workspace = true;
  };

  /// Loads the configuration once. Throws std::runtime_error, whose message names the file and the fault.
  explicit Guard(const Options& options);
  Guard() : Guard(Options{}) {}

  /// A command that cannot be read whole gives a block, never an exception.
  Result check(std::string_view command) const;

 private:
  struct State;
  std::shared_ptr<const State> state_;
};

}  // namespace argvet
