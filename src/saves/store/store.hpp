#pragma once

#include <cstdint>
#include <optional>
#include <string>

#include "base/descriptor.hpp"
#include "base/request.hpp"
#include "saves/store/contents.hpp"
#include "saves/store/index.hpp"

namespace argvet::saves {

std::string store_folder(const Environment& environment);

/// A lock on a file, which ends with its process.
class FileLock {
 public:
  /// Makes the file. Throws std::system_error.
  explicit FileLock(const std::string& path);

  /// Each returns whether it got the lock in time, and first gives up the one that it had.
  bool share(Deadline patience);
  bool own(Deadline patience);

 private:
  bool take(int kind, Deadline patience);

  Descriptor file_;
};

/// The open store. Any number of processes may add to it at once; nothing is taken out while another has it open.
class Store {
 public:
  /// Makes it if it is missing. Throws StoreError or std::system_error.
  Store(const std::string& folder, Deadline patience);

  const std::string& folder() const { return folder_; }
  Index& index() { return *index_; }
  Contents& contents() { return contents_; }

  /// Calls `work` while no other process has the store open. False if that moment has not come by `patience`.
  template <class Work>
  bool alone(Deadline patience, Work work) {
    const bool is_alone = lock_.own(patience);
    if (is_alone) work();
    share_lock();
    return is_alone;
  }

  static bool exists(const std::string& folder);
  /// What it takes on disk, found without the index.
  static std::int64_t size(const std::string& folder);
  /// What keeps the store from being used. Empty if it is sound, or missing.
  static std::string fault_of(const std::string& folder);
  /// Removes every save, also from a damaged store or a later release's.
  static void clear(const std::string& folder, Deadline patience);
  /// Moves a damaged index out of the way, unless another process has done so.
  static void set_index_aside(const std::string& folder, Deadline patience);

 private:
  void share_lock();

  std::string folder_;
  Deadline patience_;
  FileLock lock_;
  Contents contents_;
  std::optional<Index> index_;
};

}  // namespace argvet::saves
