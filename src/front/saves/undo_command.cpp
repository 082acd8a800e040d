#include <memory>

#include "base/text.hpp"
#include "front/common/terminal.hpp"
#include "front/saves/commands.hpp"
#include "front/saves/session.hpp"
#include "front/saves/words.hpp"
#include "saves/restore/choosing.hpp"

namespace argvet {
namespace {

struct UndoOptions {
  bool dry_run = false;
  std::vector<std::string> operands;
};

constexpr std::string_view kPointerToRewind =
    "`argvet rewind` takes back a whole turn, and `argvet undo PATH` the last change to a file.\n";

std::string conversation_running(saves::History& history, std::string_view word) {
  const saves::Step* call = history.running_call(word);
  return call == nullptr ? "" : call->author.conversation;
}

Printout undo_latest_loss(saves::History& history, bool dry_run) {
  constexpr std::size_t kMostOtherLosses = 5;
  const std::vector<saves::OpenLoss> losses = saves::open_losses(history, conversation_running(history, "undo"));
  if (losses.empty())
    return {concat({"Nothing to undo: no call has lost work in ", printable(history.top()), ".\n", kPointerToRewind})};
  Printout result = take_back(history, saves::select_loss(history, losses.front()), dry_run);
  std::size_t count = 0;
  for (const saves::OpenLoss& loss : std::span(losses).subspan(1)) {
    if (loss.changes.front().harm != saves::Harm::loss && losses.front().changes.front().harm == saves::Harm::loss)
      continue;
    if (++count > kMostOtherLosses) break;
    if (count == 1) result.text += "Still lost, for the next `argvet undo`:\n";
    result.text += concat({"  ", list_of(names_of(loss.changes, history.trees()), 4), " (save ",
                           std::to_string(loss.step), ", before: ", cause_of(*history.step(loss.step)), ")\n"});
  }
  return result;
}

int run_undo(const UndoOptions& options) {
  const std::span<const std::string> operands = options.operands;
  const bool has_id = !operands.empty() && is_digits(operands.front());
  if (!operands.empty() && is_turn_id(operands.front()))
    throw UsageError(concat({"`argvet rewind ", operands.front(),
                             "` takes back a turn; write a file of that name as ./", operands.front()}));
  const saves::PathSet paths = paths_named(operands.subspan(has_id ? 1 : 0));
  const int if_nothing = paths.empty() ? kExitPassed : kExitStopped;
  const Printout if_empty =
      has_id ? Printout{concat({"there is no save ", operands.front(), ": nothing has been saved"}), kExitError}
             : Printout{concat({"Nothing to undo: nothing has been saved.\n", paths.empty() ? kPointerToRewind : ""}),
                        if_nothing};
  return with_history(paths, if_empty, [&](saves::History& history) -> Printout {
    if (!has_id && paths.empty()) return undo_latest_loss(history, options.dry_run);
    const saves::Selection selection = has_id
                                           ? saves::select_since(history, save_named(history, operands.front()), paths)
                                           : saves::select_paths(history, paths);
    if (!selection.changes.empty()) return take_back(history, selection, options.dry_run);
    return {has_id ? "Nothing to undo: nothing differs from that save.\n"
                   : "Nothing to undo: no earlier version of those paths is known.\n",
            if_nothing};
  });
}

int run_redo(bool dry_run) {
  const Printout nothing{"Nothing to redo: there is no undo or rewind to reverse.\n"};
  return with_history({}, nothing, [&](saves::History& history) {
    const saves::Selection selection = saves::select_reversal(history, conversation_running(history, "redo"));
    return selection.steps.empty() ? nothing : take_back(history, selection, dry_run);
  });
}

}  // namespace

Command undo_command() {
  const auto options = std::make_shared<UndoOptions>();
  return {.name = "undo",
          .summary = "Bring back the latest loss; run it again to go further back",
          .options = {{"--dry-run", &options->dry_run, "List what would come back, and change nothing"},
                      {"ID_OR_PATH", &options->operands,
                       "Files to bring back; or a save's number, to make its files as they were then", "FILE"}},
          .run = [options] { return options->dry_run ? run_undo(*options) : with_failed_saves(run_undo(*options)); }};
}

Command redo_command() {
  const auto dry_run = std::make_shared<bool>();
  return {.name = "redo",
          .summary = "Reverse the latest undo or rewind",
          .options = {{"--dry-run", dry_run.get(), "List what would change, and change nothing"}},
          .run = [dry_run] { return run_redo(*dry_run); }};
}

}  // namespace argvet
