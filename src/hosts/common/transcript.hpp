#pragma once

#include <cstddef>
#include <memory>
#include <string>
#include <string_view>
#include <vector>

#include "base/json/json.hpp"
#include "base/workspace.hpp"
#include "paths/paths.hpp"

namespace argvet {

struct ShellCall {
  std::size_t line = 0;
  std::string command;
  std::string id;
  std::string cwd;
};

struct TranscriptLine {
  const ForeignJson& json;
  std::size_t number;
  /// Where the calls that it holds go.
  std::vector<ShellCall>& calls;

  /// `directory` is the call's own, which may be relative to `cwd`, the conversation's.
  void add(std::string_view command, std::string_view id, std::string_view cwd, std::string_view directory = {}) const {
    if (command.empty()) return;
    calls.push_back({number, std::string(command), std::string(id),
                     cwd.starts_with('/') ? normal_path(cwd, directory) : std::string(directory)});
  }
};

/// Finds the shell calls in one file. It is also given the lines of other hosts' transcripts, and passes over them.
class TranscriptReader {
 public:
  virtual ~TranscriptReader() = default;
  virtual void read(const TranscriptLine& line) = 0;
  /// Adds what it has held back, at the end of the file.
  virtual void finish(std::vector<ShellCall>& /*calls*/) {}
};

/// For `Transcripts::reader`, where a reader needs nothing but the lines.
template <class Reader>
std::unique_ptr<TranscriptReader> make_reader(const std::string& /*path*/, Workspace& /*workspace*/) {
  return std::make_unique<Reader>();
}

}  // namespace argvet
