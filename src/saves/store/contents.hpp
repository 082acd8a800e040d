#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>

#include "saves/store/snapshot.hpp"

namespace argvet::saves {

/// XXH3's 128 bits, in hexadecimal.
std::string digest_of_bytes(std::string_view bytes);

/// The copies themselves: one file each, named by its digest. A copy appears whole or not at all.
class Contents {
 public:
  explicit Contents(std::string store_folder) : folder_(std::move(store_folder)) {}
  ~Contents();
  Contents(const Contents&) = delete;
  Contents& operator=(const Contents&) = delete;

  /// Copies the regular file at `path`, and brings `entry` up to date with what was read. Its `content` stays empty if
  /// the file cannot be read or has grown past `most_bytes`. Throws std::system_error if the store cannot take it.
  void copy(const std::string& path, Entry& entry, std::int64_t most_bytes);
  /// The same for bytes that are in no file.
  void keep(std::string_view bytes, Entry& entry);
  /// As `copy`, without keeping one.
  static void identify(const std::string& path, Entry& entry, std::int64_t most_bytes);

  /// Whether the copy is there and looks untouched. It is not read.
  bool has(const Entry& entry) const;
  /// Nothing if the copy is missing, damaged or longer than `most_bytes`.
  std::optional<std::string> read(const Entry& entry, std::size_t most_bytes) const;
  /// False if the copy is missing or damaged. Throws std::system_error, under `name`, if it cannot be written.
  bool write_to(const Entry& entry, int descriptor, std::string_view name) const;

  std::string copies_folder() const { return folder_ + "/contents"; }
  std::string path_of(std::string_view digest) const;
  /// Each process works in a folder of its own in here, which shows that it was killed if it stays behind.
  std::string drafts_folder() const { return folder_ + "/drafts"; }
  /// A path in this process's folder, with nothing at it.
  std::string draft(std::string_view name);

  /// How much `copy` has added to the store.
  std::int64_t added_bytes() const { return added_bytes_; }
  /// Says that the index now knows of every copy, and clears this process's drafts.
  void finish();

 private:
  void require_room(std::int64_t size);
  void publish(const std::string& draft, int descriptor, const Entry& entry);

  std::string folder_;
  std::string own_drafts_;
  std::int64_t added_bytes_ = 0;
  std::optional<std::int64_t> room_;
};

/// What a file of this size takes on disk.
constexpr std::int64_t disk_bytes(std::int64_t size) { return (size / 4096 + 1) * 4096; }

}  // namespace argvet::saves
