#include <memory>

#include "base/text.hpp"
#include "front/saves/commands.hpp"
#include "front/saves/session.hpp"
#include "front/saves/words.hpp"
#include "saves/restore/choosing.hpp"

namespace argvet {
namespace {

struct RewindOptions {
  bool dry_run = false;
  std::string call;
  std::string conversation;
  std::vector<std::string> operands;
};

Printout ask_for_conversation(const std::vector<saves::Turn>& turns) {
  std::string text = "Nothing was changed: several conversations have been at work here at once. Choose one:\n";
  for (const saves::Turn& turn : turns)
    text +=
        concat({"  argvet rewind --conversation ", short_id_of(turn.conversation), "   # ", heading_of(turn), "\n"});
  return {text, kExitStopped};
}

int run_rewind(const RewindOptions& options) {
  const std::span<const std::string> operands = options.operands;
  const bool has_turn =
      !operands.empty() && options.call.empty() && (is_turn_id(operands.front()) || is_digits(operands.front()));
  if (!options.call.empty() && !is_digits(options.call))
    throw UsageError("--call takes a save's number, which `argvet saves` shows");
  const saves::PathSet paths = paths_named(operands.subspan(has_turn ? 1 : 0));
  const bool is_named = has_turn || !options.call.empty();
  if (is_named && !options.conversation.empty())
    throw UsageError("--conversation chooses a turn, so it does not go with a turn or --call");
  const Printout nothing{
      concat({"Nothing to rewind: no turn", options.conversation.empty() ? "" : " of that conversation",
              " has changes left", paths.empty() ? " here.\n" : " at those paths.\n"}),
      paths.empty() && options.conversation.empty() ? kExitPassed : kExitStopped};
  return with_history(
      paths, is_named ? Printout{"nothing has been saved", kExitError} : nothing, [&](saves::History& history) {
        std::optional<saves::Turn> turn;
        if (has_turn) turn = turn_named(history, operands.front());
        if (!is_named) {
          const saves::Step* call = history.running_call("rewind");
          const std::string conversation =
              options.conversation.empty() && call != nullptr ? call->author.conversation : options.conversation;
          std::vector<saves::Turn> turns = saves::turns_to_rewind(history, conversation, paths);
          if (turns.size() != 1) return turns.empty() ? nothing : ask_for_conversation(turns);
          turn = turns.front();
        }
        saves::Selection selection = saves::select_calls(
            history, turn ? history.index().steps_of(*turn) : std::vector{save_named(history, options.call)}, paths);
        selection.turn = turn;
        if (!selection.changes.empty() || !selection.shared.empty())
          return take_back(history, selection, options.dry_run);
        return Printout{"Nothing to rewind: it changed nothing there, or has been taken back already.\n",
                        nothing.status};
      });
}

}  // namespace

Command rewind_command() {
  const auto options = std::make_shared<RewindOptions>();
  return {
      .name = "rewind",
      .summary = "Take back all that a turn did; run it again for the turn before",
      .options = {{"--dry-run", &options->dry_run, "List what would change, and change nothing"},
                  {"--call", &options->call, "Take back only the call after this save", "ID"},
                  {"--conversation", &options->conversation, "Whose turn to take back; the start of its id is enough",
                   "ID"},
                  {"TURN_OR_PATH", &options->operands, "A turn, such as t12, and then the only files to take back",
                   "FILE"}},
      .run = [options] { return options->dry_run ? run_rewind(*options) : with_failed_saves(run_rewind(*options)); }};
}

}  // namespace argvet
