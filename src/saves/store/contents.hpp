#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "saves/store/records.hpp"

namespace argvet::saves {

/// XXH3's 128 bits, in hexadecimal.
std::string digest_of_bytes(std::string_view bytes);

/// The copies themselves, each named by its digest. A large one is a list of chunks, which are cut where the bytes say
/// so, and which its other versions therefore share. A file appears whole or not at all.
class Contents {
 public:
  /// Unless it `writes`, `keep` only works out the digest.
  Contents(const std::string& store_folder, bool writes) : folder_(store_folder + "/contents"), writes_(writes) {}

  /// Returns the digest, or an empty text if time ran out. Throws std::system_error if the store cannot take it.
  std::string keep(std::string_view bytes, Deadline deadline = Deadline::max());
  /// Whether the copy is there and looks untouched.
  bool has(const std::string& digest) const;
  /// The same for all that a state needs. True if it needs no copy.
  bool has(const State& state) const;
  /// Nothing if the copy is missing or damaged.
  std::optional<std::string> read(const std::string& digest) const;
  /// Nothing if the archive's list is missing or damaged.
  std::optional<std::vector<Member>> members_of(const State& archive) const;
  /// The paths of the files that hold it.
  std::vector<std::string> files_of(const State& state) const;

  const std::string& folder() const { return folder_; }
  std::string path_of(std::string_view digest) const;
  /// How much has been added since the last call.
  std::int64_t take_added_bytes() { return std::exchange(added_bytes_, 0); }
  /// Counts a file that is about to be written. Throws std::system_error if it would leave the disk nearly full.
  void make_room(std::int64_t size);

 private:
  bool has_file(const std::string& digest) const;
  std::vector<std::string> chunks_of(const std::string& digest) const;
  void publish(const std::string& path, std::string_view bytes);

  std::string folder_;
  bool writes_;
  std::int64_t added_bytes_ = 0;
  std::optional<std::int64_t> room_;
};

}  // namespace argvet::saves
