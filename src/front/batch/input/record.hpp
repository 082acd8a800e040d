#pragma once

#include <cstddef>
#include <string>
#include <vector>

namespace argvet {

/// One command of a corpus. An empty field is one that the input did not give.
struct Record {
  /// Where it starts in its file; among NUL-separated commands, its number.
  std::size_t line = 0;
  std::string command;
  /// As JSON text, so that a number stays a number.
  std::string id;
  std::string cwd;
  /// Its label, and a rule that must be among the findings.
  std::string want;
  std::string rule;
  /// Why it holds no command. With line 0, it is about the whole file.
  std::string problem;
};

/// Neighbouring records of one file: the unit of work of a thread.
struct Chunk {
  std::string file;
  std::vector<Record> records;
  /// Each record's `command` is still a whole line of JSON, left for the thread to decode.
  bool encoded = false;
  /// How much of the input it stands for.
  std::size_t bytes = 0;
};

}  // namespace argvet
