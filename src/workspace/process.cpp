#include "workspace/process.hpp"

#include <fcntl.h>
#include <poll.h>
#include <spawn.h>
#include <sys/wait.h>

#include <cerrno>
#include <csignal>
#include <cstdlib>
#include <thread>

#include "base/text.hpp"
#include "workspace/descriptor.hpp"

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

std::vector<char*> pointers_to(const std::vector<std::string>& strings) {
  std::vector<char*> pointers;
  pointers.reserve(strings.size() + 1);
  for (const std::string& text : strings) pointers.push_back(const_cast<char*>(text.c_str()));
  pointers.push_back(nullptr);
  return pointers;
}

/// Starts it as the leader of a process group of its own.
std::optional<pid_t> spawn(const ProcessSpec& spec, int output) {
  const std::vector<char*> argv = pointers_to(spec.argv);
  const std::vector<char*> environment = pointers_to(spec.environment);
  posix_spawn_file_actions_t actions;
  posix_spawn_file_actions_init(&actions);
  posix_spawn_file_actions_adddup2(&actions, output, STDOUT_FILENO);
  posix_spawn_file_actions_addopen(&actions, STDIN_FILENO, spec.input.c_str(), O_RDONLY, 0);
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
bool collect(int descriptor, const ProcessSpec& spec, std::string& output) {
  char buffer[1 << 16];
  while (output.size() <= spec.most_bytes) {
    const auto left = std::chrono::ceil<std::chrono::milliseconds>(spec.deadline - Clock::now()).count();
    if (left <= 0) return false;
    pollfd wanted{.fd = descriptor, .events = POLLIN};
    const int ready = poll(&wanted, 1, static_cast<int>(left));
    const ssize_t got = ready > 0 ? read(descriptor, buffer, sizeof buffer) : -1;
    if (got == 0) return true;
    if (got > 0) {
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
  const std::optional<pid_t> child = spawn(spec, writing.number());
  writing.reset();
  if (!child) return std::nullopt;

  std::string output;
  const bool whole = collect(reading.number(), spec, output);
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
