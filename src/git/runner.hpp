#pragma once

#include <chrono>
#include <cstddef>
#include <map>
#include <memory>
#include <optional>
#include <stdexcept>
#include <string>
#include <vector>

#include "base/process.hpp"
#include "base/workspace.hpp"
#include "git/types.hpp"

namespace argvet::git {

/// git is missing, failed, passed its deadline or printed too much.
class GitError : public std::runtime_error {
 public:
  using std::runtime_error::runtime_error;
};

struct Command {
  std::vector<std::string> arguments;
  /// Its standard input: this text, or else this file.
  std::string input;
  std::string input_file = "/dev/null";
  /// An index to use in place of the repository's.
  std::string index_file;
  /// A higher exit status is an error.
  int highest_status = 0;
  std::size_t most_bytes = 256 << 20;
  /// It reads or writes files of the working tree, which git would pass through their filters.
  bool touches_files = false;
  bool writes = false;
  /// The answer is too large to be worth remembering.
  bool is_bulky = false;
};

/// Starts git without hooks, filters, a pager, the network or optional locks. It remembers each answer until it runs a
/// command that writes, so a look at a later state takes a new one.
class Runner {
 public:
  /// All runs that have no deadline of their own together may take `patience`.
  explicit Runner(std::chrono::milliseconds patience = {}) : time_left_(patience) {}

  /// Runs in `directory`, which lies in the working tree at `top`. Throws GitError.
  ProcessResult run(const std::string& top, const std::string& directory, const Command& command,
                    std::optional<Deadline> deadline);

  /// Histories are large, so they are remembered as parsed: by their arguments, and the top.
  std::map<Names, std::shared_ptr<const History>> histories;

 private:
  std::vector<std::string> options_against_programs(const std::string& top, std::optional<Deadline> deadline);

  std::chrono::steady_clock::duration time_left_;
  int runs_left_ = 100;
  std::map<std::vector<std::string>, ProcessResult> answers_;
};

}  // namespace argvet::git
