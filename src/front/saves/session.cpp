#include "front/saves/session.hpp"

#include <algorithm>

#include "base/text.hpp"
#include "front/common/command.hpp"
#include "front/common/environment.hpp"
#include "front/common/io.hpp"
#include "front/common/numbers.hpp"
#include "front/common/terminal.hpp"
#include "front/saves/health.hpp"
#include "front/saves/words.hpp"
#include "policy/configuration.hpp"
#include "saves/restore/restorer.hpp"

namespace argvet {
namespace {

using saves::Outcome;

constexpr std::size_t kMostListedOutcomes = 40;
/// By `Step::Kind`.
constexpr std::string_view kReversalNames[] = {"", "", "undo", "rewind", "redo"};

/// Without `-C` for the tree that the user is in.
std::string git_command_text(std::vector<std::string> argv, const saves::History& history) {
  if (argv[2] == history.top()) argv.erase(argv.begin() + 1, argv.begin() + 3);
  return printable_argv(argv);
}

std::string line_for(const Outcome& outcome, saves::History& history, bool is_rehearsal) {
  using enum Outcome::Result;
  const std::string name = name_of(outcome.change, history.trees());
  const std::string detail = printable(outcome.detail);
  const auto did = [&](std::string_view past, std::string_view verb) {
    return is_rehearsal ? concat({"would ", verb}) : std::string(past);
  };
  switch (outcome.result) {
    case restored: return concat({did("restored", "restore"), " ", name});
    case removed: return concat({did("removed", "remove"), " ", name});
    case merged: return concat({did("restored", "restore"), " ", name, ", with the changes made since"});
    case not_moved:
      return concat({"did not move ", name, detail.empty() ? "" : ", whose old commits are on the branch ", detail,
                     outcome.command[3] == "commit" ? ", which has later commits; to record this: " : "; to go back: ",
                     git_command_text(outcome.command, history)});
    case put_beside:
      return concat({did("kept", "keep"), " ", name, " as it is now; the old version ",
                     is_rehearsal ? "would be " : "is ", path_from(history.trees().cwd(), outcome.detail)});
    case kept: return concat({did("kept", "keep"), " ", name, ": ", detail});
    case failed:
    case has_no_copy: break;
  }
  const std::string earlier = printable_argv(
      {"argvet", "undo", std::to_string(outcome.earlier_save), history.trees().path_of(outcome.change.key)});
  return concat({"could not restore ", name, ": ", detail,
                 outcome.earlier_save == 0 ? "" : concat({"; `", earlier, "` brings back an older version"})});
}

std::string lines_for(const std::vector<Outcome>& outcomes, saves::History& history, bool is_rehearsal) {
  std::vector<saves::Change> changes;
  changes.reserve(outcomes.size());
  for (const Outcome& outcome : outcomes) changes.push_back(outcome.change);
  const std::vector<std::string> named = names_of(changes, history.trees());
  const std::set<std::string> worth_a_line(named.begin(), named.end());
  std::string text;
  std::size_t count = 0;
  for (const Outcome& outcome : outcomes) {
    const bool is_plain = outcome.result <= Outcome::Result::merged;
    if (is_plain && !worth_a_line.contains(name_of(outcome.change, history.trees()))) continue;
    if (!is_plain || is_rehearsal || ++count <= kMostListedOutcomes)
      text += concat({"  ", line_for(outcome, history, is_rehearsal), "\n"});
  }
  return count > kMostListedOutcomes ? concat({text, "  and ", with_commas(count - kMostListedOutcomes), " more\n"})
                                     : text;
}

}  // namespace

saves::PathSet paths_named(std::span<const std::string> operands) {
  const std::string cwd = saves::resolved(process_environment().cwd);
  saves::PathSet paths;
  for (const std::string& operand : operands) {
    if (operand.empty()) throw UsageError("a path is empty");
    const std::string path = normal_path(cwd, operand);
    paths.insert({path, saves::resolved_folder_of(path)});
  }
  return paths;
}

int with_history(const saves::PathSet& paths, const Printout& if_empty,
                 const std::function<Printout(saves::History&)>& work) {
  const Environment environment = process_environment();
  Printout result = if_empty;
  if (saves::Store::exists(saves::store_folder(environment))) {
    const SaveLimits limits = load_configuration(environment).registry.settings().saves;
    saves::Store::open(environment, saves::Store::Writing::if_possible, saves::patient_deadline(),
                       [&](saves::Store& store) {
                         saves::Timeline timeline(store, environment, limits);
                         saves::History history(timeline, paths);
                         store.commit();
                         result = work(history);
                       });
  }
  if (result.status == kExitError) throw UsageError(result.text);
  print(result.text);
  return result.status;
}

int with_failed_saves(int status) {
  const std::string note = take_failed_save(process_environment());
  print(note);
  return note.empty() ? status : kExitStopped;
}

const saves::Step& save_named(saves::History& history, std::string_view id) {
  const saves::Step* step = history.step(parse_integer(id).value_or(0));
  if (step != nullptr && history.includes(*step)) return *step;
  throw UsageError(concat({"there is no save ", id, " of ", history.top(), "; `argvet saves` lists them"}));
}

bool is_turn_id(std::string_view text) { return text.starts_with('t') && is_digits(text.substr(1)); }

saves::Turn turn_named(saves::History& history, std::string_view id) {
  const std::optional<saves::Turn> turn =
      history.index().turn(parse_integer(id.substr(is_turn_id(id) ? 1 : 0)).value_or(0));
  const std::vector<saves::Step> steps = turn ? history.index().steps_of(*turn) : std::vector<saves::Step>();
  if (turn && std::ranges::any_of(steps, [&](const saves::Step& step) { return history.includes(step); })) return *turn;
  throw UsageError(concat({"there is no turn ", id, " in ", history.top(), "; `argvet saves` lists them"}));
}

Printout take_back(saves::History& history, const saves::Selection& selection, bool is_rehearsal) {
  const std::string_view word = kReversalNames[static_cast<std::size_t>(selection.kind)];
  saves::Step step{.kind = selection.kind, .command = concat({"argvet ", word})};
  if (selection.kind != saves::Step::Kind::redo)
    step.command += selection.turn ? " t" + std::to_string(selection.turn->id)
                                   : " of save " + std::to_string(selection.steps.front().id);
  if (const saves::Step* call = history.running_call(word)) step.author = call->author;
  const saves::Restoration result = saves::restore(history, selection, std::move(step), is_rehearsal);

  std::string text = selection.turn ? concat({"Taking back ", heading_of(*selection.turn), "\n"}) : "";
  for (const saves::Step& save : selection.turn ? std::vector<saves::Step>() : selection.steps)
    text += concat({"From ", heading_of(save), "\n"});
  if (!result.first_command.empty()) {
    return {concat({text, "Nothing was changed: another branch has been checked out since. Run `",
                    git_command_text(result.first_command, history), "` first, and rewind again.\n"}),
            kExitStopped};
  }
  text +=
      result.outcomes.empty() ? "  everything is as it was then\n" : lines_for(result.outcomes, history, is_rehearsal);
  if (!selection.shared.empty()) {
    text += concat({"  kept ", list_of(names_of(selection.shared, history.trees()), 8),
                    ": another conversation's call ran at the same time; name them to take them back\n"});
  }
  if (result.replaced_in != 0 && selection.kind != saves::Step::Kind::redo) {
    text += concat(
        {"What this replaced is in save ", std::to_string(result.replaced_in), ". `argvet redo` brings it back.\n"});
  }
  const bool falls_short = std::ranges::any_of(result.outcomes, &Outcome::falls_short) || !selection.shared.empty();
  return {text, falls_short ? kExitStopped : kExitPassed};
}

}  // namespace argvet
