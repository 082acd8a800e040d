#include <unistd.h>

#include <algorithm>
#include <memory>
#include <nlohmann/json.hpp>

#include "base/text.hpp"
#include "front/common/environment.hpp"
#include "front/common/io.hpp"
#include "front/common/json.hpp"
#include "front/common/numbers.hpp"
#include "front/common/redact.hpp"
#include "front/common/terminal.hpp"
#include "front/saves/commands.hpp"
#include "front/saves/diff.hpp"
#include "front/saves/opened_history.hpp"
#include "front/state/folder.hpp"
#include "policy/configuration.hpp"

namespace argvet {
namespace {

constexpr std::size_t kMostListedLosses = 8;

constexpr std::string_view kLossKinds[] = {"repository", "folder", "file",         "committed_file",
                                           "staged",     "branch", "moved_branch", "stash"};

Json save_as_json(const saves::Save& save, const std::vector<saves::Loss>& losses) {
  Json lost = Json::array();
  Json changed = Json::array();
  for (const saves::Loss& loss : losses) {
    (loss.weight == saves::Loss::Weight::lost ? lost : changed)
        .push_back(
            {{"kind", kLossKinds[static_cast<std::size_t>(loss.kind)]}, {"tree", loss.top}, {"name", loss.entry.name}});
  }
  return {{"id", save.id},
          {"time", utc_text(save.time / saves::kSecond)},
          {"command", save.command},
          {"undone", save.undone},
          {"lost", lost},
          {"changed", changed}};
}

std::string line_of_losses(std::string_view label, saves::Loss::Weight weight, const std::vector<saves::Loss>& losses,
                           const Environment& environment) {
  std::string names;
  std::size_t count = 0;
  for (const saves::Loss& loss : losses) {
    if (loss.weight != weight || ++count > kMostListedLosses) continue;
    names += concat({count == 1 ? "" : ", ", printable(name_of(loss, environment))});
  }
  if (count > kMostListedLosses) names += concat({" and ", with_commas(count - kMostListedLosses), " more"});
  return count == 0 ? "" : concat({"  ", label, ": ", names, "\n"});
}

int list_saves(bool as_json) {
  const Environment environment = process_environment();
  std::optional<OpenedHistory> opened;
  if (saves::Store::exists(saves::store_folder(environment))) opened.emplace(environment);
  Json list = Json::array();
  for (const saves::Save& save : opened ? opened->history.saves() : std::vector<saves::Save>()) {
    const std::vector<saves::Loss> losses = opened->history.losses_after(save);
    if (as_json) {
      list.push_back(save_as_json(save, losses));
      continue;
    }
    print(concat({heading_of(save), save.undone ? "  (undone)\n" : "\n",
                  line_of_losses("lost", saves::Loss::Weight::lost, losses, environment),
                  line_of_losses("changed", saves::Loss::Weight::changed, losses, environment)}));
  }
  if (as_json) {
    print(dump({{"schema", 1}, {"saves", list}}) + '\n');
  } else if (!opened || opened->history.saves().empty()) {
    print("Nothing has been saved here.\n");
  }
  return kExitPassed;
}

int show_save(const std::string& id) {
  const Environment environment = process_environment();
  if (!saves::Store::exists(saves::store_folder(environment))) {
    throw UsageError("there is no save " + id + ": nothing has been saved");
  }
  OpenedHistory opened(environment);
  const saves::Save& save = opened.save(id);
  const std::vector<saves::Loss> losses = opened.history.losses_in({save, false});
  print(concat({"From ", heading_of(save), losses.empty() ? "\nNothing that it holds has changed.\n" : "\n"}));
  // What goes to a pipe may go to a model.
  const bool is_piped = isatty(STDOUT_FILENO) == 0;
  for (const saves::Loss& loss : losses) {
    const std::string diff = diff_of(loss, opened, environment, is_piped);
    print(is_piped ? redacted_text(diff) : diff);
  }
  return kExitPassed;
}

int clear_saves() {
  const std::string folder = saves::store_folder(process_environment());
  const std::int64_t bytes = saves::Store::size(folder);
  if (saves::status_of(folder))
    saves::Store::clear(folder, std::chrono::steady_clock::now() + std::chrono::seconds(30));
  print(concat({"Removed every save of every project, ", byte_size(static_cast<std::size_t>(bytes)), ".\n"}));
  return kExitPassed;
}

}  // namespace

Command saves_command() {
  const auto as_json = std::make_shared<bool>();
  const auto id = std::make_shared<std::string>();
  Command show{.name = "show",
               .summary = "Show the diff from a save to the present",
               .options = {{.names = "ID", .target = id.get(), .help = "The save's number", .required = true}},
               .run = [id] { return explaining_damage([&] { return show_save(*id); }); }};
  Command clear{.name = "clear", .summary = "Remove every save of every project", .run = clear_saves};
  return {.name = "saves",
          .summary = "List this working tree's saves, and what was lost after each",
          .options = {{"--json", as_json.get(), "Print the list as JSON"}},
          .run = [as_json] { return explaining_damage([&] { return list_saves(*as_json); }); },
          .subcommands = {show, clear}};
}

}  // namespace argvet
