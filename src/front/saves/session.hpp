#pragma once

#include <functional>
#include <optional>
#include <span>
#include <string>
#include <string_view>

#include "saves/restore/history.hpp"

// What the commands on saves share.
namespace argvet {

/// What a command prints once it has let go of the store, so that a pager holds up no hook.
struct Printout {
  std::string text;
  int status = 0;
};

/// Each both as it is written and with the links before its last name resolved. Throws UsageError.
saves::PathSet paths_named(std::span<const std::string> operands);

/// Opens the store, looks at the current tree and at `paths`, and runs `work`. If nothing has ever been saved, it
/// prints `if_empty` instead. Returns the exit status.
int with_history(const saves::PathSet& paths, const Printout& if_empty,
                 const std::function<Printout(saves::History&)>& work);

/// Adds a word on calls that got no save to what a command has printed. Returns the exit status that follows.
int with_failed_saves(int status);

/// These throw UsageError if there is none here.
const saves::Step& save_named(saves::History& history, std::string_view id);
saves::Turn turn_named(saves::History& history, std::string_view id);
/// Whether it is written as `t12`.
bool is_turn_id(std::string_view text);

/// Takes the selection back, and says what became of each thing.
Printout take_back(saves::History& history, const saves::Selection& selection, bool is_rehearsal);

}  // namespace argvet
