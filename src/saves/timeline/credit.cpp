#include <sys/stat.h>

#include <algorithm>
#include <set>

#include "saves/timeline/grading.hpp"
#include "workspace/real_workspace.hpp"

namespace argvet::saves {
namespace {

void add_authors(std::vector<Author>& authors, const std::vector<Author>& others) {
  for (const Author& author : others) {
    if (std::ranges::count(authors, author) == 0) authors.push_back(author);
  }
}

/// Of what the change built on.
std::vector<Author> earlier_authors(const Finding& finding) {
  const Change& change = finding.change;
  const bool has_left_branch = change.key.kind == Key::Kind::head && !change.before.text.empty();
  const bool is_gone =
      finding.is_committed || finding.is_stashed || finding.starts_afresh || finding.moved_to != nullptr;
  return has_left_branch || is_gone || change.before.is_archive() != change.after.is_archive() ? std::vector<Author>()
                                                                                               : change.before.authors;
}

/// For a new file: whether it was there before the turn, under a name that no look has seen.
bool is_older_than_turn(const Finding& finding, Index& index) {
  const Step& step = *finding.step;
  struct stat file {};
  if (step.kind != Step::Kind::call || lstat(finding.path.c_str(), &file) != 0 || file.st_nlink > 1) return false;
  const auto born = real_workspace()->birth_of(finding.path);
  Time made = born ? std::chrono::nanoseconds(born->time_since_epoch()).count() : step.time;
  // A move from another disk makes a new file, with the old one's date.
  if (std::ranges::count(step.targets, Footprint::Action::move, &Target::action) > 0)
    made = std::min(made, file_status_from(file).modified);
  return made < step.time && made < index.turn(step.turn).value_or(Turn()).began;
}

}  // namespace

void credit(std::vector<Finding>& findings, Index& index) {
  // Work keeps its authors wherever it goes: to another name, into a stash and out again, away and back.
  std::map<const Finding*, const State*> moved;
  std::set<const Finding*> arrivals;
  std::vector<Author> stashed;
  std::vector<Author> unstashed;
  for (const Finding& finding : findings) {
    const State& before = finding.change.before;
    if (finding.moved_to != nullptr) arrivals.insert(finding.moved_to);
    if (finding.moved_to != nullptr && before.type != State::Type::committed) moved[finding.moved_to] = &before;
    if (finding.is_stashed) add_authors(stashed, before.authors);
    if (finding.change.key.kind == Key::Kind::stash && finding.change.harm == Harm::edit)
      add_authors(unstashed, before.authors);
  }
  for (Finding& finding : findings) {
    const Key& key = finding.change.key;
    State& after = finding.change.after;
    const auto entry = finding.view->entries.find(key);
    if (entry == finding.view->entries.end()) continue;
    const std::optional<Change> earlier = key.kind == Key::Kind::head ? std::nullopt : index.latest_change_from(after);
    const bool has_returned = earlier && !earlier->before.authors.empty() &&
                              (earlier->key == key || (key.kind == Key::Kind::ref && earlier->after.is_absent()));
    const State* file = key.kind == Key::Kind::staged ? finding.view->entry(Key::Kind::file, key.name) : nullptr;

    if (has_returned && earlier->key == key && earlier->is_open_loss() && !finding.step->is_reversal())
      finding.mends = earlier;
    finding.change.is_moved_in = key.is_file() && finding.change.before.is_absent() && after.needs_copy() &&
                                 !after.is_generated() && !earlier && !arrivals.contains(&finding) &&
                                 is_older_than_turn(finding, index);
    after.authors = earlier_authors(finding);
    if (const auto source = moved.find(&finding); source != moved.end()) {
      after.authors = source->second->authors;
      if (after.content != source->second->content) add_authors(after.authors, {finding.author});
    } else if (has_returned) {
      after.authors = earlier->before.authors;
      after.is_deliberate = earlier->before.is_deliberate;
    } else if (key.kind == Key::Kind::stash && !stashed.empty()) {
      after.authors = stashed;
    } else if (file != nullptr) {
      add_authors(after.authors, file->authors);
    } else {
      add_authors(after.authors, {finding.change.is_moved_in ? Author() : finding.author});
      if (key.is_file()) add_authors(after.authors, unstashed);
    }
    const std::optional<Footprint::Action> action = finding.targets->at(finding.path);
    const bool is_written_by_name = action > Footprint::Action::change || (action && !after.is_generated());
    if (key.is_file() &&
        (is_written_by_name || (moved.contains(&finding) && finding.is_named(Footprint::Action::edit))))
      after.is_deliberate = true;
    entry->second.authors = after.authors;
    entry->second.is_deliberate = after.is_deliberate;
  }
  // A branch under a new name is the same work.
  for (const Finding& gone : findings) {
    if (gone.change.key.kind != Key::Kind::ref || !gone.change.after.is_absent()) continue;
    for (auto& [key, state] : gone.view->entries) {
      if (key.kind == Key::Kind::ref && state.object == gone.change.before.object)
        add_authors(state.authors, gone.change.before.authors);
    }
  }
}

}  // namespace argvet::saves
