#include "saves/restore/placing.hpp"

#include <fcntl.h>
#include <unistd.h>

#include <cerrno>
#include <cstdio>
#include <memory>
#include <stdexcept>

#include "base/descriptor.hpp"
#include "base/text.hpp"
#include "paths/paths.hpp"
#include "saves/store/disk.hpp"

namespace argvet::saves {
namespace {

// A folder on the way need not be readable.
#ifdef O_PATH
constexpr int kToPassThrough = O_PATH;
#else
constexpr int kToPassThrough = O_RDONLY;
#endif

std::unique_ptr<Descriptor> open_folder(std::string_view path) {
  constexpr int kFlags = kToPassThrough | O_DIRECTORY | O_NOFOLLOW | O_CLOEXEC;
  auto folder = std::make_unique<Descriptor>(open("/", kFlags));
  std::string way;
  for (const std::string_view component : Split(path.substr(1), '/')) {
    const std::string name(component);
    way += "/" + name;
    if (name == "..") throw std::runtime_error(way + " leads out of the tree");
    int inner = openat(folder->number(), name.c_str(), kFlags);
    if (inner < 0 && errno == ENOENT && mkdirat(folder->number(), name.c_str(), 0777) == 0) {
      inner = openat(folder->number(), name.c_str(), kFlags);
    }
    if (inner < 0 && (errno == ENOTDIR || errno == ELOOP)) {
      throw std::runtime_error(way + " is a link or a file; move it away, and undo again");
    }
    if (inner < 0) fail_at(way);
    folder = std::make_unique<Descriptor>(inner);
  }
  return folder;
}

/// Calls `make(folder, name)` for a new name beside `path`, and then moves that onto it.
template <class Make>
void place_by_draft(const std::string& path, Make make) {
  const std::unique_ptr<Descriptor> folder = open_folder(parent_of(path));
  const std::string draft = ".argvet-undo-" + std::to_string(getpid());
  try {
    make(folder->number(), draft.c_str());
    if (renameat(folder->number(), draft.c_str(), folder->number(), std::string(base_name(path)).c_str()) != 0) {
      fail_at(path);
    }
  } catch (const std::runtime_error&) {
    unlinkat(folder->number(), draft.c_str(), 0);
    throw;
  }
}

}  // namespace

void place_folder(const std::string& path, std::uint32_t mode) {
  const std::unique_ptr<Descriptor> parent = open_folder(parent_of(path));
  const std::string name(base_name(path));
  // Its files have yet to come.
  const auto writable = static_cast<mode_t>((mode & 07777) | S_IRWXU);
  if (mkdirat(parent->number(), name.c_str(), writable) == 0) {
    fchmodat(parent->number(), name.c_str(), writable, 0);
  } else if (errno != EEXIST) {
    fail_at(path);
  }
}

void place_file(const std::string& path, std::uint32_t mode, const std::function<void(int)>& fill) {
  place_by_draft(path, [&](int folder, const char* draft) {
    const Descriptor file(openat(folder, draft, O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, 0600));
    if (file.number() < 0) fail_at(path);
    fill(file.number());
    if (fchmod(file.number(), static_cast<mode_t>(mode & 07777)) != 0) fail_at(path);
  });
}

void place_link(const std::string& path, const std::string& target) {
  place_by_draft(path, [&](int folder, const char* draft) {
    if (symlinkat(target.c_str(), folder, draft) != 0) fail_at(path);
  });
}

}  // namespace argvet::saves
