#include "evidence/files/overwrites.hpp"

#include <algorithm>
#include <map>

#include "evidence/files/removals.hpp"
#include "evidence/files/survey.hpp"
#include "evidence/files/targets.hpp"
#include "evidence/line/conditions.hpp"
#include "paths/paths.hpp"

namespace argvet::evidence {
namespace {

using Entry = Workspace::Entry;
using Paths = std::vector<std::string>;

constexpr std::size_t kMostComparedBytes = 1 << 20;

bool names_file(const Look& look, const Invocation& invocation, const Path& file) {
  const auto is_the_file = [&](const Word& word) {
    return resolve(look.inspector.arena, word, invocation.directory, look.inspector.request.environment).text ==
           file.text;
  };
  const Unknown* input = invocation.input != nullptr ? invocation.input->leading_unknown() : nullptr;
  if (input != nullptr && input->source == Unknown::Source::file && is_the_file(*input->word)) return true;
  // git prints a file as it was, not as it is.
  return !invocation.runs("git") && look.inspector.may_spend(invocation.argv.size()) &&
         std::ranges::any_of(invocation.argv, is_the_file);
}

bool comes_from(const Look& look, const Word* text, const Path& file) {
  if (text == nullptr) return false;
  const auto is_contents = [&](const Part& part) {
    return part.unknown != nullptr && part.unknown->source == Unknown::Source::file &&
           resolve(look.inspector.arena, *part.unknown->word, look.invocation.directory,
                   look.inspector.request.environment)
                   .text == file.text;
  };
  // The writer itself names the file to write it, as `curl -o` does.
  const auto reads_it = [&](const Invocation* producer) {
    return producer != &look.invocation && names_file(look, *producer, file);
  };
  return std::ranges::any_of(text->parts, is_contents) ||
         std::ranges::any_of(look.inspector.trace.producers_of(*text), reads_it);
}

/// As `sort -o f f`, `sed … f | sponge f` and `sort f > tmp && mv tmp f` are.
bool is_edit(const Look& look, const Effect& write) {
  const Trace& trace = look.inspector.trace;
  const auto reads_target = [&](const Effect& effect) {
    return effect.invocation == write.invocation && effect.access <= Access::print &&
           effect.path.text == write.path.text;
  };
  if (!write.by_redirection && look.inspector.may_spend(trace.effects.size() / 8) &&
      std::ranges::any_of(trace.effects, reads_target))
    return true;
  if (comes_from(look, write.content, write.path)) return true;
  return write.other != nullptr && std::ranges::any_of(look.earlier.touches(), [&](const Earlier::Touch& touch) {
           const Effect& filled = *touch.effect;
           return filled.path.text == write.other->text && !touch.written_place().empty() &&
                  (comes_from(look, filled.content, write.path) ||
                   names_file(look, trace.at(filled.invocation), write.path));
         });
}

/// Finds the files that one write replaces.
class Replacement {
 public:
  Replacement(const Look& look, const Effect& write) : look_(look), write_(write) {
    const bool is_copy = write.other != nullptr && write.search == nullptr;
    const std::optional<Paths> sources = is_copy ? entries_named(look, *write.other) : std::nullopt;
    const bool keeps_names =
        is_copy && write.path.has_pattern && base_name(write.path.text) == base_name(write.other->text);
    sweeps = !write.path.fixed() || write.search != nullptr;
    if (sources && keeps_names && !write.path.has_unknown && write.path.fixed_prefix() == parent_of(write.path.text)) {
      for (const std::string& source : *sources) add(normal_path(write.path.fixed_prefix(), base_name(source)), source);
    } else if (write.path.fixed() && write.search == nullptr) {
      const std::string source = sources && sources->size() == 1 ? sources->front() : "";
      add(landing_of(source), source);
    } else if (write.search == nullptr || write.search->find != nullptr) {
      // A name that is made from another need not be one that is there.
      overstated = is_copy;
      for (const std::string& path : targets_of(look, write).value_or(Paths{})) add(path, "");
    }
    if (const Effect* move = move_of_found_files(look.inspector.trace, write)) add_clashes(*move);
  }

  Paths files;
  bool sweeps = false;
  bool overstated = false;

 private:
  /// Of the files that `find` hands to `mv`, each replaces an earlier one that lands on the same name.
  void add_clashes(const Effect& move) {
    const bool keeps_names = !write_.path.fixed() || look_.workspace.entry_at(write_.path.spelled) == Entry::directory;
    std::map<std::string, std::string> landed;
    for (const std::string& path : targets_of(look_, move).value_or(Paths{})) {
      if (look_.workspace.own_entry_at(path) != Entry::file) continue;
      std::string& earlier = landed[std::string(keeps_names ? base_name(path) : "")];
      if (!earlier.empty() && look_.inspector.may_spend(16) && !is_same(earlier, path)) files.push_back(earlier);
      earlier = path;
    }
    if (!files.empty()) overstated = overstates_targets(look_, move);
  }

  /// Whether it writes into the file that a link leads to, and does not replace the link.
  bool follows_links() const {
    return write_.other == nullptr ||
           !(look_.invocation.has(Trait::links_files) || look_.invocation.has(Trait::replaces_links));
  }

  std::string landing_of(const std::string& source) const {
    const Path* from = write_.other;
    const bool enters = may_enter_folder(look_.inspector.trace, write_) &&
                        write_.word.text == look_.invocation.args.operands.back().text &&
                        look_.workspace.entry_at(write_.path.spelled) == Entry::directory;
    const bool merges = enters && from->trailing_slash && copies_contents();
    return enters && !merges && !source.empty() ? concat({write_.path.spelled, "/", base_name(source)})
                                                : std::string(write_.path.spelled);
  }

