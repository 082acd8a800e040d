#include "front/state/folder.hpp"

#include <fcntl.h>
#include <sys/file.h>
#include <sys/stat.h>
#include <unistd.h>

#include <cerrno>
#include <system_error>

#include "base/descriptor.hpp"
#include "base/sha256.hpp"
#include "base/text.hpp"
#include "paths/paths.hpp"
#include "workspace/files.hpp"

namespace argvet {
namespace {

/// An empty file, whose time of change is all that it says.
std::string answer_mark(const Environment& environment, std::string_view host) {
  return concat({state_folder(environment), "/answered/", host});
}

}  // namespace

std::string state_folder(const Environment& environment) { return environment.state_home + "/argvet"; }

std::string conversation_file(const Environment& environment, std::string_view conversation) {
  return concat({state_folder(environment), "/conversations/", sha256(conversation), ".json"});
}

void note_answer(const Environment& environment, std::string_view host) {
  const std::string mark = answer_mark(environment, host);
  if (utimensat(AT_FDCWD, mark.c_str(), nullptr, 0) == 0 || errno != ENOENT) return;
  try {
    make_folders(std::string(parent_of(mark)), kPrivateFolder);
  } catch (const std::system_error&) {
    return;
  }
  const Descriptor made(open(mark.c_str(), O_WRONLY | O_CREAT | O_CLOEXEC, kPrivateFile));
}

std::optional<std::time_t> last_answer(const Environment& environment, std::string_view host) {
  struct stat mark {};
  return stat(answer_mark(environment, host).c_str(), &mark) == 0 ? std::optional(mark.st_mtime) : std::nullopt;
}

bool lock_briefly(int descriptor) {
  constexpr int kMostMilliseconds = 200;
  for (int waited = 0; waited < kMostMilliseconds; waited += 2) {
    // A file system without locks gives another error.
    if (flock(descriptor, LOCK_EX | LOCK_NB) == 0 || errno != EWOULDBLOCK) return true;
    usleep(2000);
  }
  return false;
}

std::string utc_text(std::time_t time) {
  std::tm parts{};
  gmtime_r(&time, &parts);
  char text[32];
  return {text, std::strftime(text, sizeof text, "%Y-%m-%dT%H:%M:%SZ", &parts)};
}

}  // namespace argvet
