#include "workspace/real_workspace.hpp"

#include <dirent.h>
#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>

#include <algorithm>
#include <cerrno>
#include <climits>
#include <cstdlib>
#include <unordered_set>

#include "base/descriptor.hpp"
#include "base/text.hpp"
#include "git/repository.hpp"
#include "paths/paths.hpp"
#include "workspace/process_table.hpp"

#ifdef __APPLE__
#include <crt_externs.h>
#define environ (*_NSGetEnviron())
#endif

namespace argvet {
namespace {

using Entry = Workspace::Entry;

constexpr int kMostLinks = 40;

std::int64_t nanoseconds_in(const timespec& time) {
  // Unsigned, since a file may claim any date.
  return static_cast<std::int64_t>(static_cast<std::uint64_t>(time.tv_sec) * 1'000'000'000 + time.tv_nsec);
}

Workspace::FileStatus status_at(int directory, const char* path, int flags) {
  struct stat facts {};
  if (fstatat(directory, path, &facts, flags) == 0) return file_status_from(facts);
  return {errno == ENOENT || errno == ENOTDIR ? Entry::missing : Entry::other};
}

Entry entry_of(int directory, const char* path, int flags) { return status_at(directory, path, flags).entry; }

Entry entry_of(DIR* folder, const dirent& child) {
  if (child.d_type == DT_REG) return Entry::file;
  if (child.d_type == DT_DIR) return Entry::directory;
  return entry_of(dirfd(folder), child.d_name, AT_SYMLINK_NOFOLLOW);
}

Workspace::Time time_of(std::int64_t seconds, std::int64_t nanoseconds) {
  const auto since_epoch = std::chrono::seconds(seconds) + std::chrono::nanoseconds(nanoseconds);
  return Workspace::Time(std::chrono::duration_cast<Workspace::Time::duration>(since_epoch));
}

/// Returns whether this process is among them, as it is in a table that can be believed.
bool mark_kin(std::vector<RunningProcess>& processes) {
  using Kin = RunningProcess::Kin;
  Kin kin = Kin::self;
  for (int id = getpid();; kin = Kin::ancestor) {
    const auto process = std::ranges::find(processes, id, &RunningProcess::id);
    if (process == processes.end() || process->kin != Kin::none) return kin != Kin::self;
    process->kin = kin;
    id = process->parent;
  }
}

/// A Mac's disk takes a name in any letter case, but git knows it in one. `path` exists and holds no link.
std::string stored_spelling(std::string path) {
#ifdef __APPLE__
  char stored[PATH_MAX];
  if (realpath(path.c_str(), stored) != nullptr && equal_ignoring_case(stored, path)) return stored;
#endif
  return path;
}

/// Resolves links from the top down, so that what does not exist costs nothing, and asks about each entry once.
class LinkResolver {
 public:
  std::string resolve(std::string_view path, int links_left) {
    std::string resolved = "/";
    for (const std::string_view name : Split(path, '/')) {
      std::string next = normal_path(resolved, name);
      if (name != ".." && next != resolved && !no_links_.contains(next)) {
        const std::string_view rest = path.substr(name.data() + name.size() - path.data());
        char target[PATH_MAX];
        const ssize_t size = readlink(next.c_str(), target, sizeof target);
        if (size > 0 && links_left > 0) {
          const std::string_view link(target, static_cast<std::size_t>(size));
          return resolve(concat({link.starts_with('/') ? "" : resolved, "/", link, rest}), links_left - 1);
        }
        if (size >= 0 || errno != EINVAL) return normal_path(next, concat({".", rest}));
        no_links_.insert(next);
      }
      resolved = stored_spelling(std::move(next));
    }
    return resolved;
  }

 private:
  std::unordered_set<std::string> no_links_;
};

class RealWorkspace final : public Workspace {
 public:
  explicit RealWorkspace(std::chrono::milliseconds patience) : git_(std::make_shared<git::Runner>(patience)) {}

  Entry entry_at(std::string_view path) override { return entry_of(AT_FDCWD, std::string(path).c_str(), 0); }

  Entry own_entry_at(std::string_view path) override {
    return entry_of(AT_FDCWD, std::string(path).c_str(), AT_SYMLINK_NOFOLLOW);
  }

  FileStatus status_of(std::string_view path) override {
    return status_at(AT_FDCWD, std::string(path).c_str(), AT_SYMLINK_NOFOLLOW);
  }

  std::string real_path(std::string_view path) override { return links_.resolve(path, kMostLinks); }

  std::optional<std::vector<Child>> children_of(std::string_view directory) override {
    const std::unique_ptr<DIR, int (*)(DIR*)> folder(opendir(std::string(directory).c_str()), closedir);
    if (!folder) return std::nullopt;
    std::vector<Child> children;
    for (errno = 0; const dirent* child = readdir(folder.get()); errno = 0) {
      const std::string_view name = child->d_name;
      if (name != "." && name != "..") children.push_back({std::string(name), entry_of(folder.get(), *child)});
    }
    if (errno != 0) return std::nullopt;
    std::ranges::sort(children, {}, &Child::name);
    return children;
  }

  std::optional<Time> birth_of(std::string_view path) override {
#ifdef __APPLE__
    struct stat facts {};
    if (lstat(std::string(path).c_str(), &facts) != 0) return std::nullopt;
    return time_of(facts.st_birthtimespec.tv_sec, facts.st_birthtimespec.tv_nsec);
#else
    struct statx facts {};
    if (statx(AT_FDCWD, std::string(path).c_str(), AT_SYMLINK_NOFOLLOW, STATX_BTIME, &facts) != 0) return std::nullopt;
    if ((facts.stx_mask & STATX_BTIME) == 0 || facts.stx_btime.tv_sec == 0) return std::nullopt;
    return time_of(facts.stx_btime.tv_sec, facts.stx_btime.tv_nsec);
#endif
  }

  std::optional<std::string> read_file(std::string_view path, std::size_t most_bytes) override {
    // Merely opening a device or a named pipe can have an effect.
    const std::string name(path);
    struct stat facts {};
    if (stat(name.c_str(), &facts) != 0 || !S_ISREG(facts.st_mode)) return std::nullopt;
    const Descriptor file(open(name.c_str(), O_RDONLY | O_CLOEXEC | O_NONBLOCK));
    if (file.number() < 0) return std::nullopt;
    std::string text(std::min(most_bytes, static_cast<std::size_t>(facts.st_size)), '\0');
    for (std::size_t size = 0; size < text.size();) {
      const ssize_t got = read(file.number(), text.data() + size, text.size() - size);
      if (got < 0) return std::nullopt;
      if (got == 0) text.resize(size);
      size += static_cast<std::size_t>(got);
    }
    return text;
  }

  std::optional<std::string> working_tree_of(std::string_view directory) override {
    for (; directory.starts_with('/'); directory = parent_of(directory)) {
      const Entry marker = entry_at(concat({directory, "/.git"}));
      if (marker == Entry::directory || marker == Entry::file) return std::string(directory);
      if (directory == "/") break;
    }
    return std::nullopt;
  }

  std::vector<std::string_view> variables() override {
    std::vector<std::string_view> all;
    for (char** each = environ; each != nullptr && *each != nullptr; ++each) all.emplace_back(*each);
    return all;
  }

  bool is_listening(std::uint16_t port) override { return has_listener(port); }

  std::optional<std::vector<RunningProcess>> processes() override {
    std::optional<std::vector<RunningProcess>> all = list_processes();
    return all && mark_kin(*all) ? all : std::nullopt;
  }

  std::optional<std::vector<OpenSocket>> sockets(const SocketFilter& wanted) override { return list_sockets(wanted); }

 private:
  std::shared_ptr<git::Repository> open_repository(const std::string& top, const std::string& directory,
                                                   std::optional<Deadline> deadline) override {
    return std::make_shared<git::Repository>(top, directory, git_, deadline);
  }

  std::shared_ptr<git::Runner> git_;
  LinkResolver links_;
};

}  // namespace

Workspace::FileStatus file_status_from(const struct stat& facts) {
  const Entry entry = S_ISREG(facts.st_mode)   ? Entry::file
                      : S_ISDIR(facts.st_mode) ? Entry::directory
                      : S_ISLNK(facts.st_mode) ? Entry::link
                                               : Entry::other;
#ifdef __APPLE__
  const timespec times[] = {facts.st_ctimespec, facts.st_mtimespec};
#else
  const timespec times[] = {facts.st_ctim, facts.st_mtim};
#endif
  return {entry, facts.st_mode, facts.st_size, facts.st_ino, nanoseconds_in(times[0]), nanoseconds_in(times[1])};
}

std::unique_ptr<Workspace> real_workspace(std::chrono::milliseconds patience) {
  return std::make_unique<RealWorkspace>(patience);
}

}  // namespace argvet
