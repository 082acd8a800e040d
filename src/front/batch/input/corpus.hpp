#pragma once

#include <cstddef>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "front/batch/input/format.hpp"
#include "front/batch/input/line_reader.hpp"

namespace argvet {

struct InputFile {
  /// "-" is standard input.
  std::string path;
  InputFormat format = InputFormat::automatic;
};

/// The records of several files, as a stream of chunks. A file that cannot be read gives a record with a problem.
class Corpus {
 public:
  explicit Corpus(std::vector<InputFile> files) : files_(std::move(files)) {}

  /// It waits for input only when it has no record to give.
  std::optional<Chunk> next();
  /// The size of all files, or 0 if one is a pipe.
  std::size_t total_bytes() const;

 private:
  void open(const InputFile& file);
  /// Returns whether the file goes on.
  bool fill(Chunk& chunk);

  std::vector<InputFile> files_;
  std::size_t current_ = 0;
  InputFormat format_ = InputFormat::automatic;
  std::optional<LineReader> reader_;
  SeenCalls seen_calls_;
  std::unique_ptr<Decoder> decoder_;
};

/// "file:line", or the file alone for line 0.
std::string place_of(std::string_view file, std::size_t line);

}  // namespace argvet
