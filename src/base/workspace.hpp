#pragma once

#include <chrono>
#include <cstddef>
#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "base/process_table.hpp"

namespace argvet {

/// The machine that a command would run on, seen read-only. Every path is absolute. One object serves one request on
/// one thread, so it may remember its answers.
class Workspace {
 public:
  /// `other` is also what cannot be told, as behind a folder that may not be entered.
  enum class Entry { missing, file, directory, link, other };

  struct Child {
    std::string name;
    Entry entry = Entry::other;
  };

  struct GitOutput {
    int status = 0;
    std::string text;
  };

  using Time = std::chrono::system_clock::time_point;

  virtual ~Workspace() = default;

  /// What `path` is, after following symbolic links.
  virtual Entry entry_at(std::string_view path) = 0;
  /// What `path` itself is, which may be a link.
  virtual Entry own_entry_at(std::string_view path) = 0;
  /// `path` with its symbolic links resolved, as far as it exists. A link to something missing is followed too.
  virtual std::string real_path(std::string_view path) = 0;
  /// What a folder holds, sorted by name and with links not followed. Nothing if it cannot be listed.
  virtual std::optional<std::vector<Child>> children_of(std::string_view directory) = 0;
  /// When `path` itself was made, if the file system records that.
  virtual std::optional<Time> birth_of(std::string_view path) = 0;
  /// The first `most_bytes` of a regular file.
  virtual std::optional<std::string> read_file(std::string_view path, std::size_t most_bytes) = 0;
  /// The top of the git working tree that holds `directory`. Starts no process.
  virtual std::optional<std::string> working_tree_of(std::string_view directory) = 0;
  /// Whether something on this machine listens on `port` now.
  virtual bool is_listening(std::uint16_t port) = 0;
  /// Nothing if they cannot be listed.
  virtual std::optional<std::vector<RunningProcess>> processes() = 0;
  virtual std::optional<std::vector<OpenSocket>> sockets(const SocketFilter& wanted) = 0;

  /// Runs a git command that only reads, such as {"status", "--porcelain"}, in `directory`. Nothing if git is missing,
  /// slow or prints too much, or if src/workspace/git.cpp does not list the command. Text from the judged command
  /// belongs after `--` or `--end-of-options`, or in the value of an option.
  virtual std::optional<GitOutput> git(std::string_view directory, const std::vector<std::string>& arguments) = 0;

  /// What such a command prints, if it succeeds.
  std::optional<std::string> git_text(std::string_view directory, const std::vector<std::string>& arguments);
  /// The file as HEAD holds it. Nothing if it is not committed, or git cannot tell.
  std::optional<std::string> committed_file(std::string_view path);
};

}  // namespace argvet
