#pragma once

#include <optional>
#include <vector>

#include "base/process_table.hpp"

// process_table_linux.cpp and process_table_macos.cpp each define these for their system. None sends a signal.
namespace argvet {

/// With `kin` not yet filled in. Nothing if the table cannot be read.
std::optional<std::vector<RunningProcess>> list_processes();

/// Only of the processes that this user may look into.
std::vector<OpenFile> list_written_files();

/// A socket is listed once for each process that holds it.
std::optional<std::vector<OpenSocket>> list_sockets(const SocketFilter& wanted);

/// Whether a socket on this machine waits on `port`. It makes no connection.
bool has_listener(std::uint16_t port);

}  // namespace argvet
