#include "saves/restore/placing.hpp"

#include <fcntl.h>
#include <unistd.h>

#include <cerrno>
#include <cstdio>
#include <memory>

#include "base/descriptor.hpp"
#include "base/text.hpp"
#include "saves/restore/materials.hpp"
#include "workspace/files.hpp"

namespace argvet::saves {
namespace {

// A folder on the way need not be readable.
#ifdef O_PATH
constexpr int kToPassThrough = O_PATH;
#else
constexpr int kToPassThrough = O_RDONLY;
#endif

/// A name within an open folder.
class Place {
 public:
  explicit Place(const std::string& path) : name(base_name(path)) {
    constexpr int kFlags = kToPassThrough | O_DIRECTORY | O_NOFOLLOW | O_CLOEXEC;
    folder_ = std::make_unique<Descriptor>(open("/", kFlags));
    std::string way;
    for (const std::string_view component : Split(parent_of(path).substr(1), '/')) {
      const std::string next(component);
      way += "/" + next;
      if (next == "..") throw std::runtime_error(way + " leads out of the tree");
      int inner = openat(folder(), next.c_str(), kFlags);
      if (inner < 0 && errno == ENOENT && mkdirat(folder(), next.c_str(), 0777) == 0)
        inner = openat(folder(), next.c_str(), kFlags);
      if (inner < 0 && (errno == ENOTDIR || errno == ELOOP))
        throw std::runtime_error(way + " is a link or a file; move it away, and try again");
      if (inner < 0) fail_at(way);
      folder_ = std::make_unique<Descriptor>(inner);
    }
  }

  int folder() const { return folder_->number(); }

  const std::string name;

 private:
  std::unique_ptr<Descriptor> folder_;
};

std::string draft_name() { return ".argvet-undo-" + std::to_string(getpid()); }

mode_t permissions_of(std::uint32_t mode) { return static_cast<mode_t>(mode & 07777); }

bool write_draft(int folder, const char* name, std::uint32_t mode, std::string_view bytes) {
  if (S_ISLNK(mode)) return symlinkat(std::string(bytes).c_str(), folder, name) == 0;
  const Descriptor file(openat(folder, name, O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, 0600));
  return file.number() >= 0 && write_all(file.number(), bytes) && fchmod(file.number(), permissions_of(mode)) == 0;
}

}  // namespace

void place_folder(const std::string& path, std::uint32_t mode) {
  const Place place(path);
  const mode_t writable = permissions_of(mode) | S_IRWXU;
  if (mkdirat(place.folder(), place.name.c_str(), writable) == 0) {
    fchmodat(place.folder(), place.name.c_str(), writable, 0);
  } else if (errno != EEXIST) {
    fail_at(path);
  }
}

void place_file(const std::string& path, std::uint32_t mode, std::string_view bytes) {
  const Place place(path);
  const std::string draft = draft_name();
  if (write_draft(place.folder(), draft.c_str(), mode, bytes) &&
      renameat(place.folder(), draft.c_str(), place.folder(), place.name.c_str()) == 0)
    return;
  const int error = errno;
  unlinkat(place.folder(), draft.c_str(), 0);
  errno = error;
  fail_at(path);
}

void set_mode(const std::string& path, std::uint32_t mode) {
  const Place place(path);
  if (S_ISLNK(status_of(path).value_or(FileStatus()).mode)) return;
  if (fchmodat(place.folder(), place.name.c_str(), permissions_of(mode), 0) != 0) fail_at(path);
}

void move_entry(const std::string& from, const std::string& to) {
  const Place source(from);
  const Place target(to);
  if (status_of(to)) throw std::runtime_error("something else is in its place");
  if (renameat(source.folder(), source.name.c_str(), target.folder(), target.name.c_str()) != 0) fail_at(to);
}

bool remove_entry(const std::string& path) {
  const std::optional<FileStatus> status = status_of(path);
  if (!status) return true;
  const Place place(path);
  if (unlinkat(place.folder(), place.name.c_str(), S_ISDIR(status->mode) ? AT_REMOVEDIR : 0) == 0) return true;
  if (errno != ENOTEMPTY && errno != EEXIST) fail_at(path);
  return false;
}

void place_members(const std::string& folder, const State& archive, const Contents& contents) {
  if (archive.content.empty()) throw NoCopy("it was not saved, since " + archive.text);
  const std::optional<std::vector<Member>> members = contents.members_of(archive);
  if (!members || !contents.has(archive)) throw NoCopy("its copy has expired, or is damaged");
  place_folder(folder, archive.mode);
  for (const auto& [name, state] : *members) {
    const std::string path = join(folder, name);
    // `refs/heads` is a folder or a file, by how the repository stores its refs.
    const std::optional<FileStatus> there = status_of(path);
    if (there && S_ISDIR(there->mode) != state.is_folder()) remove_all(path);
    if (state.is_folder()) {
      place_folder(path, state.mode);
    } else {
      const std::optional<std::string> bytes = state.needs_copy() ? contents.read(state.content) : state.text;
      if (!bytes) throw NoCopy("its copy is damaged");
      place_file(path, state.mode, *bytes);
    }
  }
}

void place_archive(const std::string& path, const State& archive, const Contents& contents) {
  const std::string draft = join(parent_of(path), draft_name());
  const std::string former = draft + "-former";
  try {
    place_members(draft, archive, contents);
    if (status_of(path)) move_entry(path, former);
  } catch (const std::runtime_error&) {
    remove_all(draft);
    throw;
  }
  move_entry(draft, path);
  remove_all(former);
}

}  // namespace argvet::saves
