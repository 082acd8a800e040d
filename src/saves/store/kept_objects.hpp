#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "git/repository.hpp"
#include "saves/store/store.hpp"

namespace argvet::saves {

/// A repository's object files, and those of Git LFS. They never change, so a hard link in the store keeps one at no
/// cost until git drops it. From another file system they are copied.
class KeptObjects {
 public:
  KeptObjects(Store& store, const Tree& repository);

  /// Adds those that are new since `since`. Returns whether the repository could now be made again. If its packs would
  /// take more than `most_bytes` to copy, only what no remote holds is kept. `git` may be null.
  bool keep(Time since, const git::Repository* git, std::int64_t most_bytes, Deadline deadline);
  /// Puts back those that the repository lacks. Throws std::system_error.
  void bring_back() const;

  const std::string& folder() const { return folder_; }
  /// Their paths from `folder`, and from git's own.
  std::vector<std::string> names() const;

 private:
  void keep_folder(const std::string& name);
  void keep_file(const std::string& name);
  void keep_unpushed();

  Store& store_;
  std::string source_;
  std::string folder_;
  Time since_ = 0;
  const git::Repository* git_ = nullptr;
  std::int64_t bytes_left_ = 0;
  Deadline deadline_;
  bool is_whole_ = true;
  bool has_packed_ = false;
};

}  // namespace argvet::saves
