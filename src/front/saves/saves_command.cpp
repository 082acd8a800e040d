#include <unistd.h>

#include <memory>

#include "base/text.hpp"
#include "front/common/environment.hpp"
#include "front/common/io.hpp"
#include "front/common/numbers.hpp"
#include "front/saves/commands.hpp"
#include "front/saves/diff.hpp"
#include "front/saves/listing.hpp"
#include "front/saves/session.hpp"
#include "front/saves/words.hpp"
#include "front/state/log_filter.hpp"
#include "saves/restore/choosing.hpp"

namespace argvet {
namespace {

constexpr int kUsualTurns = 20;

struct SavesOptions {
  bool as_json = false;
  std::string since;
  std::string conversation;
  std::optional<std::string> most;
  std::vector<std::string> paths;
};

int list_saves(const SavesOptions& options) {
  if (options.most && !is_digits(*options.most)) throw UsageError("-n takes a number of turns, or 0 for all");
  const std::int64_t most = options.most ? parse_integer(*options.most).value_or(0) : options.as_json ? 0 : kUsualTurns;
  const SavesFilter filter{paths_named(options.paths), time_prefix("--since", options.since), options.conversation,
                           static_cast<std::size_t>(most)};
  const Printout if_empty{options.as_json ? "{\"schema\":1,\"saves\":[]}\n" : "Nothing has been saved here.\n"};
  return with_history(filter.paths, if_empty, [&](saves::History& history) -> Printout {
    SavesListing listing = list_history(history, filter, options.as_json || options.most);
    if (options.as_json) return {listing_as_json(listing, history)};
    return {listing_as_text(listing, history, !filter.paths.empty())};
  });
}

/// A turn's own changes; or all since a save, or since the version of some paths that `undo` would bring back.
Printout show(saves::History& history, const std::string& first, const saves::PathSet& paths) {
  saves::Selection selection;
  std::string heading;
  if (is_turn_id(first)) {
    ListedGroup group{turn_named(history, first)};
    for (const saves::Step& step : history.index().steps_of(*group.turn)) {
      std::vector<saves::Change> changes = history.index().changes_of(step.id);
      std::erase_if(changes, [&](const saves::Change& change) { return !history.is_within(change, paths); });
      selection.changes.insert(selection.changes.end(), changes.begin(), changes.end());
      if (!changes.empty()) group.saves.insert(group.saves.begin(), {step, std::move(changes)});
    }
    if (!group.saves.empty()) heading = listing_as_text({{group}}, history, true);
  } else {
    std::vector<saves::Step> saves =
        is_digits(first) ? std::vector{save_named(history, first)} : saves::select_paths(history, paths).steps;
    if (saves.empty()) return {"No earlier version of those paths is known.\n", kExitStopped};
    selection = saves::select_since(history, *std::ranges::min_element(saves, {}, &saves::Step::id), paths);
    heading = concat({"From ", heading_of(selection.steps.front()), "\n"});
  }
  // What goes to a pipe may go to a model, and so may what an agent's terminal shows.
  const bool hides_secrets = isatty(STDOUT_FILENO) == 0 || history.running_call("show") != nullptr;
  const std::string diff = diff_of(history, selection, process_environment(), hides_secrets);
  return {heading + (diff.empty() ? "Nothing has changed.\n" : diff)};
}

int show_saves(std::span<const std::string> operands) {
  const std::string& first = operands.front();
  const saves::PathSet paths = paths_named(operands.subspan(is_turn_id(first) || is_digits(first) ? 1 : 0));
  return with_history(paths, {"there is no save " + first + ": nothing has been saved", kExitError},
                      [&](saves::History& history) { return show(history, first, paths); });
}

int clear_saves() {
  const std::string folder = saves::store_folder(process_environment());
  const std::int64_t bytes = saves::Store::size(folder);
  if (saves::status_of(folder)) saves::Store::clear(folder, saves::patient_deadline());
  print(concat({"Removed every save of every project, ", byte_size(static_cast<std::size_t>(bytes)), ".\n"}));
  return kExitPassed;
}

}  // namespace

Command saves_command() {
  const auto options = std::make_shared<SavesOptions>();
  const auto operands = std::make_shared<std::vector<std::string>>();
  Command show{.name = "show",
               .summary = "Show what a turn changed, or the diff from a save to the present",
               .options = {{.names = "ID_OR_PATH",
                            .target = operands.get(),
                            .help = "A save's number or a turn such as t12, and files; or only files",
                            .value_name = "FILE",
                            .required = true}},
               .run = [operands] { return show_saves(*operands); }};
  Command clear{.name = "clear", .summary = "Remove every save of every project", .run = clear_saves};
  return {
      .name = "saves",
      .summary = "List this project's turns, and what each changed or lost",
      .options = {{"--json", &options->as_json, "Print every save as JSON"},
                  {"--since", &options->since, "Only from this age or UTC time on: 30m, 2h, 7d, 2026-12-25", "TIME"},
                  {"-n", &options->most, "How many turns to list; 0 for all", "N"},
                  {"--conversation", &options->conversation, "Only this conversation's; the start of its id is enough",
                   "ID"},
                  {"PATH", &options->paths, "Only the calls that changed these files or folders", "FILE"}},
      .run = [options] { return list_saves(*options); },
      .subcommands = {show, clear}};
}

}  // namespace argvet
