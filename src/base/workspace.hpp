#pragma once

#include <chrono>
#include <cstddef>
#include <cstdint>
#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "base/process_table.hpp"

namespace argvet {

namespace git {
class Repository;
}

using Deadline = std::chrono::steady_clock::time_point;
inline bool has_passed(Deadline deadline) { return std::chrono::steady_clock::now() >= deadline; }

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

  /// What `lstat` says. The mode is 0 if it fails, and times are nanoseconds since 1970.
  struct FileStatus {
    Entry entry = Entry::missing;
    std::uint32_t mode = 0;
    std::int64_t size = 0;
    std::uint64_t inode = 0;
    std::int64_t changed = 0;
    std::int64_t modified = 0;
  };

  using Time = std::chrono::system_clock::time_point;

  virtual ~Workspace() = default;

  /// What `path` is, after following symbolic links.
  virtual Entry entry_at(std::string_view path) = 0;
  /// What `path` itself is, which may be a link.
  virtual Entry own_entry_at(std::string_view path) = 0;
  virtual FileStatus status_of(std::string_view path) = 0;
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
  /// The environment that a command would inherit, as "NAME=value". Its secrets must reach no report.
  virtual std::vector<std::string_view> variables() = 0;
  /// Nothing if they cannot be listed.
  virtual std::optional<std::vector<RunningProcess>> processes() = 0;
  virtual std::optional<std::vector<OpenSocket>> sockets(const SocketFilter& wanted) = 0;

  /// The repository around `directory`, from which its pathspecs count. Null outside a working tree. Without a deadline
  /// of their own, all questions to git share the workspace's patience.
  std::shared_ptr<git::Repository> repository(std::string_view directory, std::optional<Deadline> deadline = {}) {
    const std::string place = real_path(directory);
    const std::optional<std::string> top = working_tree_of(place);
    return top ? open_repository(*top, place, deadline) : nullptr;
  }

 protected:
  virtual std::shared_ptr<git::Repository> open_repository(const std::string& top, const std::string& directory,
                                                           std::optional<Deadline> deadline) = 0;
};

}  // namespace argvet
