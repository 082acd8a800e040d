#pragma once

#include <cstdint>
#include <functional>
#include <optional>
#include <string>

#include "base/descriptor.hpp"
#include "base/request.hpp"
#include "saves/store/contents.hpp"
#include "saves/store/index.hpp"

namespace argvet::saves {

std::string store_folder(const Environment& environment);

/// All projects' saves. One process at a time has it open.
class Store {
 public:
  /// With `if_possible`, a store that cannot be written is read, and what is recorded stays in memory.
  enum class Writing { required, if_possible };

  /// Waits for its turn until `patience`, runs `work`, and commits. If the index proves damaged, it is made anew and
  /// `work` is run again. Throws std::runtime_error.
  static void open(const Environment& environment, Writing writing, Deadline patience,
                   const std::function<void(Store&)>& work);

  bool is_writable() const { return is_writable_; }
  const std::string& folder() const { return folder_; }
  Index& index() { return *index_; }
  Contents& contents() { return contents_; }
  Scratch& scratch() { return scratch_; }
  std::string objects_folder(Id tree) const { return folder_ + "/objects/" + std::to_string(tree); }
  std::string stamps_file(Id tree) const { return folder_ + "/stamps/" + std::to_string(tree); }
  void commit();

  static bool exists(const std::string& folder);
  /// What it takes on disk, without the files that a repository has too.
  static std::int64_t size(const std::string& folder);
  static void clear(const std::string& folder, Deadline patience);

 private:
  Store(const Environment& environment, bool is_writable);

  std::string folder_;
  bool is_writable_;
  Contents contents_;
  Scratch scratch_;
  std::optional<Index> index_;
};

}  // namespace argvet::saves
