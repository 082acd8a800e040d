#include "saves/store/contents.hpp"

#include <fcntl.h>
#include <xxhash.h>

#include <algorithm>
#include <array>
#include <cerrno>
#include <cstdio>

#include "base/text.hpp"
#include "saves/store/packing.hpp"
#include "workspace/files.hpp"

namespace argvet::saves {
namespace {

/// Each file is given this date, so that whatever writes to it later shows without a read.
constexpr Time kSealedAt = 1'000'000'000 * kSecond;
constexpr std::int64_t kMostReserveBytes = 256 << 20;

constexpr std::size_t kLeastChunkBytes = 64 << 10;
constexpr std::size_t kMostChunkBytes = 512 << 10;
/// After a digest, it names a file that lists the digests of the chunks, one a line.
constexpr std::string_view kListEnding = ".chunks";

/// The numbers of a gear hash, which depends on the last 64 bytes only.
constexpr std::array<std::uint64_t, 256> kGear = [] {
  std::array<std::uint64_t, 256> numbers{};
  std::uint64_t state = 0;
  for (std::uint64_t& number : numbers) {
    state = state * 6364136223846793005 + 1442695040888963407;
    number = (state ^ (state >> 29)) * 0xbf58476d1ce4e5b9;
  }
  return numbers;
}();

/// A chunk ends where the hash has 16 leading zeros, so it is 128 KiB on average.
std::size_t chunk_size(std::string_view bytes) {
  const std::size_t end = std::min(bytes.size(), kMostChunkBytes);
  const char* const data = bytes.data();
  const std::uint64_t* const gear = kGear.data();
  std::uint64_t hash = 0;
  for (std::size_t at = kLeastChunkBytes; at < end; ++at) {
    hash = (hash << 1) + gear[static_cast<unsigned char>(data[at])];
    if (hash >> 48 == 0) return at;
  }
  return end;
}

bool seal(const std::string& path) {
  const timespec times[2] = {{kSealedAt / kSecond, 0}, {kSealedAt / kSecond, 0}};
  return utimensat(AT_FDCWD, path.c_str(), times, 0) == 0;
}

}  // namespace

std::string digest_of_bytes(std::string_view bytes) {
  const XXH128_hash_t hash = XXH3_128bits(bytes.data(), bytes.size());
  char text[33];
  std::snprintf(text, sizeof text, "%016llx%016llx", static_cast<unsigned long long>(hash.high64),
                static_cast<unsigned long long>(hash.low64));
  return text;
}

std::string Contents::path_of(std::string_view digest) const {
  return concat({folder_, "/", digest.substr(0, 1), "/", digest});
}

void Contents::make_room(std::int64_t size) {
  if (!room_) {
    const DiskSpace disk = disk_space_at(std::string(parent_of(folder_)));
    room_ = disk.free - std::min(kMostReserveBytes, disk.total / 10);
  }
  errno = ENOSPC;
  if (disk_bytes(size) > *room_) fail_at(parent_of(folder_));
  *room_ -= disk_bytes(size);
  added_bytes_ += disk_bytes(size);
}

void Contents::publish(const std::string& path, std::string_view bytes) {
  make_room(static_cast<std::int64_t>(bytes.size()));
  const std::string draft = concat({parent_of(path), "/draft"});
  write_private_file(draft, bytes);
  if (!seal(draft) || std::rename(draft.c_str(), path.c_str()) != 0) fail_at(path);
}

std::string Contents::keep(std::string_view bytes, Deadline deadline) {
  std::string digest = digest_of_bytes(bytes);
  if (!writes_ || has(digest)) return digest;
  if (bytes.size() <= kMostChunkBytes) {
    publish(path_of(digest), bytes);
    return digest;
  }
  std::string list;
  while (!bytes.empty()) {
    if (has_passed(deadline)) return {};
    const std::string_view chunk = bytes.substr(0, chunk_size(bytes));
    list += keep(chunk) + '\n';
    bytes.remove_prefix(chunk.size());
  }
  publish(concat({path_of(digest), kListEnding}), list);
  return digest;
}

/// A store that was copied without its dates is still good.
bool Contents::has_file(const std::string& digest) const {
  const std::string path = path_of(digest);
  const std::optional<FileStatus> status = status_of(path);
  if (!status || status->modified == kSealedAt) return status.has_value();
  if (digest_of_bytes(bytes_of(path).value_or("?")) != digest) return false;
  seal(path);
  return true;
}

std::vector<std::string> Contents::chunks_of(const std::string& digest) const {
  const std::string list = bytes_of(concat({path_of(digest), kListEnding})).value_or("");
  std::vector<std::string> chunks;
  for (const std::string_view line : Split(list, '\n')) chunks.emplace_back(line);
  return chunks;
}

bool Contents::has(const std::string& digest) const {
  if (digest.empty() || has_file(digest)) return !digest.empty();
  const std::optional<FileStatus> list = status_of(concat({path_of(digest), kListEnding}));
  if (!list || list->modified != kSealedAt) return list && read(digest);
  return std::ranges::all_of(chunks_of(digest), [&](const std::string& chunk) { return has_file(chunk); });
}

bool Contents::has(const State& state) const {
  if (!state.is_archive()) return !state.needs_copy() || has(state.content);
  const std::optional<std::vector<Member>> members = members_of(state);
  return members && std::ranges::all_of(*members, [&](const Member& member) { return has(member.state); });
}

std::optional<std::string> Contents::read(const std::string& digest) const {
  if (digest.empty()) return std::nullopt;
  if (auto whole = bytes_of(path_of(digest)); whole && digest_of_bytes(*whole) == digest) return whole;
  std::string bytes;
  for (const std::string& chunk : chunks_of(digest)) bytes += bytes_of(path_of(chunk)).value_or("");
  return digest_of_bytes(bytes) == digest ? std::optional(std::move(bytes)) : std::nullopt;
}

std::optional<std::vector<Member>> Contents::members_of(const State& archive) const {
  const std::optional<std::string> list = read(archive.content);
  return list ? std::optional(unpacked<std::vector<Member>>(*list)) : std::nullopt;
}

std::vector<std::string> Contents::files_of(const State& state) const {
  if (state.content.empty()) return {};
  std::vector<std::string> files;
  if (state.size > static_cast<std::int64_t>(kMostChunkBytes) || state.is_archive()) {
    for (const std::string& chunk : chunks_of(state.content)) files.push_back(path_of(chunk));
  }
  files.push_back(concat({path_of(state.content), files.empty() ? "" : kListEnding}));
  if (!state.is_archive()) return files;
  for (const Member& member : members_of(state).value_or(std::vector<Member>())) {
    for (std::string& file : files_of(member.state)) files.push_back(std::move(file));
  }
  return files;
}

}  // namespace argvet::saves
