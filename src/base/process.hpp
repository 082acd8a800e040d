#pragma once

#include <chrono>
#include <cstddef>
#include <optional>
#include <string>
#include <vector>

namespace argvet {

struct ProcessSpec {
  /// The first is the program's absolute path.
  std::vector<std::string> argv;
  /// "NAME=value". The process gets no other variables.
  std::vector<std::string> environment;
  std::chrono::steady_clock::time_point deadline;
  std::size_t most_bytes = 0;
  /// The file for its standard input.
  std::string input = "/dev/null";
  /// If this is not empty, it takes the place of that file.
  std::string input_text;
};

struct ProcessResult {
  int status = 0;
  std::string output;
};

/// Runs a program and collects its standard output. Nothing if it cannot start or dies of a signal; also
/// if it passes the deadline or `most_bytes`, and then it is killed with all that it started. Safe on many threads.
std::optional<ProcessResult> run_process(const ProcessSpec& spec);

/// The program `name` in one of the absolute folders of `$PATH`. A relative folder would let a project supply it.
std::optional<std::string> find_on_path(const std::string& name);

}  // namespace argvet
