#pragma once

#include <cstdint>
#include <optional>
#include <string>

#include "inventory/inventory.hpp"
#include "saves/store/snapshot.hpp"

// What an area holds now. No file's contents are read.
namespace argvet::saves {

/// What git has no copy of in the working tree at `top`, and its refs. Without a repository, or if git fails, that is
/// every file. Nothing if `deadline` passes.
std::optional<Snapshot> list_tree(inventory::Inventory& inventory, const std::string& top, Deadline deadline);

/// git's own files, without those of submodules and linked worktrees. If they take more than `most_bytes`, the objects
/// are among what is left out.
Snapshot list_git_folder(inventory::Inventory& inventory, const std::string& folder, std::int64_t most_bytes,
                         Deadline deadline);

std::vector<Entry> entries_of(const std::string& top, std::span<const inventory::Item> items);

}  // namespace argvet::saves
