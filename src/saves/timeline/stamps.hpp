#pragma once

#include <cstdint>
#include <functional>
#include <map>
#include <optional>
#include <set>
#include <string>
#include <string_view>
#include <tuple>
#include <vector>

#include "saves/store/disk.hpp"

namespace argvet::saves {

/// Paths from a tree's top. The empty one is the top itself.
using NameSet = std::set<std::string, std::less<>>;

/// Empty for a name at the top.
inline std::string_view folder_of(std::string_view name) {
  return name.substr(0, name.rfind('/') == std::string_view::npos ? 0 : name.rfind('/'));
}
/// Whether `name` is one of `folders`, or lies below one.
bool is_in(std::string_view name, const NameSet& folders);

/// What `lstat` said of each file in a working tree, folder by folder. It tells what has changed without asking git.
class Stamps {
 public:
  struct File {
    std::string name;
    std::uint32_t mode = 0;
    /// At most 4 GiB, and 0 for a folder.
    std::uint32_t size = 0;
    std::uint64_t stamp = 0;
    std::uint64_t identity = 0;
    bool is_settled = false;
  };
  using FolderTest = std::function<bool(const std::string&)>;

  /// None if the file is missing, or has another digest.
  static Stamps load(const std::string& path, std::uint64_t digest);
  /// Returns its digest. Throws std::system_error.
  std::uint64_t store(const std::string& path) const;

  bool has_entered(std::string_view folder) const { return folders_.contains(folder); }
  /// Null if it is missing, or not known.
  const File* find(std::string_view name) const;
  /// Whether `find` can tell if it is there.
  bool covers(std::string_view name) const;

  /// Looks again at `roots` and all below them, in the folders that it `enters`. Adds to `changed` what may have
  /// changed, as far as it was covered. A root moves up to a folder above it that came or went. Returns whether it got
  /// through in time; what it did not reach stays as it was.
  bool scan(const std::string& top, NameSet& roots, const FolderTest& enters, Deadline deadline, NameSet& changed);
  /// The same for folders that it has the stamps of, and has not entered yet.
  bool enter(const std::string& top, const NameSet& folders, const FolderTest& enters, Deadline deadline,
             NameSet& changed);
  /// Those at or below `roots`.
  NameSet folders_not_entered(const NameSet& roots) const;
  /// No longer covers what the folder holds.
  void leave(const std::string& folder);
  bool is_modified() const { return is_modified_; }

 private:
  const std::vector<File>& files_in(std::string_view folder) const;
  std::string rescan_way_to(const std::string& top, const std::string& root, NameSet& changed);
  void replace(const std::string& folder, std::string listing, bool was_covered, NameSet& changed);
  void drop(const std::string& folder, NameSet& changed);

  /// Each folder's files, encoded in the order of their names.
  std::map<std::string, std::string, std::less<>> folders_;
  mutable std::map<std::string, std::vector<File>, std::less<>> decoded_;
  bool is_modified_ = false;
};

}  // namespace argvet::saves
