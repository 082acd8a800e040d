#include "evidence/removals.hpp"

#include <algorithm>

#include "base/glob.hpp"
#include "base/paths.hpp"
#include "evidence/disposable.hpp"
#include "evidence/survey.hpp"
#include "evidence/targets.hpp"

namespace argvet::evidence {
namespace {

using Entry = Workspace::Entry;
using Loss = Assessment::Loss;
using Risk = Survey::Risk;
using Paths = std::vector<std::string>;

/// The places where a removal needs no question to git.
class Project {
 public:
  Project(const Look& look, std::string_view top)
      : look_(look),
        top_(top.empty() ? "" : look.workspace.real_path(top)),
        has_git_(!top_.empty() && look.workspace.entry_at(top_ + "/.git") != Entry::missing) {}

  bool holds(std::string_view path) const { return is_within(path, top_); }

  /// A repository in a temporary directory is no less a project for it.
  bool is_scratch(std::string_view path) const {
    if (has_git_ && holds(path)) return false;
    const Environment& environment = look_.inspector.request.environment;
    return path == "/tmp" || is_temporary(fixed_path(path), environment) ||
           (!holds(path) && is_cache_elsewhere(path, environment));
  }

  /// Build output that the top `.gitignore` names outright, or that no repository could hold.
  bool is_plain_output(std::string_view path) {
    if (!holds(path)) return false;
    const std::string_view below = path.substr(top_.size());
    if (!is_build_output(below)) return false;
    if (!has_git_) return true;
    if (!ignore_rules_) ignore_rules_ = look_.workspace.read_file(top_ + "/.gitignore", 1 << 16).value_or("");
    for (const std::string_view name : Split(below, '/')) {
      if (is_build_output(name) && names(*ignore_rules_, name, below)) return true;
    }
    return false;
  }

 private:
  static bool names(std::string_view rules, std::string_view name, std::string_view path) {
    bool named = false;
    for (std::string_view rule : Split(rules, '\n')) {
      rule = trim(rule);
      if (rule.starts_with('!') && contains(rule, name)) return false;
      if (rule.ends_with('/')) rule.remove_suffix(1);
      named = named || rule == name || (rule.starts_with('/') && rule.substr(1) == name && is_within(path, rule));
    }
    return named;
  }

