#ifdef __APPLE__
#include <fcntl.h>
#include <libproc.h>
#include <netinet/in.h>
#include <sys/socket.h>
#include <sys/stat.h>
#include <sys/sysctl.h>
#include <unistd.h>

#include <algorithm>
#include <cerrno>
#include <cstring>
#include <string>

#include "base/descriptor.hpp"
#include "base/text.hpp"
#include "paths/paths.hpp"
#include "workspace/process_table.hpp"

namespace argvet {
namespace {

// Room for what is started or opened between asking for a list's size and asking for the list.
constexpr std::size_t kSpareEntries = 64;

std::vector<pid_t> process_ids() {
  std::vector<pid_t> ids(static_cast<std::size_t>(std::max(proc_listallpids(nullptr, 0), 0)) + kSpareEntries);
  const int count = proc_listallpids(ids.data(), static_cast<int>(ids.size() * sizeof(pid_t)));
  ids.resize(static_cast<std::size_t>(std::max(count, 0)));
  return ids;
}

template <class Facts>
bool ask_about(pid_t id, int question, Facts& facts) {
  return proc_pidinfo(id, question, 0, &facts, sizeof facts) == static_cast<int>(sizeof facts);
}

/// The kernel gives their number, the program's path, padding, and then the arguments. Of another user's process it
/// gives only the path.
std::string arguments_of(pid_t id) {
  int question[] = {CTL_KERN, KERN_PROCARGS2, id};
  std::size_t size = 0;
  int count = 0;
  std::string block(sysctl(question, 3, nullptr, &size, nullptr, 0) == 0 ? size : 0, '\0');
  if (block.size() <= sizeof count || sysctl(question, 3, block.data(), &size, nullptr, 0) != 0) {
    char path[PROC_PIDPATHINFO_MAXSIZE] = {};
    proc_pidpath(id, path, sizeof path);
    return path;
  }
  std::memcpy(&count, block.data(), sizeof count);
  const std::size_t start = std::min(block.find_first_not_of('\0', block.find('\0', sizeof count)), block.size());
  std::string arguments;
  for (const std::string_view argument : Split(std::string_view(block).substr(start), '\0')) {
    if (count-- <= 0) break;
    arguments += concat({arguments.empty() ? "" : " ", argument});
  }
  return arguments;
}

std::vector<proc_fdinfo> descriptors_of(pid_t id) {
  const auto count_in = [](int bytes) { return static_cast<std::size_t>(std::max(bytes, 0)) / sizeof(proc_fdinfo); };
  std::vector<proc_fdinfo> descriptors(count_in(proc_pidinfo(id, PROC_PIDLISTFDS, 0, nullptr, 0)) + kSpareEntries);
  const auto room = static_cast<int>(descriptors.size() * sizeof(proc_fdinfo));
  descriptors.resize(count_in(proc_pidinfo(id, PROC_PIDLISTFDS, 0, descriptors.data(), room)));
  return descriptors;
}

std::optional<OpenSocket> socket_at(pid_t id, const proc_fdinfo& descriptor) {
  socket_fdinfo facts{};
  if (descriptor.proc_fdtype != PROX_FDTYPE_SOCKET ||
      proc_pidfdinfo(id, descriptor.proc_fd, PROC_PIDFDSOCKETINFO, &facts, sizeof facts) <= 0) {
    return std::nullopt;
  }
  const bool is_tcp = facts.psi.soi_kind == SOCKINFO_TCP;
  if (!is_tcp && facts.psi.soi_kind != SOCKINFO_IN) return std::nullopt;
  const in_sockinfo& ends = is_tcp ? facts.psi.soi_proto.pri_tcp.tcpsi_ini : facts.psi.soi_proto.pri_in;
  return OpenSocket{
      .local_port = ntohs(static_cast<std::uint16_t>(ends.insi_lport)),
      .remote_port = ntohs(static_cast<std::uint16_t>(ends.insi_fport)),
      .is_listening = is_tcp ? facts.psi.soi_proto.pri_tcp.tcpsi_state == TSI_S_LISTEN : ends.insi_fport == 0,
      .process = id};
}

/// With SO_REUSEADDR, only a listener stands in the way of binding, and a server that starts meanwhile is not kept out.
template <class SocketAddress>
bool is_taken(int family, const SocketAddress& address) {
  const Descriptor probe(socket(family, SOCK_STREAM, 0));
  const int on = 1;
  return setsockopt(probe.number(), SOL_SOCKET, SO_REUSEADDR, &on, sizeof on) == 0 &&
         bind(probe.number(), reinterpret_cast<const sockaddr*>(&address), sizeof address) != 0 && errno == EADDRINUSE;
}

bool is_taken(std::uint16_t port, bool on_loopback) {
  sockaddr_in four{};
  four.sin_family = AF_INET;
  four.sin_port = htons(port);
  four.sin_addr.s_addr = htonl(on_loopback ? INADDR_LOOPBACK : INADDR_ANY);
  sockaddr_in6 six{};
  six.sin6_family = AF_INET6;
  six.sin6_port = htons(port);
  six.sin6_addr = on_loopback ? in6addr_loopback : in6addr_any;
  return is_taken(AF_INET, four) || is_taken(AF_INET6, six);
}

}  // namespace

std::optional<std::vector<RunningProcess>> list_processes() {
  std::vector<RunningProcess> processes;
  for (const pid_t id : process_ids()) {
    proc_bsdshortinfo facts{};
    proc_vnodepathinfo places{};
    if (!ask_about(id, PROC_PIDT_SHORTBSDINFO, facts)) continue;
    processes.push_back({.id = id,
                         .parent = static_cast<int>(facts.pbsi_ppid),
                         .is_own = facts.pbsi_ruid == getuid(),
                         .name = std::string(facts.pbsi_comm, strnlen(facts.pbsi_comm, sizeof facts.pbsi_comm)),
                         .arguments = arguments_of(id),
                         .directory = ask_about(id, PROC_PIDVNODEPATHINFO, places) ? places.pvi_cdir.vip_path : ""});
  }
  return processes;
}

std::vector<OpenFile> list_written_files() {
  std::vector<OpenFile> files;
  for (const RunningProcess& process : list_processes().value_or(std::vector<RunningProcess>())) {
    const auto add = [&](const std::string& path, bool is_removed) {
      struct stat status {};
      if (stat(std::string(is_removed ? parent_of(path) : path).c_str(), &status) != 0) return;
      files.push_back({process.id, process.name, static_cast<std::uint64_t>(status.st_dev), status.st_ino,
                       std::string(is_removed ? base_name(path) : "")});
    };
    add(process.directory, false);
    for (const proc_fdinfo& descriptor : descriptors_of(process.id)) {
      vnode_fdinfowithpath facts{};
      if (descriptor.proc_fdtype == PROX_FDTYPE_VNODE &&
          proc_pidfdinfo(process.id, descriptor.proc_fd, PROC_PIDFDVNODEPATHINFO, &facts, sizeof facts) > 0 &&
          (facts.pfi.fi_openflags & FWRITE) != 0) {
        add(facts.pvip.vip_path, facts.pvip.vip_vi.vi_stat.vst_nlink == 0);
      }
    }
  }
  return files;
}

/// Other users' sockets cannot be seen.
std::optional<std::vector<OpenSocket>> list_sockets(const SocketFilter& wanted) {
  std::vector<OpenSocket> sockets;
  for (const pid_t id : process_ids()) {
    for (const proc_fdinfo& descriptor : descriptors_of(id)) {
      if (const std::optional<OpenSocket> socket = socket_at(id, descriptor); socket && wanted(*socket))
        sockets.push_back(*socket);
    }
  }
  return sockets;
}

bool has_listener(std::uint16_t port) { return is_taken(port, true) || is_taken(port, false); }

}  // namespace argvet
#endif
