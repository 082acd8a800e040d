#pragma once

#include <map>
#include <optional>
#include <span>
#include <string>
#include <string_view>

#include "saves/capture/repository.hpp"
#include "saves/store/snapshot.hpp"

namespace argvet::saves {

/// The most that is read into memory to compare two versions of a file.
inline constexpr std::size_t kMostComparedBytes = 64 << 20;

/// Whether the file or link at `path` has the contents and the mode of `entry`.
bool is_as_saved(const std::string& path, const Entry& entry);
/// A regular file's bytes, or a link's target.
std::optional<std::string> bytes_or_target(const std::string& path);

/// One working tree as it is at present, and what its repository holds. It looks only when asked, and only once.
class Present {
 public:
  Present(const std::string& top, std::string state_folder);

  const git::Repository& git() const { return git_; }
  /// Its files are not read, so they have no `content`. Throws StoreError.
  const Snapshot& snapshot();
  /// The files of a commit, with their modes, sizes and objects. None if there is no such commit. Throws git::GitError.
  const Snapshot& files_of(const std::string& commit);
  /// A file of a commit.
  const std::optional<std::string>& bytes_in(const std::string& commit, std::string_view name);
  bool is_ancestor(const std::string& commit, const std::string& descendant) const;
  /// Whether git has the commit, and a ref or a reflog leads to it.
  bool is_reachable(const std::string& commit) const;

 private:
  void read_ahead(std::span<const Entry> files);

  git::Repository git_;
  std::string state_folder_;
  std::optional<Snapshot> snapshot_;
  std::map<std::string, Snapshot> commits_;
  std::map<std::string, std::optional<std::string>> blobs_;
};

/// A person is waiting, so git gets far longer than it does in a hook.
Deadline patient_deadline();

}  // namespace argvet::saves
