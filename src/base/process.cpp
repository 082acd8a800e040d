#include "base/process.hpp"

#include <fcntl.h>
#include <poll.h>
#include <spawn.h>
#include <sys/socket.h>
#include <sys/wait.h>

#include <algorithm>
#include <cerrno>
#include <csignal>
#include <cstdint>
#include <cstdlib>
#include <thread>

#include "base/descriptor.hpp"
#include "base/text.hpp"

namespace argvet {
namespace {

using Clock = std::chrono::steady_clock;

bool open_pipe(int (&ends)[2]) {
#ifdef __APPLE__
  return pipe(ends) == 0 && fcntl(ends[0], F_SETFD, FD_CLOEXEC) == 0 && fcntl(ends[1], F_SETFD, FD_CLOEXEC) == 0;
#else
  return pipe2(ends, O_CLOEXEC) == 0;
#endif
}

/// Unlike a pipe, a socket can be written to without a signal once the process has gone.
bool open_sockets(int (&ends)[2]) {
#ifdef __APPLE__
  return socketpair(AF_UNIX, SOCK_STREAM, 0, ends) == 0 && fcntl(ends[0], F_SETFD, FD_CLOEXEC) == 0 &&
         fcntl(ends[1], F_SETFD, FD_CLOEXEC) == 0 && fcntl(ends[1], F_SETNOSIGPIPE, 1) == 0 &&
         fcntl(ends[1], F_SETFL, O_NONBLOCK) == 0;
#else
  return socketpair(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0, ends) == 0 && fcntl(ends[1], F_SETFL, O_NONBLOCK) == 0;
#endif
}

/// Sends as much as the socket takes, and closes it after the last byte or an error.
void feed(Descriptor& socket, std::string_view& text) {
#ifdef MSG_NOSIGNAL
  constexpr int kFlags = MSG_NOSIGNAL;
#else
  constexpr int kFlags = 0;
#endif
  const ssize_t sent = send(socket.number(), text.data(), text.size(), kFlags);
  if (sent > 0) text.remove_prefix(static_cast<std::size_t>(sent));
  if (text.empty() || (sent < 0 && errno != EAGAIN && errno != EINTR)) socket.reset();
}

std::vector<char*> pointers_to(const std::vector<std::string>& strings) {
  std::vector<char*> pointers;
  pointers.reserve(strings.size() + 1);
  for (const std::string& text : strings) pointers.push_back(const_cast<char*>(text.c_str()));
  pointers.push_back(nullptr);
  return pointers;
}

/// Starts it as the leader of a process group of its own.
std::optional<pid_t> spawn(const ProcessSpec& spec, int input, int output) {
  const std::vector<char*> argv = pointers_to(spec.argv);
  const std::vector<char*> environment = pointers_to(spec.environment);
  posix_spawn_file_actions_t actions;
  posix_spawn_file_actions_init(&actions);
  posix_spawn_file_actions_adddup2(&actions, output, STDOUT_FILENO);
  if (input >= 0) {
    posix_spawn_file_actions_adddup2(&actions, input, STDIN_FILENO);
  } else {
    posix_spawn_file_actions_addopen(&actions, STDIN_FILENO, spec.input.c_str(), O_RDONLY, 0);
  }
  posix_spawn_file_actions_addopen(&actions, STDERR_FILENO, "/dev/null", O_WRONLY, 0);
  posix_spawnattr_t attributes;
  posix_spawnattr_init(&attributes);
  posix_spawnattr_setflags(&attributes, POSIX_SPAWN_SETPGROUP);
  pid_t child = 0;
  const int error = posix_spawn(&child, argv[0], &actions, &attributes, argv.data(), environment.data());
  posix_spawnattr_destroy(&attributes);
  posix_spawn_file_actions_destroy(&actions);
  return error == 0 ? std::optional(child) : std::nullopt;
}

/// Returns whether the end was reached within the limits.
bool collect(int descriptor, Descriptor& input, const ProcessSpec& spec, std::string& output) {
  constexpr std::size_t kLargeOutput = 32 << 20;
  char buffer[1 << 16];
  std::string_view unsent = spec.input_text;
  while (output.size() <= spec.most_bytes) {
    const auto left = std::chrono::ceil<std::chrono::milliseconds>(spec.deadline - Clock::now()).count();
    if (left <= 0) return false;
    pollfd wanted[] = {{.fd = descriptor, .events = POLLIN}, {.fd = input.number(), .events = POLLOUT}};
    const int ready = poll(wanted, 2, static_cast<int>(std::min<std::int64_t>(left, INT32_MAX)));
    if (ready > 0 && wanted[1].revents != 0) feed(input, unsent);
    if (ready > 0 && wanted[0].revents == 0) continue;
    const ssize_t got = ready > 0 ? read(descriptor, buffer, sizeof buffer) : -1;
    if (got == 0) return true;
    if (got > 0) {
      // Memory that is only reserved costs nothing, while each doubling copies a large output into fresh pages.
      if (output.size() > 4 * sizeof buffer && output.capacity() < kLargeOutput) output.reserve(kLargeOutput);
      output.append(buffer, static_cast<std::size_t>(got));
    } else if (ready == 0 || errno != EINTR) {
      return false;
    }
  }
  return false;
}

/// A process has usually ended by the time its output does. One that lingers past the deadline is killed.
std::optional<int> exit_status_of(pid_t child, Clock::time_point deadline) {
  int status = 0;
  pid_t ended = 0;
  while ((ended = waitpid(child, &status, WNOHANG)) == 0 && Clock::now() < deadline) {
    std::this_thread::sleep_for(std::chrono::microseconds(50));
  }
  if (ended == 0) {
    kill(-child, SIGKILL);
    while (waitpid(child, &status, 0) < 0 && errno == EINTR) continue;
  }
  return ended == child && WIFEXITED(status) ? std::optional(WEXITSTATUS(status)) : std::nullopt;
}

}  // namespace

std::optional<ProcessResult> run_process(const ProcessSpec& spec) {
  int ends[2];
  if (Clock::now() >= spec.deadline || !open_pipe(ends)) return std::nullopt;
  const Descriptor reading(ends[0]);
  Descriptor writing(ends[1]);
  int sockets[2] = {-1, -1};
  if (!spec.input_text.empty() && !open_sockets(sockets)) return std::nullopt;
  Descriptor its_input(sockets[0]);
  Descriptor input(sockets[1]);
  const std::optional<pid_t> child = spawn(spec, its_input.number(), writing.number());
  its_input.reset();
  writing.reset();
  if (!child) return std::nullopt;

  std::string output;
  const bool whole = collect(reading.number(), input, spec, output);
  if (!whole) kill(-*child, SIGKILL);
  const std::optional<int> status = exit_status_of(*child, spec.deadline);
  if (!whole || !status) return std::nullopt;
  return ProcessResult{*status, std::move(output)};
}

std::optional<std::string> find_on_path(const std::string& name) {
  const char* folders = std::getenv("PATH");
  for (const std::string_view folder : Split(folders != nullptr ? folders : "/usr/bin:/bin", ':')) {
    std::string program = concat({folder, "/", name});
    if (folder.starts_with('/') && access(program.c_str(), X_OK) == 0) return program;
  }
  return std::nullopt;
}

}  // namespace argvet
