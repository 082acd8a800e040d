#include "saves/capture/fingerprint.hpp"

#include <dirent.h>
#include <fcntl.h>
#include <unistd.h>
#include <xxhash.h>

#include <cerrno>
#include <memory>
#include <string_view>
#include <unordered_set>

namespace argvet::saves {
namespace {

/// No path is deeper than this and short enough to open.
constexpr int kMostDepth = 2048;

using NameSet = std::unordered_set<std::string_view>;

NameSet passed_over_in(const Snapshot& snapshot) {
  NameSet names{".git"};
  for (const Entry::Kind kind : {Entry::Kind::output, Entry::Kind::left_out, Entry::Kind::nested}) {
    for (const Entry& entry : snapshot.all(kind)) names.insert(entry.name);
  }
  return names;
}

/// Sums a hash for each file, so that the order in which a folder lists them does not matter.
class FingerprintSum {
 public:
  FingerprintSum(NameSet passed_over, Time moment, Deadline deadline)
      : passed_over_(std::move(passed_over)), moment_(moment), deadline_(deadline) {}

  Fingerprint result() const { return {is_whole_ ? sum_ | 1 : 0, is_settled_}; }

  /// Adds what `name` in the open folder `parent` holds, down to `depth` folders below it.
  void add_folder(int parent, const char* name, int depth) {
    const int folder = openat(parent, name, O_RDONLY | O_DIRECTORY | O_NOFOLLOW | O_CLOEXEC);
    const std::unique_ptr<DIR, int (*)(DIR*)> listing(folder < 0 ? nullptr : fdopendir(folder), closedir);
    if (!listing) {
      if (folder >= 0) close(folder);
      is_whole_ = is_whole_ && (errno == ENOENT || errno == EACCES);
      return;
    }
    struct stat status {};
    is_whole_ = is_whole_ && !has_passed(deadline_) && fstat(folder, &status) == 0;
    is_settled_ = is_settled_ && is_settled(changed_at(status), moment_);
    const std::size_t stem = path_.size();
    while (const dirent* child = is_whole_ ? readdir(listing.get()) : nullptr) {
      const std::string_view child_name = child->d_name;
      if (child_name == "." || child_name == "..") continue;
      path_.append(child_name);
      add_child(folder, child->d_name, depth);
      path_.resize(stem);
    }
  }

 private:
  void add_child(int folder, const char* name, int depth) {
    struct stat status {};
    std::uint64_t stamp = 0;
    if (fstatat(folder, name, &status, AT_SYMLINK_NOFOLLOW) != 0) return;
    const bool is_folder = S_ISDIR(status.st_mode);
    if (passed_over_.contains(path_)) {
      // What is within does not count, but a folder that has shrunk or lost its `.git` must be looked at again.
      stamp = is_folder && path_ != ".git" ? status.st_nlink : status.st_mode;
    } else if (is_folder && depth > 0) {
      stamp = status.st_mode;
      path_ += '/';
      add_folder(folder, name, depth - 1);
    } else {
      stamp = stamp_of(status);
      is_settled_ = is_settled_ && is_settled(changed_at(status), moment_);
    }
    sum_ += XXH3_64bits_withSeed(path_.data(), path_.size(), stamp);
  }

  NameSet passed_over_;
  Time moment_;
  Deadline deadline_;
  std::string path_;
  std::uint64_t sum_ = 0;
  bool is_whole_ = true;
  bool is_settled_ = true;
};

}  // namespace

Fingerprint fingerprint_of_tree(const std::string& top, const Snapshot& last, Time moment, Deadline deadline) {
  FingerprintSum sum(passed_over_in(last), moment, deadline);
  sum.add_folder(AT_FDCWD, top.c_str(), kMostDepth);
  return sum.result();
}

Fingerprint fingerprint_of_git_folder(const std::string& folder, Time moment, Deadline deadline) {
  FingerprintSum sum({}, moment, deadline);
  for (const char* part : {"", "logs/refs", "reftable", "info", "hooks"})
    sum.add_folder(AT_FDCWD, join(folder, part).c_str(), 0);
  sum.add_folder(AT_FDCWD, join(folder, "refs/heads").c_str(), kMostDepth);
  return sum.result();
}

bool passes_over_the_same(const Snapshot& one, const Snapshot& other) {
  return passed_over_in(one) == passed_over_in(other);
}

Fingerprint combined(Fingerprint one, Fingerprint other) {
  if (one.value == 0 || other.value == 0) return {};
  return {XXH3_64bits_withSeed(&other.value, sizeof other.value, one.value) | 1, one.is_settled && other.is_settled};
}

}  // namespace argvet::saves
