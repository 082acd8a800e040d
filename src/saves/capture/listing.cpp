#include "saves/capture/listing.hpp"

#include <algorithm>

#include "base/text.hpp"
#include "saves/capture/repository.hpp"
#include "saves/capture/walk.hpp"
#include "saves/store/contents.hpp"

namespace argvet::saves {
namespace {

using Kind = Entry::Kind;

class RepositoryListing {
 public:
  RepositoryListing(const std::string& top, const std::string& state_folder, Deadline deadline)
      : git_(top, deadline), walk_(top, state_folder, deadline, entries_) {}

  std::optional<std::vector<Entry>> read() {
    if (!read_status() || !read_index() || !read_refs()) return std::nullopt;
    return std::move(entries_);
  }

 private:
  bool read_status() {
    const auto status =
        git_.run_unfiltered({"status", "--porcelain=v2", "-z", "--branch", "--no-ahead-behind", "--no-renames",
                             "--ignore-submodules=all", "--untracked-files=normal", "--ignored=matching"},
                            {});
    if (!status) return false;
    Entry head{Kind::head};
    std::vector<std::string> untracked;
    std::vector<std::string> ignored;
    for (std::string_view record : Split(*status, '\0')) {
      const std::string_view type = take_field(record);
      if (type == "#") {
        const std::string_view key = take_field(record);
        if (key == "branch.oid" && record != "(initial)") head.object = record;
        if (key == "branch.head" && record != "(detached)") head.text = record;
      } else if (type == "1") {
        add_changed(record);
      } else if (type == "u") {
        for (int field = 0; field < 9; ++field) take_field(record);
        add_tracked(std::string(record), "unmerged");
      } else {
        (type == "?" ? untracked : ignored).emplace_back(record.substr(0, record.size() - record.ends_with('/')));
      }
    }
    entries_.push_back(std::move(head));
    walk_.pass_over(ignored);
    for (const std::string& name : untracked) walk_.add(name, Walk::Ground::untracked);
    for (const std::string& name : ignored) walk_.add(name, Walk::Ground::ignored);
    return true;
  }

  /// "XY submodule mode-in-HEAD mode-in-index mode-on-disk id-in-HEAD id-in-index path"
  void add_changed(std::string_view record) {
    std::string_view fields[7];
    for (std::string_view& field : fields) field = take_field(record);
    const std::string name(record);
    const std::uint32_t mode = mode_from(fields[3]);
    if (fields[1] != "N...") return;
    if (fields[0][0] != '.') {
      // "=" says that the file on disk is the staged version.
      entries_.push_back({.kind = Kind::staged,
                          .name = name,
                          .mode = mode,
                          .object = std::string(mode == 0 ? "" : fields[6]),
                          .text = fields[0][1] == '.' && S_ISREG(mode) ? "=" : ""});
    }
    add_tracked(name, fields[6]);
  }

  void add_tracked(const std::string& name, std::string_view object) {
    const std::string path = join(git_.top(), name);
    const auto status = status_of(path);
    // A folder on the way may have become a link, and then the file is somebody else's.
    if (status && (S_ISREG(status->st_mode) || S_ISLNK(status->st_mode)) && !is_behind_link(name)) {
      entries_.push_back(file_entry(path, name, *status));
      entries_.back().object = object;
      return;
    }
    entries_.push_back({Kind::absent, name});
    if (status && S_ISDIR(status->st_mode) && !is_behind_link(name)) walk_.add(name, Walk::Ground::untracked);
  }

  bool is_behind_link(std::string_view name) const {
    for (std::size_t end = name.find('/'); end != npos; end = name.find('/', end + 1)) {
      const auto status = status_of(join(git_.top(), name.substr(0, end)));
      if (!status || !S_ISDIR(status->st_mode)) return true;
    }
    return false;
  }

