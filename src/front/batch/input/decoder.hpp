#pragma once

#include <cstddef>
#include <memory>
#include <string>
#include <string_view>
#include <unordered_set>
#include <vector>

#include "front/batch/input/record.hpp"

namespace argvet {

/// Turns the lines of one file into records.
class Decoder {
 public:
  virtual ~Decoder() = default;
  virtual void add_line(std::string_view text, std::size_t number, std::vector<Record>& records) = 0;
  /// Adds what it has held back, at the end of the file.
  virtual void finish(std::vector<Record>& /*records*/) {}
};

/// A record for each line that is not blank.
std::unique_ptr<Decoder> line_decoder();

/// After a time stamp such as `#1700000000`, the lines up to the next one are one command.
std::unique_ptr<Decoder> bash_history_decoder();
bool is_bash_stamp(std::string_view line);

/// With or without `: 1700000000:0;` before each command.
std::unique_ptr<Decoder> zsh_history_decoder();
bool has_zsh_stamp(std::string_view line);

/// Digests of the tool calls met so far. A resumed conversation repeats those of the one that it continues.
using SeenCalls = std::unordered_set<std::string>;

/// The shell calls in any host's transcript that are not yet in `seen`, and one problem for all broken lines.
std::unique_ptr<Decoder> transcript_decoder(const std::string& path, SeenCalls& seen);

}  // namespace argvet
