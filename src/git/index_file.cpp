#include <arpa/inet.h>
#include <fcntl.h>
#include <sys/mman.h>
#include <sys/stat.h>

#include <algorithm>
#include <cstring>

#include "base/descriptor.hpp"
#include "base/text.hpp"
#include "git/repository.hpp"
#include "paths/paths.hpp"

// Glances at the bytes of the index, which spare the hook a process on most calls. In doubt, git has to be asked.
namespace argvet::git {
namespace {

class IndexFile {
 public:
  /// git never writes into its index, but replaces it, so it can be mapped.
  IndexFile(Workspace& workspace, const std::string& top) {
    const Names folders = folders_of(workspace, top);
    if (folders.empty()) return;
    const Descriptor file(open(join(folders.front(), "index").c_str(), O_RDONLY | O_NONBLOCK | O_CLOEXEC));
    struct stat facts {};
    if (fstat(file.number(), &facts) != 0 || !S_ISREG(facts.st_mode)) return;
    const auto size = static_cast<std::size_t>(facts.st_size);
    if (const void* start = mmap(nullptr, size, PROT_READ, MAP_PRIVATE, file.number(), 0); start != MAP_FAILED)
      bytes_ = {static_cast<const char*>(start), size};
  }
  ~IndexFile() {
    if (!bytes_.empty()) munmap(const_cast<char*>(bytes_.data()), bytes_.size());
  }
  IndexFile(const IndexFile&) = delete;
  IndexFile& operator=(const IndexFile&) = delete;

  /// Where `part` is first found from `start` on, or npos.
  std::size_t find(std::string_view part, std::size_t start = 0) const {
    if (bytes_.empty()) return npos;
    const void* found = memmem(bytes_.data() + start, bytes_.size() - start, part.data(), part.size());
    return found == nullptr ? npos : static_cast<std::size_t>(static_cast<const char*>(found) - bytes_.data());
  }
  std::string_view at(std::size_t offset, std::size_t size) const {
    return bytes_.substr(std::min(offset, bytes_.size()), size);
  }

  /// A commit leaves a cached tree, and staging marks that as outdated.
  bool has_staged_changes() const { return find({"\0-1 ", 4}) != npos; }
  bool has_cached_tree() const { return find({"TREE\0", 5}) != npos; }
  /// Version 4 shortens its paths, and a split index keeps them in another file.
  bool hides_paths() const { return at(7, 1) == "\4" || find({"link\0\0", 6}) != npos; }

 private:
  std::string_view bytes_;
};

std::string big_endian(long number) {
  const std::uint32_t bytes = htonl(static_cast<std::uint32_t>(number));
  return {reinterpret_cast<const char*>(&bytes), sizeof bytes};
}

}  // namespace

bool may_be_committed(Workspace& workspace, const std::string& top, std::string_view path) {
  const IndexFile index(workspace, top);
  return index.find(path) != npos || index.has_staged_changes() || index.hides_paths();
}

bool is_surely_as_committed(Workspace& workspace, const std::string& top, std::string_view path) {
  // Within an entry with SHA-1 ids, counted from its time of modification.
  constexpr std::size_t kSizeOffset = 28;
  constexpr std::size_t kPathOffset = 54;
  struct stat facts {};
  if (lstat(join(top, path).c_str(), &facts) != 0 || !S_ISREG(facts.st_mode)) return false;
#ifdef __APPLE__
  const timespec modified = facts.st_mtimespec;
#else
  const timespec modified = facts.st_mtim;
#endif
  const IndexFile index(workspace, top);
  if (!index.has_cached_tree() || index.has_staged_changes()) return false;
  const std::string time = big_endian(modified.tv_sec) + big_endian(modified.tv_nsec);
  const std::string name = concat({path, {"\0", 1}});
  for (std::size_t at = index.find(time); at != npos; at = index.find(time, at + 1)) {
    if (index.at(at + kPathOffset, name.size()) == name)
      return index.at(at + kSizeOffset, 4) == big_endian(facts.st_size);
  }
  return false;
}

}  // namespace argvet::git
