#ifdef __linux__
#include <dirent.h>
#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>

#include <algorithm>
#include <climits>
#include <cstdio>
#include <map>
#include <memory>
#include <string>

#include "base/descriptor.hpp"
#include "base/text.hpp"
#include "paths/paths.hpp"
#include "workspace/process_table.hpp"

namespace argvet {
namespace {

constexpr unsigned kTcpListening = 0x0a;
constexpr unsigned kUdpUnconnected = 0x07;

/// Files in /proc have no size. Empty if it cannot be read, as when the process has ended.
std::string read_proc_file(const std::string& path) {
  const Descriptor file(open(path.c_str(), O_RDONLY | O_CLOEXEC));
  std::string text;
  char buffer[4096];
  for (ssize_t got = 0; (got = read(file.number(), buffer, sizeof buffer)) > 0;) {
    text.append(buffer, static_cast<std::size_t>(got));
  }
  return text;
}

std::string link_target(const std::string& path) {
  char target[PATH_MAX];
  const ssize_t size = readlink(path.c_str(), target, sizeof target);
  return {target, static_cast<std::size_t>(std::max<ssize_t>(size, 0))};
}

std::vector<std::string> numbered_entries(const std::string& path) {
  std::vector<std::string> names;
  const std::unique_ptr<DIR, int (*)(DIR*)> folder(opendir(path.c_str()), closedir);
  while (const dirent* entry = folder ? readdir(folder.get()) : nullptr) {
    if (is_digits(entry->d_name)) names.emplace_back(entry->d_name);
  }
  return names;
}

/// The first value on a line of /proc/N/status.
std::string_view status_field(std::string_view status, std::string_view name) {
  for (const std::string_view line : Split(status, '\n')) {
    if (line.starts_with(name)) return *Split(trim(line.substr(name.size())), '\t');
  }
  return {};
}

int id_from(std::string_view digits) { return static_cast<int>(parse_integer(digits).value_or(-1)); }

/// By what a descriptor's link says of it, "socket:[inode]".
std::map<std::string, OpenSocket> sockets_in_tables(const SocketFilter& wanted) {
  std::map<std::string, OpenSocket> sockets;
  for (const std::string_view table : {"tcp", "tcp6", "udp", "udp6"}) {
    const std::string text = read_proc_file(concat({"/proc/net/", table}));
    for (const std::string_view row : Split(text, '\n')) {
      OpenSocket socket;
      unsigned state = 0;
      unsigned long inode = 0;
      const int fields =
          std::sscanf(std::string(row).c_str(), " %*u: %*[0-9A-F]:%hx %*[0-9A-F]:%hx %x %*s %*s %*s %*s %*s %lu",
                      &socket.local_port, &socket.remote_port, &state, &inode);
      socket.is_listening = state == (table.starts_with("tcp") ? kTcpListening : kUdpUnconnected);
      // A connection that has been closed has no inode.
      if (fields == 4 && inode != 0 && wanted(socket))
        sockets[concat({"socket:[", std::to_string(inode), "]"})] = socket;
    }
  }
  return sockets;
}

}  // namespace

std::optional<std::vector<RunningProcess>> list_processes() {
  std::vector<RunningProcess> processes;
  const std::string user = std::to_string(getuid());
  for (const std::string& id : numbered_entries("/proc")) {
    const std::string folder = "/proc/" + id;
    const std::string status = read_proc_file(folder + "/status");
    if (status.empty() || status_field(status, "State:").starts_with('Z')) continue;
    std::string arguments = read_proc_file(folder + "/cmdline");
    std::ranges::replace(arguments, '\0', ' ');
    processes.push_back({.id = id_from(id),
                         .parent = id_from(status_field(status, "PPid:")),
                         .is_own = status_field(status, "Uid:") == user,
                         .name = std::string(status_field(status, "Name:")),
                         .arguments = std::string(trim(arguments)),
                         .directory = link_target(folder + "/cwd")});
  }
  return processes;
}

std::vector<OpenFile> list_written_files() {
  constexpr std::string_view kRemoved = " (deleted)";
  std::vector<OpenFile> files;
  for (const std::string& id : numbered_entries("/proc")) {
    const std::string folder = "/proc/" + id;
    const std::string program(trim(read_proc_file(folder + "/comm")));
    const auto add = [&](const std::string& link) {
      struct stat status {};
      if (stat(link.c_str(), &status) != 0 || (!S_ISREG(status.st_mode) && !S_ISDIR(status.st_mode))) return;
      std::string path = status.st_nlink == 0 ? link_target(link) : "";
      if (path.ends_with(kRemoved)) path.resize(path.size() - kRemoved.size());
      if (!path.empty() && stat(concat({folder, "/root", parent_of(path)}).c_str(), &status) != 0) return;
      files.push_back({id_from(id), program, status.st_dev, status.st_ino, std::string(base_name(path))});
    };
    add(folder + "/cwd");
    for (const std::string& descriptor : numbered_entries(folder + "/fd")) {
      // The link's own mode says how the file was opened.
      const std::string link = concat({folder, "/fd/", descriptor});
      struct stat status {};
      if (lstat(link.c_str(), &status) == 0 && (status.st_mode & S_IWUSR) != 0) add(link);
    }
  }
  return files;
}

std::optional<std::vector<OpenSocket>> list_sockets(const SocketFilter& wanted) {
  if (access("/proc/net/tcp", R_OK) != 0) return std::nullopt;
  std::map<std::string, OpenSocket> known = sockets_in_tables(wanted);
  std::vector<OpenSocket> sockets;
  if (known.empty()) return sockets;
  for (const std::string& id : numbered_entries("/proc")) {
    const std::string folder = concat({"/proc/", id, "/fd/"});
    for (const std::string& descriptor : numbered_entries(folder)) {
      const auto held = known.find(link_target(folder + descriptor));
      if (held == known.end()) continue;
      held->second.process = id_from(id);
      sockets.push_back(held->second);
    }
  }
  for (const auto& [link, socket] : known) {
    if (socket.process == 0) sockets.push_back(socket);
  }
  return sockets;
}

bool has_listener(std::uint16_t port) {
  return !sockets_in_tables([&](const OpenSocket& socket) {
            return socket.is_listening && socket.local_port == port;
          }).empty();
}

}  // namespace argvet
#endif
