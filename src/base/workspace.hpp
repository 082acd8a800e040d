#pragma once

#include <cstddef>
#include <optional>
#include <string>
#include <string_view>

namespace argvet {

/// The machine that a command would run on, seen read-only. Every path is absolute. One object serves one request on
/// one thread, so it may remember its answers.
class Workspace {
 public:
  enum class Entry { missing, file, directory, other };

  virtual ~Workspace() = default;

  /// What `path` is, after following symbolic links.
  virtual Entry entry_at(std::string_view path) = 0;
  /// `path` with its symbolic links resolved, as far as it exists.
  virtual std::string real_path(std::string_view path) = 0;
  /// The first `most_bytes` of a regular file.
  virtual std::optional<std::string> read_file(std::string_view path, std::size_t most_bytes) = 0;
  /// The top of the git working tree that holds `directory`. Starts no process.
  virtual std::optional<std::string> working_tree_of(std::string_view directory) = 0;
};

}  // namespace argvet
