#include "front/common/io.hpp"

#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>

#include <algorithm>
#include <cerrno>
#include <system_error>

#include "base/text.hpp"
#include "front/common/terminal.hpp"
#include "workspace/descriptor.hpp"

namespace argvet {
namespace {

[[noreturn]] void fail(std::string_view name) {
  throw std::system_error(errno, std::generic_category(), std::string(name));
}

}  // namespace

std::string read_all(int descriptor, std::string_view name, std::size_t most_bytes) {
  std::string text;
  for (std::size_t size = 0; size < most_bytes;) {
    if (size == text.size()) text.resize(std::min(most_bytes, std::max<std::size_t>(2048, size * 2)));
    const ssize_t got = read(descriptor, text.data() + size, text.size() - size);
    if (got < 0 && errno == EINTR) continue;
    if (got < 0) fail(name);
    if (got == 0) {
      text.resize(size);
      break;
    }
    size += static_cast<std::size_t>(got);
  }
  return text;
}

std::string read_file(const std::string& path, std::size_t most_bytes) {
  const Descriptor file(open(path.c_str(), O_RDONLY | O_CLOEXEC));
  if (file.number() < 0) fail(path);
  return read_all(file.number(), path, most_bytes);
}

std::string read_regular_file(const std::string& path, std::size_t most_bytes) {
  const Descriptor file(open(path.c_str(), O_RDONLY | O_NONBLOCK | O_NOCTTY | O_CLOEXEC));
  struct stat status {};
  if (file.number() < 0 || fstat(file.number(), &status) != 0) fail(path);
  // Reading a folder fails with a message of its own.
  if (!S_ISREG(status.st_mode) && !S_ISDIR(status.st_mode)) {
    throw std::system_error(ENOTSUP, std::generic_category(), path + ": not a regular file");
  }
  return read_all(file.number(), path, most_bytes);
}

bool write_all(int descriptor, std::string_view text) {
  while (!text.empty()) {
    const ssize_t written = write(descriptor, text.data(), text.size());
    if (written < 0 && errno == EINTR) continue;
    if (written < 0) return false;
    text.remove_prefix(static_cast<std::size_t>(written));
  }
  return true;
}

void print(std::string_view text) {
  if (!write_all(STDOUT_FILENO, text)) fail("standard output");
}

void complain(std::string_view message) { write_all(STDERR_FILENO, concat({"argvet: ", printable(message), "\n"})); }

}  // namespace argvet
