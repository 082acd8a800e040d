#include "saves/store/contents.hpp"

#include <fcntl.h>
#include <sys/statvfs.h>
#include <unistd.h>
#include <xxhash.h>
#ifdef __APPLE__
#include <sys/clonefile.h>
#else
#include <linux/fs.h>
#include <sys/ioctl.h>
#endif

#include <algorithm>
#include <cerrno>
#include <cstdio>
#include <cstdlib>
#include <filesystem>
#include <memory>

#include "base/descriptor.hpp"
#include "base/text.hpp"
#include "paths/paths.hpp"

namespace argvet::saves {
namespace {

/// Each copy is given this date, so that whatever writes to it later shows without a read.
constexpr Time kSealedAt = 1'000'000'000 * kSecond;
constexpr int kMostReadings = 3;
constexpr std::int64_t kMostReserveBytes = 256 << 20;

std::string hexadecimal(XXH128_hash_t hash) {
  char text[33];
  std::snprintf(text, sizeof text, "%016llx%016llx", static_cast<unsigned long long>(hash.high64),
                static_cast<unsigned long long>(hash.low64));
  return text;
}

struct Reading {
  std::string digest;
  std::int64_t size = 0;
};

/// Reads all of `source`, and writes it to `sink` unless that is negative.
std::optional<Reading> pump(int source, std::int64_t most_bytes, int sink = -1, std::string_view sink_name = {}) {
  const std::unique_ptr<XXH3_state_t, XXH_errorcode (*)(XXH3_state_t*)> state(XXH3_createState(), XXH3_freeState);
  if (!state) throw std::bad_alloc();
  XXH3_128bits_reset(state.get());
  char buffer[1 << 16];
  for (std::int64_t size = 0; size <= most_bytes;) {
    const ssize_t got = pread(source, buffer, sizeof buffer, size);
    if (got < 0) break;
    if (got == 0) return Reading{hexadecimal(XXH3_128bits_digest(state.get())), size};
    XXH3_128bits_update(state.get(), buffer, static_cast<std::size_t>(got));
    if (sink >= 0 && !write_bytes(sink, {buffer, static_cast<std::size_t>(got)})) fail_at(sink_name);
    size += got;
  }
  return std::nullopt;
}

int open_to_read(const std::string& path) { return open(path.c_str(), O_RDONLY | O_CLOEXEC | O_NOFOLLOW | O_NONBLOCK); }

/// Makes the file `path`, as a clone of `source` where the file system can.
int open_draft(const std::string& path, [[maybe_unused]] int source, bool& cloned) {
#ifdef __APPLE__
  cloned = fclonefileat(source, AT_FDCWD, path.c_str(), CLONE_NOOWNERCOPY) == 0 && chflags(path.c_str(), 0) == 0 &&
           chmod(path.c_str(), 0600) == 0;
  return open(path.c_str(), O_RDWR | O_CREAT | O_CLOEXEC | (cloned ? 0 : O_TRUNC), 0600);
#else
  const int draft = open(path.c_str(), O_RDWR | O_CREAT | O_EXCL | O_CLOEXEC, 0600);
  cloned = draft >= 0 && ioctl(draft, FICLONE, source) == 0;
  return draft;
#endif
}

/// What may still be written to the disk that holds `folder`.
std::int64_t room_at(const std::string& folder) {
  struct statvfs disk {};
  if (statvfs(folder.c_str(), &disk) != 0 || disk.f_blocks == 0) return INT64_MAX;
  const auto bytes = [&](std::uint64_t blocks) { return static_cast<std::int64_t>(blocks * disk.f_frsize); };
  return bytes(disk.f_bavail) - std::min(kMostReserveBytes, bytes(disk.f_blocks) / 10);
}

/// Calls `read` with the open file until the file stays the same meanwhile.
template <class Read>
void read_steadily(const std::string& path, Entry& entry, Read read) {
  const Descriptor file(open_to_read(path));
  for (int reading = 0; reading < kMostReadings; ++reading) {
    const Time began = file_time_now();
    struct stat before {};
    struct stat after {};
    entry.content.clear();
    if (fstat(file.number(), &before) != 0 || !S_ISREG(before.st_mode)) return;
    std::optional<Reading> result = read(file.number());
    if (!result || fstat(file.number(), &after) != 0) return;
    entry.content = std::move(result->digest);
    entry.size = result->size;
    entry.mode = after.st_mode;
    entry.changed = changed_at(after);
    entry.torn = stamp_of(before) != stamp_of(after);
    entry.stamp = is_settled(entry.changed, began) && !entry.torn ? stamp_of(after) : 0;
    if (!entry.torn) return;
  }
}

}  // namespace

std::string digest_of_bytes(std::string_view bytes) { return hexadecimal(XXH3_128bits(bytes.data(), bytes.size())); }

Contents::~Contents() {
  // Copies that the index never heard of are cleared as a killed run's are.
  if (added_bytes_ == 0) finish();
}

void Contents::finish() {
  std::error_code ignored;
  if (!own_drafts_.empty()) std::filesystem::remove_all(own_drafts_, ignored);
  own_drafts_.clear();
  added_bytes_ = 0;
}

void Contents::copy(const std::string& path, Entry& entry, std::int64_t most_bytes) {
  require_room(entry.size);
  std::optional<Descriptor> copy;
  std::string copy_path;
  try {
    read_steadily(path, entry, [&](int source) {
      bool cloned = false;
      copy_path = draft("copy");
      copy.emplace(open_draft(copy_path, source, cloned));
      if (copy->number() < 0) fail_at(copy_path);
      return cloned ? pump(copy->number(), most_bytes) : pump(source, most_bytes, copy->number(), folder_);
    });
    if (!entry.content.empty() && !has(entry)) publish(copy_path, copy->number(), entry);
  } catch (const std::system_error&) {
    entry.content.clear();
    unlink(copy_path.c_str());
    throw;
  }
}

void Contents::keep(std::string_view bytes, Entry& entry) {
  entry.size = static_cast<std::int64_t>(bytes.size());
  require_room(entry.size);
  const std::string path = draft("bytes");
  write_new_file(path, bytes);
  copy(path, entry, entry.size);
}

void Contents::require_room(std::int64_t size) {
  if (!room_) room_ = room_at(folder_);
  if (disk_bytes(size) <= *room_) return;
  errno = ENOSPC;
  fail_at(folder_);
}

void Contents::publish(const std::string& draft, int descriptor, const Entry& entry) {
  const timespec sealed[2] = {{kSealedAt / kSecond, 0}, {kSealedAt / kSecond, 0}};
  const std::string path = path_of(entry.content);
  if (futimens(descriptor, sealed) != 0) fail_at(draft);
  if (std::rename(draft.c_str(), path.c_str()) != 0) {
    mkdir(copies_folder().c_str(), 0700);
    mkdir(std::string(parent_of(path)).c_str(), 0700);
    if (std::rename(draft.c_str(), path.c_str()) != 0) fail_at(path);
  }
  added_bytes_ += disk_bytes(entry.size);
  *room_ -= disk_bytes(entry.size);
}

void Contents::identify(const std::string& path, Entry& entry, std::int64_t most_bytes) {
  read_steadily(path, entry, [&](int source) { return pump(source, most_bytes); });
}

bool Contents::has(const Entry& entry) const {
  const auto status = entry.content.empty() ? std::nullopt : status_of(path_of(entry.content));
  return status && status->st_size == entry.size && modified_at(*status) == kSealedAt;
}

std::optional<std::string> Contents::read(const Entry& entry, std::size_t most_bytes) const {
  std::optional<std::string> bytes = bytes_of(path_of(entry.content), most_bytes);
  return bytes && digest_of_bytes(*bytes) == entry.content ? std::move(bytes) : std::nullopt;
}

bool Contents::write_to(const Entry& entry, int descriptor, std::string_view name) const {
  const Descriptor copy(open_to_read(path_of(entry.content)));
  const std::optional<Reading> reading = pump(copy.number(), entry.size, descriptor, name);
  return reading && reading->digest == entry.content;
}

std::string Contents::path_of(std::string_view digest) const {
  return concat({copies_folder(), "/", digest.substr(0, 1), "/", digest});
}

std::string Contents::draft(std::string_view name) {
  if (own_drafts_.empty()) {
    mkdir(drafts_folder().c_str(), 0700);
    std::string folder = drafts_folder() + "/XXXXXX";
    if (mkdtemp(folder.data()) == nullptr) fail_at(drafts_folder());
    own_drafts_ = std::move(folder);
  }
  std::string path = join(own_drafts_, name);
  unlink(path.c_str());
  return path;
}

}  // namespace argvet::saves