  /// Finds the submodules, and the files that git was told not to look at.
  bool read_index() {
    const auto index = git_.run({"ls-files", "-z", "-v", "--stage"});
    if (!index) return false;
    for (std::string_view record : Split(*index, '\0')) {
      const std::string_view tag = take_field(record);
      const bool is_submodule = mode_from(take_field(record)) == kSubmoduleMode;
      if (!is_submodule && (tag == "H" || tag == "M")) continue;
      const std::string_view object = take_field(record);
      take_field(record, '\t');
      const std::string name(record);
      if (is_submodule) {
        walk_.add(name, Walk::Ground::untracked);
      } else if (status_of(join(git_.top(), name))) {
        add_tracked(name, object);
      }
    }
    return true;
  }

  bool read_refs() {
    const auto refs = git_.run({"for-each-ref", "--format=%(objectname) %(refname)", "refs/heads", "refs/stash"});
    if (!refs) return false;
    for (std::string_view line : Split(*refs, '\n')) {
      const std::string object(take_field(line));
      if (line == "refs/stash") return read_stashes();
      line.remove_prefix(std::string_view("refs/heads/").size());
      entries_.push_back({.kind = Kind::branch, .name = std::string(line), .object = object});
    }
    return true;
  }

  bool read_stashes() {
    const auto log = git_.run({"log", "--walk-reflogs", "--no-show-signature", "--format=%H %gs", "refs/stash", "--"});
    if (!log) return false;
    std::int64_t place = std::ranges::count(*log, '\n');
    for (std::string_view line : Split(*log, '\n')) {
      const std::string id(take_field(line));
      entries_.push_back({.kind = Kind::stash, .name = id, .size = --place, .object = id, .text = std::string(line)});
    }
    return true;
  }

  Repository git_;
  std::vector<Entry> entries_;
  Walk walk_;
};

}  // namespace

std::optional<Snapshot> list_tree(const std::string& top, const std::string& state_folder, Deadline deadline) {
  const std::vector<std::string> git_folders = git_folders_of(top);
  auto from_git = git_folders.empty() ? std::nullopt : RepositoryListing(top, state_folder, deadline).read();
  std::vector<Entry> entries = from_git ? std::move(*from_git) : std::vector<Entry>();
  Walk walk(top, state_folder, deadline, entries);
  if (!from_git) {
    const auto names = names_in(top);
    if (!names && status_of(top)) entries.push_back({Kind::left_out, ""});
    for (const std::string& name : names.value_or(std::vector<std::string>())) {
      if (name != ".git" || git_folders.empty()) walk.add(name, Walk::Ground::without_git);
    }
  }
  if (!git_folders.empty() && git_folders.front() != join(top, ".git")) walk.add(".git", Walk::Ground::git_folder);
  for (const std::string& folder : git_folders) entries.push_back({Kind::git_folder, folder});
  return has_passed(deadline) ? std::nullopt : std::optional(Snapshot(std::move(entries)));
}

Snapshot list_git_folder(const std::string& folder, std::int64_t most_bytes, Deadline deadline) {
  std::vector<Entry> entries;
  Walk walk(folder, "", deadline, entries);
  std::vector<std::string> names = names_in(folder).value_or(std::vector<std::string>());
  // The rest is of use without the objects, so they come last.
  std::stable_partition(names.begin(), names.end(), [](const std::string& name) { return name != "objects"; });
  for (const std::string& name : names) {
    if (is_one_of(name, "modules|worktrees")) continue;
    const std::size_t before = entries.size();
    walk.add(name, Walk::Ground::git_folder, most_bytes);
    for (std::size_t i = before; i < entries.size(); ++i) {
      if (entries[i].kind == Kind::file) most_bytes -= disk_bytes(entries[i].size);
    }
  }
  // A lock that came back would stop git.
  std::erase_if(entries, [](const Entry& entry) { return entry.name.ends_with(".lock"); });
  return Snapshot(std::move(entries));
}

}  // namespace argvet::saves
