#include "front/common/files.hpp"

#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>

#include <cerrno>
#include <climits>
#include <cstdio>
#include <system_error>

#include "base/paths.hpp"
#include "base/text.hpp"
#include "front/common/io.hpp"
#include "workspace/descriptor.hpp"

namespace argvet {
namespace {

constexpr std::size_t kMostBytes = 64 << 20;
constexpr int kMostLinks = 40;

[[noreturn]] void fail(int error, const std::string& path) {
  throw std::system_error(error, std::generic_category(), path);
}

/// Where the chain of links that starts at `path` ends, even if nothing is there yet.
std::string end_of_links(std::string path) {
  for (int links = 0; links < kMostLinks; ++links) {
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

}  // namespace

void make_folders(const std::string& folder, mode_t mode) {
  if (mkdir(folder.c_str(), mode) == 0 || errno == EEXIST) return;
  if (errno != ENOENT || parent_of(folder) == folder) fail(errno, folder);
  make_folders(std::string(parent_of(folder)), mode);
  if (mkdir(folder.c_str(), mode) != 0 && errno != EEXIST) fail(errno, folder);
}

std::optional<std::string> read_file_if_present(const std::string& path) {
  if (access(path.c_str(), F_OK) != 0 && (errno == ENOENT || errno == ENOTDIR)) return std::nullopt;
  std::string text = read_file(path, kMostBytes);
  if (text.size() == kMostBytes) fail(EFBIG, path);
  return text;
}

void replace_file(const std::string& path, std::string_view text, mode_t mode) {
  const std::string target = end_of_links(path);
  struct stat old {};
  const bool existed = stat(target.c_str(), &old) == 0;
  // Renaming would get round a file's being read-only.
  if (existed && access(target.c_str(), W_OK) != 0) fail(errno, path);

  const std::string draft = concat({target, ".argvet-", std::to_string(getpid())});
  const Descriptor file(open(draft.c_str(), O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, existed ? 0600 : mode));
  if (file.number() < 0) fail(errno, path);
  if (!write_all(file.number(), text) || (existed && !take_mode_and_owner(file.number(), old)) ||
      fsync(file.number()) != 0 || std::rename(draft.c_str(), target.c_str()) != 0) {
    const int error = errno;
    unlink(draft.c_str());
    fail(error, path);
  }
}

}  // namespace argvet
