#pragma once

#include <functional>
#include <string>
#include <string_view>

#include "base/request.hpp"
#include "saves/restore/history.hpp"

// What `saves` and `undo` share.
namespace argvet {

/// The store, and its saves of the current directory's working tree.
struct OpenedHistory {
  explicit OpenedHistory(const Environment& environment);

  /// Throws UsageError unless `id` is that of one of these saves.
  const saves::Save& save(std::string_view id) const;

  saves::Store store;
  saves::History history;
};

/// Runs a command that uses the store, and turns damage to its index into a message that names the way out.
int explaining_damage(const std::function<int()>& run);

/// `path` as a person in the current directory would write it.
std::string shown_path(const std::string& path, const Environment& environment);
/// "notes.txt", "the staged version of a.py", "the branch topic". It is not yet printable.
std::string name_of(const saves::Loss& loss, const Environment& environment);
/// "save 12, made 2026-12-26 19:07:16 before: rm notes.txt", in local time.
std::string heading_of(const saves::Save& save);

}  // namespace argvet
