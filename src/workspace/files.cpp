#include "workspace/files.hpp"

#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>

#include <cerrno>
#include <climits>
#include <csignal>
#include <cstdio>
#include <filesystem>
#include <system_error>

#include <algorithm>
#include "base/descriptor.hpp"
#include "base/text.hpp"
#include "paths/paths.hpp"

namespace argvet {
namespace {

constexpr std::size_t kMostBytes = 64 << 20;
constexpr int kLongestLinkChain = 40;
constexpr std::string_view kDraftMark = ".argvet-";

[[noreturn]] void fail(int error, const std::string& path) {
  throw std::system_error(error, std::generic_category(), path);
}

/// Where the chain of links that starts at `path` ends, even if nothing is there yet.
std::string end_of_links(std::string path) {
  for (int links = 0; links < kLongestLinkChain; ++links) {
    char buffer[PATH_MAX];
    const ssize_t size = readlink(path.c_str(), buffer, sizeof buffer);
    if (size < 0) return path;
    const std::string_view target(buffer, static_cast<std::size_t>(size));
    path = target.starts_with('/') ? std::string(target) : concat({parent_of(path), "/", target});
  }
  fail(ELOOP, path);
}

bool take_mode_and_owner(int descriptor, const struct stat& from) {
  struct stat own {};
  const bool same_owner = fstat(descriptor, &own) == 0 && own.st_uid == from.st_uid && own.st_gid == from.st_gid;
  return (same_owner || fchown(descriptor, from.st_uid, from.st_gid) == 0) &&
         fchmod(descriptor, from.st_mode & 07777) == 0;
}

/// Gives each of the two names the other's file, at one stroke. Not every file system can.
bool exchange_files(const std::string& one, const std::string& other) {
#ifdef __APPLE__
  return renamex_np(one.c_str(), other.c_str(), RENAME_SWAP) == 0;
#else
  return renameat2(AT_FDCWD, one.c_str(), AT_FDCWD, other.c_str(), RENAME_EXCHANGE) == 0;
#endif
}

/// The next text of a file, on disk beside it. Its name ends in the id of the process, and goes with the object.
class Draft {
 public:
  Draft(const std::string& path, std::string_view text, mode_t mode)
      : path_(path), target_(end_of_links(path)), name_(concat({target_, kDraftMark, std::to_string(getpid())})) {
    struct stat old {};
    const bool existed = stat(target_.c_str(), &old) == 0;
    // Renaming would get round a file's being read-only.
    if (existed && access(target_.c_str(), W_OK) != 0) fail(errno, path);
    const auto fill = [&](const Descriptor& file) {
      return file.number() >= 0 && write_all(file.number(), text) &&
             (!existed || take_mode_and_owner(file.number(), old)) && fsync(file.number()) == 0;
    };
    if (existed) mode = 0600;
    unlink(name_.c_str());
#ifdef O_TMPFILE
    // Until it is whole it has no name, so a process that is killed leaves nothing.
    const Descriptor unnamed(open(std::string(parent_of(target_)).c_str(), O_TMPFILE | O_WRONLY | O_CLOEXEC, mode));
    const std::string handle = "/proc/self/fd/" + std::to_string(unnamed.number());
    if (fill(unnamed) && linkat(AT_FDCWD, handle.c_str(), AT_FDCWD, name_.c_str(), AT_SYMLINK_FOLLOW) == 0) return;
#endif
    if (fill(Descriptor(open(name_.c_str(), O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, mode)))) return;
    const int error = errno;
    unlink(name_.c_str());
    fail(error, path);
  }
  ~Draft() { unlink(name_.c_str()); }
  Draft(const Draft&) = delete;
  Draft& operator=(const Draft&) = delete;

  void publish() const {
    if (std::rename(name_.c_str(), target_.c_str()) != 0) fail(errno, path_);
  }

