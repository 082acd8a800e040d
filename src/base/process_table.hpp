#pragma once

#include <cstdint>
#include <functional>
#include <string>

namespace argvet {

struct RunningProcess {
  /// How it is related to the process that asks.
  enum class Kin : std::uint8_t { none, self, ancestor };

  int id = 0;
  int parent = 0;
  /// It belongs to the user that asks.
  bool is_own = false;
  Kin kin = Kin::none;
  /// As the kernel has it, perhaps cut short.
  std::string name;
  /// Its argv, joined by spaces.
  std::string arguments;
  /// Its working directory; empty if that cannot be seen.
  std::string directory;
};

/// A file that a process has open for writing, or its working directory.
struct OpenFile {
  int process = 0;
  std::string program;
  /// Paths differ from one container to another, and these do not. For a file that has been removed, they are those of
  /// its folder.
  std::uint64_t device = 0;
  std::uint64_t inode = 0;
  /// Empty unless it has been removed.
  std::string former_name;
};

/// A TCP or UDP socket.
struct OpenSocket {
  std::uint16_t local_port = 0;
  std::uint16_t remote_port = 0;
  bool is_listening = false;
  /// One of the processes that hold it; 0 if none can be seen.
  int process = 0;
};

/// Chooses sockets by their ports and state, before their processes are looked for.
using SocketFilter = std::function<bool(const OpenSocket&)>;

}  // namespace argvet
