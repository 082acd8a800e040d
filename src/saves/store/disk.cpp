#include "saves/store/disk.hpp"

#include <dirent.h>
#include <fcntl.h>
#include <sys/statvfs.h>
#include <unistd.h>
#include <xxhash.h>

#include <algorithm>
#include <cerrno>
#include <climits>
#include <cstdlib>
#include <filesystem>
#include <memory>
#include <set>
#include <system_error>

#include "base/descriptor.hpp"
#include "workspace/files.hpp"
#include "workspace/real_workspace.hpp"

namespace argvet::saves {

Time time_now() {
  timespec now{};
#ifdef CLOCK_REALTIME_COARSE
  clock_gettime(CLOCK_REALTIME_COARSE, &now);
#else
  clock_gettime(CLOCK_REALTIME, &now);
#endif
  return now.tv_sec * kSecond + now.tv_nsec;
}

void fail_at(std::string_view path) { throw std::system_error(errno, std::generic_category(), std::string(path)); }

std::optional<FileStatus> status_of(const std::string& path) {
  struct stat status {};
  return lstat(path.c_str(), &status) == 0 ? std::optional(file_status_from(status)) : std::nullopt;
}

std::uint64_t stamp_of(const FileStatus& status) {
  const std::int64_t facts[] = {static_cast<std::int64_t>(status.inode), status.mode, status.size, status.changed,
                                status.modified};
  return XXH3_64bits(facts, sizeof facts) | 1;
}

std::uint64_t identity_of(const FileStatus& status) {
  const std::int64_t facts[] = {static_cast<std::int64_t>(status.inode), status.size, status.modified};
  return XXH3_64bits(facts, sizeof facts) | 1;
}

std::uint64_t mixed(std::uint64_t seed, std::string_view bytes) {
  return XXH3_64bits_withSeed(bytes.data(), bytes.size(), seed) | 1;
}

bool is_settled(const FileStatus& status, Time moment) {
  // FAT counts in steps of two seconds, and exFAT in hundredths of one.
  const Time changed = status.changed;
  const Time step = changed % kSecond == 0 ? 2 * kSecond : changed % (kSecond / 100) == 0 ? kSecond / 100 : 0;
  return changed < moment - step;
}

std::string resolved(std::string_view path) { return real_workspace()->real_path(path); }

std::vector<std::string> names_in(const std::string& folder) {
  const std::unique_ptr<DIR, int (*)(DIR*)> listing(opendir(folder.c_str()), closedir);
  std::vector<std::string> names;
  while (const dirent* child = listing ? readdir(listing.get()) : nullptr) {
    const std::string_view name = child->d_name;
    if (name != "." && name != "..") names.emplace_back(name);
  }
  std::ranges::sort(names);
  return names;
}

std::string link_target(const std::string& path) {
  char target[PATH_MAX];
  return {target, static_cast<std::size_t>(std::max<ssize_t>(readlink(path.c_str(), target, sizeof target), 0))};
}

std::optional<std::string> bytes_of(const std::string& path, std::size_t most_bytes) {
  const auto status = status_of(path);
  if (!status || !S_ISREG(status->mode)) return std::nullopt;
  return real_workspace()->read_file(path, most_bytes);
}

void write_private_file(const std::string& path, std::string_view bytes) {
  const auto create = [&] { return open(path.c_str(), O_WRONLY | O_CREAT | O_TRUNC | O_NOFOLLOW | O_CLOEXEC, 0600); };
  int number = create();
  if (number < 0 && errno == ENOENT) {
    make_folders(std::string(parent_of(path)), 0700);
    number = create();
  }
  const Descriptor file(number);
  if (number < 0) fail_at(path);
  if (write_all(number, bytes)) return;
  const int error = errno;
  unlink(path.c_str());
  throw std::system_error(error, std::generic_category(), path);
}

void remove_all(const std::string& path) {
  std::error_code ignored;
  if (!path.empty()) std::filesystem::remove_all(path, ignored);
}

void sync_files(const std::vector<std::string>& paths) {
  std::set<std::string> all(paths.begin(), paths.end());
  for (const std::string& path : paths)
    all.insert({std::string(parent_of(path)), std::string(parent_of(parent_of(path)))});
  for (const std::string& path : all) {
    const Descriptor file(open(path.c_str(), O_RDONLY | O_CLOEXEC));
#ifdef __linux__
    // Past this many, one wait for the whole file system is shorter.
    if (all.size() > 100 && syncfs(file.number()) == 0) return;
#endif
    if (file.number() >= 0 && fsync(file.number()) != 0 && errno != EINVAL) fail_at(path);
  }
}

DiskSpace disk_space_at(const std::string& folder) {
  struct statvfs disk {};
  if (statvfs(folder.c_str(), &disk) != 0 || disk.f_blocks == 0) return {};
  const auto bytes = [&](std::uint64_t blocks) { return static_cast<std::int64_t>(blocks * disk.f_frsize); };
  return {bytes(disk.f_bavail), bytes(disk.f_blocks)};
}

std::string Scratch::new_path() {
  if (folder_.empty()) {
    make_folders(parent_, 0700);
    std::string folder = parent_ + "/argvet-XXXXXX";
    if (mkdtemp(folder.data()) == nullptr) fail_at(parent_);
    folder_ = std::move(folder);
  }
  return join(folder_, std::to_string(++count_));
}

std::string Scratch::file_with(std::string_view bytes) {
  std::string path = new_path();
  write_private_file(path, bytes);
  return path;
}

}  // namespace argvet::saves
