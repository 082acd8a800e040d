#include "saves/store/disk.hpp"

#include <dirent.h>
#include <fcntl.h>
#include <unistd.h>
#include <xxhash.h>

#include <algorithm>
#include <cerrno>
#include <climits>
#include <memory>
#include <system_error>

#include "base/descriptor.hpp"
#include "base/text.hpp"
#include "workspace/real_workspace.hpp"

namespace argvet::saves {

Time time_now() { return std::chrono::nanoseconds(std::chrono::system_clock::now().time_since_epoch()).count(); }

Time file_time_now() {
#ifdef CLOCK_REALTIME_COARSE
  timespec now{};
  clock_gettime(CLOCK_REALTIME_COARSE, &now);
  return now.tv_sec * kSecond + now.tv_nsec;
#else
  return time_now();
#endif
}

void fail_at(std::string_view path) { throw std::system_error(errno, std::generic_category(), std::string(path)); }

std::optional<struct stat> status_of(const std::string& path) {
  struct stat status {};
  if (lstat(path.c_str(), &status) != 0) return std::nullopt;
  return status;
}

Time changed_at(const struct stat& status) { return file_status_from(status).changed; }
Time modified_at(const struct stat& status) { return file_status_from(status).modified; }

std::uint64_t stamp_of(const Workspace::FileStatus& status) {
  const std::int64_t facts[] = {static_cast<std::int64_t>(status.inode), status.mode, status.size, status.changed,
                                status.modified};
  return XXH3_64bits(facts, sizeof facts) | 1;
}

std::uint64_t stamp_of(const struct stat& status) { return stamp_of(file_status_from(status)); }

bool is_settled(Time changed, Time moment) {
  // FAT counts in steps of two seconds, and exFAT in hundredths of one.
  const Time step = changed % kSecond == 0 ? 2 * kSecond : changed % (kSecond / 100) == 0 ? kSecond / 100 : 0;
  return changed < moment - step;
}

std::optional<std::vector<std::string>> names_in(const std::string& folder) {
  const std::unique_ptr<DIR, int (*)(DIR*)> listing(opendir(folder.c_str()), closedir);
  if (!listing) return std::nullopt;
  std::vector<std::string> names;
  for (errno = 0; const dirent* child = readdir(listing.get()); errno = 0) {
    const std::string_view name = child->d_name;
    if (name != "." && name != "..") names.emplace_back(name);
  }
  return errno == 0 ? std::optional(std::move(names)) : std::nullopt;
}

std::string link_target(const std::string& path) {
  char target[PATH_MAX];
  return {target, static_cast<std::size_t>(std::max<ssize_t>(readlink(path.c_str(), target, sizeof target), 0))};
}

std::optional<std::string> bytes_of(const std::string& path, std::size_t most_bytes) {
  const auto status = status_of(path);
  if (!status || !S_ISREG(status->st_mode) || static_cast<std::size_t>(status->st_size) > most_bytes) return {};
  const Descriptor file(open(path.c_str(), O_RDONLY | O_CLOEXEC | O_NONBLOCK | O_NOFOLLOW));
  if (file.number() < 0) return std::nullopt;
  std::string bytes(static_cast<std::size_t>(status->st_size), '\0');
  for (std::size_t size = 0; size < bytes.size();) {
    const ssize_t got = read(file.number(), bytes.data() + size, bytes.size() - size);
    if (got < 0) return std::nullopt;
    if (got == 0) bytes.resize(size);
    size += static_cast<std::size_t>(got);
  }
  return bytes;
}

void write_new_file(const std::string& path, std::string_view bytes) {
  const Descriptor file(open(path.c_str(), O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, 0600));
  if (file.number() < 0 || !write_bytes(file.number(), bytes)) fail_at(path);
}

bool write_bytes(int descriptor, std::string_view bytes) {
  while (!bytes.empty()) {
    const ssize_t written = write(descriptor, bytes.data(), bytes.size());
    if (written < 0 && errno != EINTR) return false;
    if (written > 0) bytes.remove_prefix(static_cast<std::size_t>(written));
  }
  return true;
}

}  // namespace argvet::saves
