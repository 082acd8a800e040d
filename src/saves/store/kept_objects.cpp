#include "saves/store/kept_objects.hpp"

#include <unistd.h>

#include <cerrno>
#include <filesystem>

#include "base/text.hpp"
#include "paths/glob.hpp"
#include "workspace/files.hpp"

namespace argvet::saves {
namespace {

/// An empty file with this ending stands for one that was too large to copy.
constexpr std::string_view kLeftOutEnding = ".left-out";

/// git rewrites these, or makes them again from the objects.
bool is_derived(std::string_view name) {
  return matches_one_of(name, "tmp*|.tmp*|incoming*|commit-graph*|multi-pack-index*|packs|*.keep|*.lock|*.bitmap");
}

void copy_at_one_stroke(const std::string& from, const std::string& to) {
  const std::string draft = concat({parent_of(to), "/tmp_argvet"});
  unlink(draft.c_str());
  std::filesystem::copy_file(from, draft);
  std::filesystem::rename(draft, to);
}

void add_names(const std::string& top, const std::string& folder, std::vector<std::string>& names) {
  for (const std::string& child : names_in(join(top, folder))) {
    const std::string name = join(folder, child);
    const std::optional<FileStatus> status = status_of(join(top, name));
    status&& S_ISDIR(status->mode) ? add_names(top, name, names) : names.push_back(name);
  }
}

}  // namespace

KeptObjects::KeptObjects(Store& store, const Tree& repository)
    : store_(store), source_(repository.top), folder_(store.objects_folder(repository.id)) {}

bool KeptObjects::keep(Time since, const git::Repository* git, std::int64_t most_bytes, Deadline deadline) {
  since_ = status_of(folder_) ? since : 0;
  git_ = git;
  bytes_left_ = most_bytes;
  deadline_ = deadline;
  for (const char* name : {"objects", "lfs/objects"}) keep_folder(name);
  return is_whole_;
}

void KeptObjects::keep_folder(const std::string& name) {
  const std::optional<FileStatus> status = status_of(join(source_, name));
  if (!status || !S_ISDIR(status->mode)) return;
  const bool is_new = !is_settled(*status, since_);
  const bool holds_only_files = parent_of(name) == "objects";
  if (holds_only_files && !is_new) return;
  if (is_new) make_folders(join(folder_, name), 0700);
  for (const std::string& child : names_in(join(source_, name))) {
    if (is_derived(child)) continue;
    if (!holds_only_files && child.size() <= 4) {
      keep_folder(join(name, child));
    } else if (is_new) {
      keep_file(join(name, child));
    }
  }
}

void KeptObjects::keep_file(const std::string& name) {
  const std::string from = join(source_, name);
  const std::string to = join(folder_, name);
  if (has_passed(deadline_)) {
    is_whole_ = false;
    return;
  }
  if (link(from.c_str(), to.c_str()) == 0 || errno == EEXIST) return;
  const std::optional<FileStatus> status = status_of(from);
  if (!status || !S_ISREG(status->mode)) return;
  if (status->size <= bytes_left_) {
    store_.contents().make_room(status->size);
    bytes_left_ -= status->size;
    return copy_at_one_stroke(from, to);
  }
  is_whole_ = false;
  if (status_of(concat({to, kLeftOutEnding}))) return;
  keep_unpushed();
  write_private_file(concat({to, kLeftOutEnding}), "");
}

void KeptObjects::keep_unpushed() {
  if (git_ == nullptr || std::exchange(has_packed_, true)) return;
  const auto pack = git::attempt([&] { return git_->pack_of_unpushed(static_cast<std::size_t>(bytes_left_)); });
  if (!pack) return;
  store_.contents().make_room(static_cast<std::int64_t>(pack->size()));
  const std::string path = concat({folder_, "/objects/pack/pack-", digest_of_bytes(*pack), ".pack"});
  write_private_file(path, *pack);
  git::attempt([&] { return git_->index_pack(path); });
}

std::vector<std::string> KeptObjects::names() const {
  std::vector<std::string> names;
  add_names(folder_, "", names);
  return names;
}

void KeptObjects::bring_back() const {
  for (const std::string& name : names()) {
    const std::string from = join(folder_, name);
    const std::string to = join(source_, name);
    const bool lacks_pack = name.ends_with(".idx") && !status_of(from.substr(0, from.size() - 3) + "pack");
    if (name.ends_with(kLeftOutEnding) || lacks_pack || status_of(to)) continue;
    make_folders(std::string(parent_of(to)), 0777);
    if (link(from.c_str(), to.c_str()) != 0) copy_at_one_stroke(from, to);
  }
}

}  // namespace argvet::saves
