#pragma once

#include <optional>
#include <string>
#include <vector>

#include "saves/restore/history.hpp"

// The history that `argvet saves` prints.
namespace argvet {

struct SavesFilter {
  saves::PathSet paths;
  /// The start of a UTC time.
  std::string since;
  /// The start of an id.
  std::string conversation;
  /// How many turns. 0 for all.
  std::size_t most = 0;
};

struct ListedSave {
  saves::Step step;
  std::vector<saves::Change> changes;
};

/// A turn with its calls; or an undo, or changes outside any call. Newest first.
struct ListedGroup {
  std::optional<saves::Turn> turn;
  std::vector<ListedSave> saves;
};

struct SavesListing {
  std::vector<ListedGroup> groups;
  bool has_more = false;
};

/// Unless it is `complete`, saves after which nothing changed are left out, and a long list is cut short.
SavesListing list_history(saves::History& history, const SavesFilter& filter, bool is_complete);

/// With `by_call`, each save gets a line.
std::string listing_as_text(const SavesListing& listing, saves::History& history, bool by_call);
std::string listing_as_json(const SavesListing& listing, saves::History& history);

}  // namespace argvet
