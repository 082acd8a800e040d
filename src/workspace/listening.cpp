#include "workspace/listening.hpp"

#include <netinet/in.h>
#include <sys/socket.h>

#include <cerrno>
#include <cstdio>
#include <memory>
#include <optional>

#include "workspace/descriptor.hpp"

namespace argvet {
namespace {

constexpr unsigned kListening = 0x0a;
constexpr unsigned kUnconnected = 0x07;

/// Looks through one of Linux's tables of sockets. Nothing if there is no such table.
std::optional<bool> table_holds(const char* table, unsigned port, unsigned state) {
  const std::unique_ptr<FILE, int (*)(FILE*)> file(std::fopen(table, "re"), std::fclose);
  if (!file) return std::nullopt;
  char row[512];
  while (std::fgets(row, sizeof row, file.get()) != nullptr) {
    unsigned local_port = 0;
    unsigned its_state = 0;
    const int fields = std::sscanf(row, " %*u: %*[0-9A-F]:%x %*s %x", &local_port, &its_state);
    if (fields == 2 && local_port == port && its_state == state) return true;
  }
  return false;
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

bool has_listener(std::uint16_t port) {
  const std::optional<bool> listed = table_holds("/proc/net/tcp", port, kListening);
  if (!listed) return is_taken(port, true) || is_taken(port, false);
  return *listed || table_holds("/proc/net/tcp6", port, kListening).value_or(false) ||
         table_holds("/proc/net/udp", port, kUnconnected).value_or(false) ||
         table_holds("/proc/net/udp6", port, kUnconnected).value_or(false);
}

}  // namespace argvet