  /// Another program may still save between the comparison and the exchange, so what was displaced is compared too.
  bool publish_over(const std::optional<std::string>& expected) const {
    if (read_file_if_present(target_) != expected) return false;
    if (!expected) {
      if (link(name_.c_str(), target_.c_str()) == 0) return true;
      if (errno == EEXIST) return false;
    } else if (exchange_files(name_, target_)) {
      if (read_file_if_present(name_) == expected) return true;
      publish();
      return false;
    }
    publish();
    return true;
  }

 private:
  std::string path_;
  std::string target_;
  std::string name_;
};

}  // namespace

std::string read_all(int descriptor, std::string_view name, std::size_t most_bytes) {
  std::string text;
  for (std::size_t size = 0; size < most_bytes;) {
    if (size == text.size()) text.resize(std::min(most_bytes, std::max<std::size_t>(2048, size * 2)));
    const ssize_t got = read(descriptor, text.data() + size, text.size() - size);
    if (got < 0 && errno == EINTR) continue;
    if (got < 0) fail(errno, std::string(name));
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
  if (file.number() < 0) fail(errno, path);
  return read_all(file.number(), path, most_bytes);
}

std::string read_regular_file(const std::string& path, std::size_t most_bytes) {
  const Descriptor file(open(path.c_str(), O_RDONLY | O_NONBLOCK | O_NOCTTY | O_CLOEXEC));
  struct stat status {};
  if (file.number() < 0 || fstat(file.number(), &status) != 0) fail(errno, path);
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

void make_folders(const std::string& folder, mode_t mode) {
  if (mkdir(folder.c_str(), mode) == 0 || errno == EEXIST) return;
  if (errno != ENOENT || parent_of(folder) == folder) fail(errno, folder);
  make_folders(std::string(parent_of(folder)), mode);
  if (mkdir(folder.c_str(), mode) != 0 && errno != EEXIST) fail(errno, folder);
}

std::optional<std::string> read_file_if_present(const std::string& path) {
  if (access(path.c_str(), F_OK) != 0 && (errno == ENOENT || errno == ENOTDIR)) return std::nullopt;
  std::string text = read_regular_file(path, kMostBytes);
  if (text.size() == kMostBytes) fail(EFBIG, path);
  return text;
}

void replace_file(const std::string& path, std::string_view text, mode_t mode) { Draft(path, text, mode).publish(); }

bool replace_file_if_unchanged(const std::string& path, const std::optional<std::string>& expected,
                               const std::optional<std::string>& text, mode_t mode) {
  if (text) return Draft(path, *text, mode).publish_over(expected);
  if (read_file_if_present(path) != expected) return false;
  if (unlink(end_of_links(path).c_str()) != 0) fail(errno, path);
  return true;
}

void replace_with_link(const std::string& path, const std::string& target) {
  const std::string draft = concat({path, kDraftMark, std::to_string(getpid())});
  if (symlink(target.c_str(), draft.c_str()) == 0 && std::rename(draft.c_str(), path.c_str()) == 0) return;
  const int error = errno;
  unlink(draft.c_str());
  fail(error, path);
}

void remove_abandoned_drafts(const std::string& path) {
  for (const std::string& file : {path, end_of_links(path)}) {
    std::error_code error;
    std::filesystem::directory_iterator at(parent_of(file), error);
    for (; !error && at != std::filesystem::directory_iterator(); at.increment(error)) {
      const std::string& name = at->path().native();
      const std::size_t mark = name.rfind(kDraftMark);
      if (!name.starts_with(concat({file, kDraftMark})) || !is_digits(name.substr(mark + kDraftMark.size()))) continue;
      const std::int64_t writer = parse_integer(name.substr(mark + kDraftMark.size())).value_or(0);
      // Signal 0 only asks whether the process is there.
      if (writer > 0 && writer <= INT_MAX && kill(static_cast<pid_t>(writer), 0) != 0 && errno == ESRCH)
        unlink(name.c_str());
    }
  }
}

}  // namespace argvet
