#include "saves/restore/present.hpp"

#include <algorithm>

#include "base/text.hpp"
#include "saves/capture/listing.hpp"
#include "saves/store/contents.hpp"
#include "saves/store/database.hpp"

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
  if (!snapshot_) snapshot_ = list_tree(git_.top(), state_folder_, patient_deadline());
  if (!snapshot_) throw StoreError(git_.top() + ": looking through it took too long");
  return *snapshot_;
}

const Snapshot& Present::files_of(const std::string& commit) {
  const auto [known, is_new] = commits_.try_emplace(commit);
  if (!is_new || commit.empty()) return known->second;
  const std::string listing = git_.run({"ls-tree", "-r", "-z", "--long", commit}).value_or("");
  std::vector<Entry> files;
  for (std::string_view record : Split(listing, '\0')) {
    Entry file{.mode = mode_from(take_field(record))};
    take_field(record);
    file.object = take_field(record);
    file.size = parse_integer(trim(take_field(record, '\t'))).value_or(0);
    file.name = record;
    if (file.mode != kSubmoduleMode) files.push_back(std::move(file));
  }
  return known->second = Snapshot(std::move(files));
}

const std::optional<std::string>& Present::bytes_in(const std::string& commit, std::string_view name) {
  const Snapshot& files = files_of(commit);
  const Entry* file = files.find(Entry::Kind::file, name);
  if (file == nullptr) return blobs_[""];
  if (!blobs_.contains(file->object)) read_ahead({file, files.entries().data() + files.entries().size()});
  const auto [known, is_new] = blobs_.try_emplace(file->object);
  if (is_new) known->second = git_.blob(file->object, kMostComparedBytes);
  return known->second;
}

/// Files are asked for in the order of their names, and a process for each would take too long.
void Present::read_ahead(std::span<const Entry> files) {
  constexpr std::size_t kMostFiles = 200;
  constexpr std::int64_t kMostBytes = 1 << 20;
  std::vector<std::string> arguments{"show", "--no-textconv"};
  std::int64_t bytes = 0;
  std::size_t count = 0;
  for (; count < std::min(files.size(), kMostFiles) && bytes + files[count].size <= kMostBytes; ++count) {
    bytes += files[count].size;
    arguments.push_back(files[count].object);
  }
  const std::optional<std::string> all = count < 2 ? std::nullopt : git_.run(arguments);
  if (!all || all->size() != static_cast<std::size_t>(bytes)) return;
  std::size_t start = 0;
  for (const Entry& file : files.first(count)) {
    blobs_[file.object] = all->substr(start, static_cast<std::size_t>(file.size));
    start += static_cast<std::size_t>(file.size);
  }
}

bool Present::is_ancestor(const std::string& commit, const std::string& descendant) const {
  return !descendant.empty() && git_.run({"merge-base", "--is-ancestor", commit, descendant}).has_value();
}

bool Present::is_reachable(const std::string& commit) const {
  return git_.run({"rev-list", "-1", commit, "--not", "--all", "--reflog", "--"}) == "";
}

}  // namespace argvet::saves
