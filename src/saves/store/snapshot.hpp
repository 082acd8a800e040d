#pragma once

#include <cstdint>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "saves/store/disk.hpp"

// The numbers of these enumerations are stored in the index.
namespace argvet::saves {

struct Entry {
  enum class Kind : std::uint8_t {
    /// A file or link that git has no copy of. `object` is what the index holds for it; `text`, a link's target.
    file = 0,
    /// A folder in which git tracks nothing.
    folder = 1,
    /// The index holds `object`, and HEAD does not. It is empty for a staged removal.
    staged = 2,
    /// A tracked file that is missing.
    absent = 3,
    /// Build output, or a cache.
    output = 4,
    /// A folder that holds too much, or cannot be read.
    left_out = 5,
    /// The top of another working tree.
    nested = 6,
    /// `name` is the absolute path of a folder in which git keeps this tree's own files.
    git_folder = 7,
    /// `object` is empty before the first commit, and `text` is the branch, if it is on one.
    head = 8,
    branch = 9,
    /// `name` is its id, `text` its message, and `size` its place from the oldest.
    stash = 10,
  };

  Kind kind = Kind::file;
  /// A path is relative to the area's top.
  std::string name;
  std::uint32_t mode = 0;
  std::int64_t size = 0;
  /// The digest under which a file was copied. Empty if it was not.
  std::string content;
  std::string object;
  std::string text;
  /// The file kept changing while it was copied.
  bool torn = false;

  /// While the file's stamp is this, it need not be read again. 0 if it always must.
  std::uint64_t stamp = 0;
  Time changed = 0;

  bool is_regular() const { return kind == Kind::file && S_ISREG(mode); }
  bool is_link() const { return kind == Kind::file && S_ISLNK(mode); }
  /// Whether both say the same, whenever they were seen.
  bool same_as(const Entry& other) const;
};

/// A folder that is saved as one, with a history of numbered versions.
struct Area {
  enum class Kind : std::uint8_t {
    tree = 0,
    git_folder = 1,
    /// Single files that a call was known to destroy. The top is `/`.
    elsewhere = 2,
  };

  Kind kind = Kind::tree;
  std::string top;
  /// 0 until it is in the index.
  std::int64_t id = 0;
  std::int64_t version = 0;
  /// While the folder's fingerprint is this, it holds nothing new. 0 if that is not known.
  std::uint64_t fingerprint = 0;
  /// How often in a row it was too big or too slow to look through, and when last.
  std::int64_t timeouts = 0;
  Time last_timeout = 0;
};

/// What an area held at one moment.
class Snapshot {
 public:
  Snapshot() = default;
  /// Of entries with the same kind and name, the first stays.
  explicit Snapshot(std::vector<Entry> entries);

  /// Sorted by kind, then name. Neither may be changed.
  std::span<Entry> entries() { return entries_; }
  std::span<const Entry> entries() const { return entries_; }
  std::span<const Entry> all(Entry::Kind kind) const;
  const Entry* find(Entry::Kind kind, std::string_view name) const;
  /// Those with the name `folder` or one below it. All, if `folder` is empty.
  std::vector<const Entry*> within(Entry::Kind kind, std::string_view folder) const;
  /// Whether there is one with this name or that of a folder above it.
  bool covers(Entry::Kind kind, std::string_view name) const;
  /// Null if there was no repository.
  const Entry* head() const { return find(Entry::Kind::head, ""); }

 private:
  std::vector<Entry> entries_;
};

}  // namespace argvet::saves
