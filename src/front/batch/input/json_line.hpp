#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "front/batch/input/record.hpp"
#include "rules/rule.hpp"

namespace argvet {

/// What batch needs from one line of JSON Lines. A line that is cut short still has the fields before the cut.
struct JsonLine {
  struct Fired {
    std::string rule;
    std::optional<Verdict> verdict;
  };

  /// `problem` is set unless the line is an object whose fields have the right types.
  Record record;
  bool has_command = false;
  /// It has a key that marks the lines of an agent's transcript.
  bool like_transcript = false;
  /// Set for a line of a result file.
  std::optional<Verdict> verdict;
  std::vector<Fired> findings;
};

/// Builds no tree, since it runs for every command.
JsonLine decode_json_line(std::string_view text);

/// The problem of a line that nlohmann's parser gave up on. `message` is the parser's.
std::string json_problem(std::string_view message);

}  // namespace argvet
