#include <algorithm>
#include <memory>

#include "base/text.hpp"
#include "front/common/environment.hpp"
#include "front/common/io.hpp"
#include "front/common/terminal.hpp"
#include "front/saves/commands.hpp"
#include "front/saves/opened_history.hpp"
#include "paths/paths.hpp"
#include "policy/configuration.hpp"
#include "saves/restore/undo.hpp"

namespace argvet {
namespace {

struct UndoOptions {
  bool dry_run = false;
  std::vector<std::string> operands;
};

/// The git command that would move a branch, or a detached HEAD, back.
std::string command_to_move_back(const saves::Loss& loss, saves::History& history) {
  const saves::Entry* head = history.present(loss.top).snapshot().head();
  const std::string& branch = loss.entry.name;
  std::vector<std::string> argv{"git"};
  if (loss.top != history.top()) argv.insert(argv.end(), {"-C", loss.top});
  if (branch.empty()) {
    argv.insert(argv.end(), {"switch", "--detach"});
  } else if (head != nullptr && head->text == branch) {
    argv.insert(argv.end(), {"reset", "--keep"});
  } else {
    argv.insert(argv.end(), {"branch", "-f", branch});
  }
  argv.push_back(loss.entry.object);
  return printable_argv(argv);
}

std::string line_for(const saves::Outcome& outcome, bool dry_run, saves::History& history,
                     const Environment& environment) {
  using enum saves::Outcome::Result;
  const std::string name = printable(name_of(outcome.loss, environment));
  const std::string detail = printable(outcome.detail);
  if (outcome.result == failed) return concat({"  could not restore ", name, ": ", detail, "\n"});
  if (outcome.loss.kind == saves::Loss::Kind::moved_branch) {
    return concat({"  ", outcome.result == put_beside ? "made the branch " + detail + " for " : "did not go back to ",
                   name, "; to go back: ", command_to_move_back(outcome.loss, history), "\n"});
  }
  if (outcome.result == put_beside) {
    return concat({"  restored ", name, " as ", printable(shown_path(outcome.detail, environment)),
                   ", since what is in its place could not be saved\n"});
  }
  return concat({dry_run ? "  would restore " : "  restored ", name, "\n"});
}

saves::UndoReport rehearse(const std::vector<saves::Loss>& losses, saves::Store& store) {
  saves::UndoReport report;
  for (const saves::Loss& loss : losses) {
    const bool lacks_copy =
        loss.kind == saves::Loss::Kind::file && loss.entry.is_regular() && !store.contents().has(loss.entry);
    report.outcomes.push_back(lacks_copy
                                  ? saves::Outcome{loss, saves::Outcome::Result::failed, "there is no copy of it"}
                                  : saves::Outcome{loss});
  }
  return report;
}

int run_undo(const UndoOptions& options) {
  const Environment environment = process_environment();
  const bool has_id = !options.operands.empty() && is_digits(options.operands.front());
  std::vector<std::string> paths;
  for (std::size_t i = has_id ? 1 : 0; i < options.operands.size(); ++i) {
    if (options.operands[i].empty()) throw UsageError("a path is empty");
    const std::string path = normal_path(saves::resolved(environment.cwd), options.operands[i]);
    paths.insert(paths.end(), {path, normal_path(saves::resolved(parent_of(path)), base_name(path))});
  }
  if (!saves::Store::exists(saves::store_folder(environment))) {
    if (has_id) throw UsageError("there is no save " + options.operands.front() + ": nothing has been saved");
    print("Nothing to undo: nothing has been saved.\n");
    return paths.empty() ? kExitPassed : kExitStopped;
  }

  OpenedHistory opened(environment);
  saves::History& history = opened.history;
  const std::optional<saves::Selection> selection =
      has_id ? saves::Selection{opened.save(options.operands.front()), false, paths} : history.latest_loss(paths);
  const std::vector<saves::Loss> losses = selection ? history.losses_in(*selection) : std::vector<saves::Loss>();
  if (!selection || losses.empty()) {
    print(concat({"Nothing to undo: nothing that was saved ",
                  paths.empty() ? "in " + printable(history.top()) : "at those paths",
                  has_id ? " differs from that save.\n" : " has been lost.\n"}));
    return paths.empty() ? kExitPassed : kExitStopped;
  }

  const saves::UndoReport report =
      options.dry_run
          ? rehearse(losses, opened.store)
          : saves::undo(opened.store, history, *selection, load_configuration(environment).registry.settings().saves);
  std::string text = concat({"From ", heading_of(selection->save), "\n"});
  for (const saves::Outcome& outcome : report.outcomes)
    text += line_for(outcome, options.dry_run, history, environment);
  if (report.replaced_in != 0) {
    text += concat(
        {"What this replaced is saved: `argvet undo ", std::to_string(report.replaced_in), "` brings it back.\n"});
  }
  print(text);
  const bool failed = std::ranges::find(report.outcomes, saves::Outcome::Result::failed, &saves::Outcome::result) !=
                      report.outcomes.end();
  return failed ? kExitStopped : kExitPassed;
}

}  // namespace

Command undo_command() {
  const auto options = std::make_shared<UndoOptions>();
  return {.name = "undo",
          .summary = "Bring back work that a tool call destroyed",
          .options = {{"--dry-run", &options->dry_run, "List what would come back, and change nothing"},
                      {"ID_OR_PATH", &options->operands,
                       "A save's number, then the paths to restore; by default the latest loss", "FILE"}},
          .run = [options] { return explaining_damage([&] { return run_undo(*options); }); }};
}

}  // namespace argvet
