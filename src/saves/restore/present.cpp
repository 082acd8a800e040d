#include "saves/restore/present.hpp"

#include <algorithm>

#include "base/text.hpp"
#include "saves/capture/listing.hpp"
#include "saves/store/contents.hpp"
#include "saves/store/database.hpp"
#include "workspace/real_workspace.hpp"

namespace argvet::saves {

Deadline patient_deadline() { return std::chrono::steady_clock::now() + std::chrono::minutes(5); }

bool is_as_saved(const std::string& path, const Entry& entry) {
  const auto status = status_of(path);
  if (!status || status->st_mode != entry.mode) return false;
  if (entry.is_link()) return link_target(path) == entry.text;
  if (status->st_size != entry.size) return false;
  if (stamp_of(*status) == entry.stamp) return true;
  Entry found;
  if (!entry.content.empty()) Contents::identify(path, found, entry.size);
  return found.content == entry.content;
}

std::optional<std::string> bytes_or_target(const std::string& path) {
  const auto status = status_of(path);
  return status && S_ISLNK(status->st_mode) ? link_target(path) : bytes_of(path, kMostComparedBytes);
}

Present::Present(const std::string& top, std::string state_folder)
    : git_(top, patient_deadline()), state_folder_(std::move(state_folder)) {}

const Snapshot& Present::snapshot() {
  // A link in the tree's place leads to somebody else's files.
  if (!snapshot_ && resolved(git_.top()) != git_.top()) snapshot_.emplace();
  if (!snapshot_) {
    const std::unique_ptr<Workspace> workspace = real_workspace();
    inventory::Inventory inventory(*workspace, state_folder_);
    snapshot_ = list_tree(inventory, git_.top(), patient_deadline());
  }
  if (!snapshot_) throw StoreError(git_.top() + ": looking through it took too long");
  return *snapshot_;
}

const Snapshot& Present::files_of(const std::string& commit) {
  const auto [known, is_new] = commits_.try_emplace(commit);
  if (!is_new || commit.empty()) return known->second;
  if (git::attempt([&] { return git_.has_object(commit); }) != true) return known->second;
  std::vector<Entry> files;
  git::Names objects;
  for (const auto& [path, version] : git_.files_of(commit)) {
    if (version.is_submodule()) continue;
    files.push_back({.name = path, .mode = version.mode, .object = version.id});
    objects.push_back(version.id);
  }
  const auto sizes = git_.sizes(objects);
  for (std::size_t i = 0; i < files.size(); ++i) files[i].size = static_cast<std::int64_t>(sizes[i].value_or(0));
  return known->second = Snapshot(std::move(files));
}

const std::optional<std::string>& Present::bytes_in(const std::string& commit, std::string_view name) {
  const Snapshot& files = files_of(commit);
  const Entry* file = files.find(Entry::Kind::file, name);
  if (file == nullptr) return blobs_[""];
  if (!blobs_.contains(file->object)) read_ahead({file, files.entries().data() + files.entries().size()});
  const auto [known, is_new] = blobs_.try_emplace(file->object);
  if (is_new) known->second = blob_if_any(git_, file->object, kMostComparedBytes);
  return known->second;
}

/// Files are asked for in the order of their names, and a process for each would take too long.
void Present::read_ahead(std::span<const Entry> files) {
  constexpr std::size_t kMostFiles = 200;
  constexpr std::int64_t kMostBytes = 1 << 20;
  git::Names objects;
  std::int64_t bytes = 0;
  for (const Entry& file : files.first(std::min(files.size(), kMostFiles))) {
    if ((bytes += file.size) > kMostBytes) break;
    objects.push_back(file.object);
  }
  auto all = git_.blobs(objects, kMostComparedBytes);
  for (std::size_t i = 0; i < objects.size(); ++i) blobs_[objects[i]] = std::move(all[i]);
}

bool Present::is_ancestor(const std::string& commit, const std::string& descendant) const {
  return !descendant.empty() && git::attempt([&] { return git_.is_ancestor(commit, descendant); }) == true;
}

bool Present::is_reachable(const std::string& commit) const {
  return git::attempt([&] { return git_.count({{commit}, {git::Commits::kAllRefs, git::Commits::kReflogs}}); }) == 0U;
}

}  // namespace argvet::saves
