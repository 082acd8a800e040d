#include "saves/store/snapshot.hpp"

#include <algorithm>
#include <utility>

#include "base/text.hpp"

namespace argvet::saves {
namespace {

using EntryKey = std::pair<Entry::Kind, std::string_view>;

EntryKey key_of(const Entry& entry) { return {entry.kind, entry.name}; }

const Entry* first_from(std::span<const Entry> entries, const EntryKey& key) {
  const auto precedes = [&](const Entry& entry) { return key_of(entry) < key; };
  return std::partition_point(entries.data(), entries.data() + entries.size(), precedes);
}

}  // namespace

bool Entry::same_as(const Entry& other) const {
  // Without a copy, only the time tells two states of a file apart.
  if (is_regular() && content.empty() && changed != other.changed) return false;
  return kind == other.kind && name == other.name && mode == other.mode && size == other.size &&
         content == other.content && object == other.object && text == other.text && torn == other.torn;
}

Snapshot::Snapshot(std::vector<Entry> entries) : entries_(std::move(entries)) {
  std::stable_sort(entries_.begin(), entries_.end(),
                   [](const Entry& a, const Entry& b) { return key_of(a) < key_of(b); });
  const auto same_key = [](const Entry& a, const Entry& b) { return key_of(a) == key_of(b); };
  entries_.erase(std::unique(entries_.begin(), entries_.end(), same_key), entries_.end());
}

std::span<const Entry> Snapshot::all(Entry::Kind kind) const {
  const auto following = static_cast<Entry::Kind>(static_cast<int>(kind) + 1);
  return {first_from(entries_, {kind, ""}), first_from(entries_, {following, ""})};
}

const Entry* Snapshot::find(Entry::Kind kind, std::string_view name) const {
  const Entry* entry = first_from(entries_, {kind, name});
  return entry != entries_.data() + entries_.size() && key_of(*entry) == EntryKey(kind, name) ? entry : nullptr;
}

std::vector<const Entry*> Snapshot::within(Entry::Kind kind, std::string_view folder) const {
  std::vector<const Entry*> found;
  if (const Entry* itself = folder.empty() ? nullptr : find(kind, folder)) found.push_back(itself);
  const std::string prefix = folder.empty() ? "" : concat({folder, "/"});
  const Entry* end = entries_.data() + entries_.size();
  for (const Entry* entry = first_from(entries_, {kind, prefix}); entry != end; ++entry) {
    if (entry->kind != kind || !entry->name.starts_with(prefix)) break;
    found.push_back(entry);
  }
  return found;
}

bool Snapshot::covers(Entry::Kind kind, std::string_view name) const {
  for (;; name = name.substr(0, contains(name, '/') ? name.rfind('/') : 0)) {
    if (find(kind, name) != nullptr) return true;
    if (name.empty()) return false;
  }
}

}  // namespace argvet::saves