  const Look& look_;
  std::string top_;
  bool has_git_;
  std::optional<std::string> ignore_rules_;
};

struct Removal {
  const Effect* effect;
  /// Holds all that it may remove.
  std::string reach;
  /// What exists of that now, and could matter. Nothing if that cannot be told.
  std::optional<Paths> targets;
};

Removal removal_of(const Look& look, Project& project, const Effect& effect) {
  if (!effect.path.rooted) return {&effect};
  const Paths named = effect.path.fixed() ? entries_named(look, effect.path).value_or(Paths{}) : Paths{};
  Removal removal{&effect, named.empty() ? look.workspace.real_path(effect.path.fixed_prefix()) : named.front()};
  // A search there can be long, and finds nothing that matters.
  if (effect.search != nullptr && project.is_scratch(removal.reach)) return {&effect, removal.reach, Paths{}};
  removal.targets = targets_of(look, effect);
  if (!removal.targets) return removal;
  std::erase_if(*removal.targets, [&](const std::string& path) {
    return project.is_scratch(path) || is_litter(base_name(path)) || project.is_plain_output(path) ||
           look.workspace.own_entry_at(path) == Entry::missing;
  });
  return removal;
}

/// Whether `rsync --delete` keeps the path, because the source has it too or an option excludes it.
bool mirror_spares(const Look& look, const Removal& removal, const std::string& path) {
  const Path* source = removal.effect->other;
  if (source == nullptr || !is_below(path, removal.reach)) return false;
  const std::string_view below = std::string_view(path).substr(removal.reach.size());
  const Arguments& args = look.invocation.args;
  for (const Option& option : args.has("--delete-excluded") ? std::span<const Option>{} : args.options) {
    if (option.name != "--exclude" || option.value == nullptr) continue;
    for (std::string_view part = below; part != "/"; part = parent_of(part)) {
      const std::string pattern = normal_path("/", option.value->text);
      if (glob_matches(pattern, part) ||
          glob_matches(option.value->text.starts_with('/') ? pattern : "*" + pattern, part))
        return true;
    }
  }
  if (!source->fixed() || look.workspace.own_entry_at(path) == Entry::directory) return false;
  return look.workspace.own_entry_at(concat({source->spelled, below})) != Entry::missing;
}

/// Whether the removal takes all that will be at `path`.
bool takes(const Removal& removal, std::string_view path) {
  const Effect& effect = *removal.effect;
  if (!is_within(path, removal.reach) || effect.other != nullptr) return false;
  if (effect.search != nullptr && effect.search->filtered) return false;
  if (effect.path.fixed()) return true;
  for (; is_below(path, removal.reach); path = parent_of(path)) {
    if (effect.path.may_name(path)) return true;
  }
  return false;
}

/// What goes with the removal because the line moves it there first.
Assessment look_at_moves_into(const Look& look, Project& project, const Removal& removal) {
  Assessment assessment{Loss::nothing};
  for (const Earlier::Touch& move : look.earlier.touches()) {
    if (move.effect->access != Access::move) continue;
    if (!takes(removal, move.destination)) {
      if (overlap(move.destination, removal.reach)) assessment.loss = std::max(assessment.loss, Loss::unknown);
      if (assessment.loss == Loss::real && overlap(move.place, removal.reach)) assessment = {};
    } else if (assessment.loss != Loss::real) {
      const Look then(look.inspector, move.effect->invocation);
      Survey survey(then, {.forgives_ignored = look.invocation.script != nullptr});
      survey.add(removal_of(then, project, *move.effect).targets.value_or(Paths{}));
      assessment = survey.assessment();
      if (assessment.loss != Loss::real || look.earlier.side_effects().saves_changes) assessment = {};
    }
  }
  return assessment;
}

/// Whether there may by then be more to lose than there is now.
bool may_gain(const Look& look, const Removal& removal) {
  const Earlier& earlier = look.earlier;
  if (earlier.may_redirect(removal.reach)) return true;
  // Whatever fills a folder that the line makes is the line's own work.
  if (earlier.makes(removal.reach) && look.workspace.own_entry_at(removal.reach) == Entry::missing) return false;
  return earlier.side_effects().changes_files || earlier.side_effects().moves_head || earlier.may_write(removal.reach);
}

RemovalAssessment assessment_of(const Look& look, Project& project, const Removal& removal, const Survey& survey,
                                const Assessment& whole) {
  if (!removal.targets || !look.inspector.may_spend(look.earlier.touches().size())) return {};
  Risk gravest = Risk::nothing;
  bool leaves_project = false;
  for (const std::string& path : *removal.targets) {
    const Risk risk = survey.gravest_risk(path);
    gravest = std::max(gravest, risk);
    leaves_project = leaves_project || (!project.holds(path) && risk != Risk::nothing && risk != Risk::new_file);
  }
  if (overstates_targets(look, *removal.effect) && (gravest > Risk::unknown || leaves_project)) return {};
  if (gravest > Risk::unknown) return {whole, leaves_project};
  if (const Assessment moved = look_at_moves_into(look, project, removal); moved.loss != Loss::nothing) {
    return {moved, leaves_project};
  }
  if (gravest == Risk::unknown || leaves_project || may_gain(look, removal)) return {{}, leaves_project};
  if (gravest == Risk::nothing) return {{Loss::nothing}};
  return {{Loss::recoverable, whole.loss == Loss::recoverable ? whole.detail : ""}};
}

}  // namespace

std::vector<RemovalAssessment> look_at_removals(const Look& look, std::span<const Effect* const> effects,
                                                std::string_view project_top) {
  Project project(look, project_top);
  std::vector<Removal> removals;
  std::vector<Removal> mirrors;
  Paths targets;
  for (const Effect* effect : effects) {
    const Removal& removal =
        removals.emplace_back(look.inspector.may_spend(32) ? removal_of(look, project, *effect) : Removal{effect});
    if (removal.targets) targets.insert(targets.end(), removal.targets->begin(), removal.targets->end());
    if (effect->other != nullptr) mirrors.push_back(removal);
  }
  const auto spares = [&](const std::string& path) {
    return std::ranges::any_of(mirrors, [&](const Removal& mirror) { return mirror_spares(look, mirror, path); });
  };
  // A script's author knows what it builds.
  Survey survey(look, {.forgives_ignored = look.invocation.script != nullptr, .spares = spares});
  survey.add(targets);
  const Assessment whole = survey.assessment();

  std::vector<RemovalAssessment> assessments;
  assessments.reserve(removals.size());
  for (const Removal& removal : removals) assessments.push_back(assessment_of(look, project, removal, survey, whole));
  return assessments;
}

}  // namespace argvet::evidence