  /// As `cp -r template/. here` does.
  bool copies_contents() const {
    return std::ranges::any_of(look_.invocation.args.operands, [&](const Word& word) {
      return &word != &look_.invocation.args.operands.back() && base_name(word.text) == ".";
    });
  }

  void add(const std::string& path, const std::string& source, const std::string& below = "") {
    Workspace& workspace = look_.workspace;
    const std::string place = follows_links() ? workspace.real_path(path)
                                              : normal_path(workspace.real_path(parent_of(path)), base_name(path));
    const Entry entry = workspace.own_entry_at(place);
    if (entry == Entry::file && !is_same(place, source)) files.push_back(place);
    if (std::string moved = moved_to(place); !moved.empty() && !is_same(moved, source))
      files.push_back(std::move(moved));
    const bool merges_folders =
        write_.recursive && look_.invocation.has(Trait::copies_files) && workspace.entry_at(place) == Entry::directory;
    const auto children = merges_folders && !source.empty() ? workspace.children_of(source) : std::nullopt;
    if (!children || !look_.inspector.may_spend(children->size() * 4)) return;
    sweeps = true;
    for (const Workspace::Child& child : *children) {
      const std::string next = concat({below, "/", child.name});
      if (!mirror_excludes(look_.invocation.args, next))
        add(normal_path(place, child.name), normal_path(source, child.name), next);
    }
  }

  /// The file of which the line has put the only copy at `place`, by the path that it has now. Else empty.
  std::string moved_to(const std::string& place) const {
    const Trace& trace = look_.inspector.trace;
    const Effect* arrival = nullptr;
    bool is_only_copy = false;
    for (const Earlier::Touch& touch : look_.earlier.touches()) {
      const Effect& effect = *touch.effect;
      if (effect.invocation >= look_.index || !effect.path.fixed()) continue;
      const bool takes_away = effect.access == Access::move || effect.access == Access::remove;
      if (touch.place == place && effect.access != Access::edit && effect.access != Access::create) {
        arrival = !takes_away && effect.other != nullptr && effect.other->fixed() ? &effect : nullptr;
        is_only_copy = arrival != nullptr && trace.at(effect.invocation).runs("mv");
      } else if (arrival != nullptr && effect.access == Access::remove && effect.path.text == arrival->other->text) {
        is_only_copy = true;
      }
    }
    if (!is_only_copy) return {};
    const Invocation& earlier = trace.at(arrival->invocation);
    const bool is_earlier_round = earlier.span == look_.invocation.span && earlier.script == look_.invocation.script &&
                                  earlier.occurrence != look_.invocation.occurrence;
    if (!is_earlier_round && certainty_of(trace, arrival->invocation, look_.index) == Certainty::none) return {};
    const std::string_view origin = arrival->other->spelled;
    const std::string file = normal_path(look_.workspace.real_path(parent_of(origin)), base_name(origin));
    // A folder is entered, and not replaced.
    return look_.workspace.own_entry_at(file) == Entry::file ? file : "";
  }

  bool is_same(const std::string& place, const std::string& source) const {
    if (source.empty() || look_.earlier.may_write(source)) return false;
    const std::optional<std::string> text = look_.workspace.read_file(place, kMostComparedBytes);
    return text && text->size() < kMostComparedBytes && look_.workspace.read_file(source, kMostComparedBytes) == text;
  }

  const Look& look_;
  const Effect& write_;
};

}  // namespace

const Effect* move_of_found_files(const Trace& trace, const Effect& write) {
  if (write.access != Access::write || write.other == nullptr || &write == trace.effects.data()) return nullptr;
  const Effect& move = *(&write - 1);
  if (move.invocation != write.invocation || move.access != Access::move || move.search == nullptr ||
      move.search->find == nullptr || !trace.at(move.invocation).args.operands.back().known())
    return nullptr;
  const auto varies = [](const Word& word) { return word.is("-quit|-inum|-execdir|-okdir|-ok"); };
  return std::ranges::any_of(trace.at(move.search->producer).argv, varies) ? nullptr : &move;
}

Assessments look_at_overwrites(const Look& look, Project& project, std::span<const Effect* const> writes) {
  Survey::Terms terms{
      .project = project.top(), .forgives_ignored = look.invocation.script != nullptr, .verb = "replaces"};
  std::vector<Replacement> replacements;
  Paths files;
  for (const Effect* write : writes) {
    Replacement& replacement = replacements.emplace_back(look, *write);
    std::erase_if(replacement.files, [&](const std::string& path) { return project.is_disposable(path); });
    if (replacement.files.empty()) continue;
    const Answer reached = reaches_existing_file(look.inspector, *write);
    if (reached == Answer::no || is_edit(look, *write)) replacement.files.clear();
    replacement.overstated =
        replacement.overstated || reached == Answer::maybe || overstates_targets(look, *write) ||
        (write->other != nullptr && look.invocation.args.has("-u|--update|-i|--interactive|--ignore-existing"));
    files.insert(files.end(), replacement.files.begin(), replacement.files.end());
    if (!replacement.sweeps) terms.named.insert(replacement.files.begin(), replacement.files.end());
  }
  Survey survey(look, std::move(terms));
  survey.add(files);

  Assessments found;
  for (const Replacement& replacement : replacements) {
    Assessment& assessment = found.each.emplace_back(survey.assessment_of(replacement.files));
    // Replacing a committed file is everyday work.
    assessment.held_by_git.clear();
    assessment.sweeps = replacement.sweeps;
    assessment.overstated = replacement.overstated;
    found.whole.add(assessment);
  }
  found.whole.rescue = archive_command(look.inspector, found.whole.losses);
  return found;
}

}  // namespace argvet::evidence
