#include "evidence/files/removals.hpp"

#include <algorithm>

#include "evidence/files/listings.hpp"
#include "evidence/files/survey.hpp"
#include "evidence/files/targets.hpp"
#include "paths/glob.hpp"
#include "paths/paths.hpp"

namespace argvet::evidence {
namespace {

using Entry = Workspace::Entry;
using Paths = std::vector<std::string>;

struct Removal {
  const Effect* effect;
  /// Holds all that it may remove.
  std::string reach;
  /// What exists of that now, and could matter. Nothing if that cannot be told.
  std::optional<Paths> targets;
  std::optional<Listing> listing;
  bool sweeps = true;
};

/// All that a listing may hold.
std::optional<Paths> listed_entries(const Look& look, const Effect& effect, const Listing& listing) {
  if (listing.places.empty() || listing.lister->directory != look.invocation.directory) return std::nullopt;
  const bool lists_deeply = !listing.lister->runs("ls");
  Paths entries;
  for (const Path& place : listing.places) {
    if (place.fixed() && !listing.lister->args.has("-d") &&
        look.workspace.entry_at(place.spelled) == Entry::directory) {
      const std::string folder = look.workspace.real_path(place.spelled);
      for (const Workspace::Child& child :
           look.workspace.children_of(folder).value_or(std::vector<Workspace::Child>{})) {
        const bool is_listed = lists_deeply || !child.name.starts_with('.') || listing.lister->args.has("-a|-A|--all");
        if (is_listed && child.name != ".git") entries.push_back(normal_path(folder, child.name));
      }
      continue;
    }
    // git matches a quoted pattern itself, at any depth.
    const std::optional<Paths> named =
        contains(place.text, '*') && place.fixed() ? std::nullopt : entries_named(look, place);
    if (!named) return std::nullopt;
    entries.insert(entries.end(), named->begin(), named->end());
  }
  if (!lists_deeply && !effect.recursive) {
    std::erase_if(entries,
                  [&](const std::string& path) { return look.workspace.own_entry_at(path) == Entry::directory; });
  }
  return entries;
}

Removal removal_of(const Look& look, Project& project, const Effect& effect) {
  Removal removal{&effect};
  if ((removal.listing = listing_in(look.inspector, effect.word))) {
    if (look.invocation.directory.fixed()) removal.reach = look.workspace.real_path(look.invocation.directory.text);
    removal.targets = listed_entries(look, effect, *removal.listing);
  } else if (effect.path.rooted) {
    const Paths named = effect.path.fixed() ? entries_named(look, effect.path).value_or(Paths{}) : Paths{};
    removal.reach = named.empty() ? look.workspace.real_path(effect.path.fixed_prefix()) : named.front();
    const bool is_folder = look.workspace.own_entry_at(removal.reach) == Entry::directory;
    const bool may_be_folder = is_folder || look.workspace.own_entry_at(removal.reach) == Entry::missing;
    removal.sweeps = !effect.path.fixed() || effect.search != nullptr || (effect.recursive && may_be_folder);
    // A search there can be long, and finds nothing that matters.
    const bool is_futile = effect.search != nullptr && project.is_disposable(removal.reach);
    removal.targets = is_futile ? Paths{} : targets_of(look, effect);
    if (!removal.targets && !effect.path.has_unknown && project.is_disposable(removal.reach)) removal.targets.emplace();
  }
  if (!removal.targets) return removal;
  std::erase_if(*removal.targets, [&](const std::string& path) {
    return project.is_disposable(path) || look.workspace.own_entry_at(path) == Entry::missing;
  });
  return removal;
}

/// Whether `rsync --delete` keeps the path, because the source has it too or an option excludes it.
bool mirror_spares(const Look& look, const Removal& removal, const std::string& path) {
  const Path* source = removal.effect->other;
  if (source == nullptr || !is_below(path, removal.reach)) return false;
  const std::string_view below = std::string_view(path).substr(removal.reach.size());
  if (!look.invocation.args.has("--delete-excluded") && mirror_excludes(look.invocation.args, below)) return true;
  if (!source->fixed() || (look.workspace.own_entry_at(path) == Entry::directory)) return false;
  return look.workspace.own_entry_at(concat({source->spelled, below})) != Entry::missing;
}

/// Whether the removal takes all that will be at `path`.
bool takes(const Removal& removal, std::string_view path) {
  const Effect& effect = *removal.effect;
  if (!is_within(path, removal.reach) || effect.other != nullptr) return false;
  if (effect.search != nullptr && effect.search->filtered) return false;
  if (effect.path.fixed()) return effect.recursive || path == removal.reach;
  for (; is_below(path, removal.reach); path = parent_of(path)) {
    if (effect.path.may_name(path)) return true;
  }
  return false;
}

Survey::Terms terms_for(const Look& look, const Project& project, std::span<const Removal> removals) {
  // A script's author knows what it builds.
  Survey::Terms terms{.project = project.top(), .forgives_ignored = look.invocation.script != nullptr};
  if (const ScriptFile* script = look.invocation.script) {
    for (const std::string_view product : script->products)
      terms.products.insert(normal_path(look.workspace.real_path(parent_of(product)), base_name(product)));
  }
  for (const Removal& removal : removals) {
    if (!removal.sweeps && removal.targets) terms.named.insert(removal.targets->begin(), removal.targets->end());
  }
  return terms;
}

/// What goes with the removal because the line moves it there first, and not out again.
Assessment look_at_moves_into(const Look& look, Project& project, const Removal& removal) {
  Assessment moved;
  const Backups backups(look);
  for (const Earlier::Touch& move : look.earlier.touches()) {
    if (move.effect->access != Access::move) continue;
    if (!takes(removal, move.destination)) {
      if (removal.sweeps && overlap(move.destination, removal.reach)) moved.raise(Doubt::unclear);
    } else if (!backups.left_of({move.destination, '?', '?'}, move.effect->invocation).is_safe()) {
      const Look then(look.inspector, move.effect->invocation);
      Removal source = removal_of(then, project, *move.effect);
      source.sweeps = source.sweeps || removal.sweeps;
      Survey survey(then, terms_for(look, project, {&source, 1}));
      survey.add(source.targets.value_or(Paths{}));
      moved.add(source.targets ? survey.assessment() : in_doubt());
    }
  }
  return moved;
}

/// Why there may by then be more to lose than there is now.
Doubt doubt_about(const Look& look, const Removal& removal) {
  const Earlier& earlier = look.earlier;
  if (earlier.may_redirect(removal.reach)) return Doubt::unclear;
  // Whatever fills a folder that the line makes is the line's own work.
  const bool is_made = earlier.makes(removal.reach) && look.workspace.own_entry_at(removal.reach) == Entry::missing;
  if (is_made || !removal.sweeps) return Doubt::none;
  return std::max(earlier.doubt_about(removal.reach),
                  earlier.unlisted().moves_head ? Doubt::earlier_program : Doubt::none);
}

void keep_listed(Assessment& assessment, const Listing& listing) {
  std::erase_if(assessment.losses, [&](const Loss& loss) {
    return (loss.kind == Loss::Kind::changes && !listing.has_tracked) ||
           (loss.kind == Loss::Kind::untracked && !listing.has_untracked) ||
           (loss.kind == Loss::Kind::ignored && !listing.has_ignored);
  });
  if (!listing.has_tracked) assessment.held_by_git.clear();
  assessment.overstated = listing.narrowed && !listing.sweeps;
  if (listing.lister->has(Trait::selects_lines)) assessment.overstated = true;
}

Assessment assessment_of(const Look& look, Project& project, const Removal& removal, const Survey& survey) {
  if (!removal.targets) {
    const bool is_too_much =
        removal.effect->path.rooted && !removal.effect->path.has_unknown && look.inspector.is_exhausted();
    return in_doubt(is_too_much ? Doubt::look_failed : Doubt::unclear);
  }
  Assessment assessment = survey.assessment_of(*removal.targets);
  if (removal.listing) keep_listed(assessment, *removal.listing);
  if (!removal.listing) assessment.overstated = overstates_targets(look, *removal.effect);
  assessment.sweeps = removal.sweeps;
  // To name a folder that is all one's own is to name what it holds.
  if (removal.effect->path.fixed() && removal.effect->search == nullptr && !removal.listing &&
      std::ranges::all_of(assessment.losses, [](const Loss& loss) { return loss.status.own; })) {
    for (Loss& loss : assessment.losses) loss.named = true;
  }
  // Another repository is not this command's to thin out.
  const auto is_foreign = [&](const std::string& path) { return !project.holds(path) && survey.has_committed(path); };
  const bool takes_foreign = removal.effect->recursive && std::ranges::any_of(*removal.targets, is_foreign);
  if (takes_foreign || !look.inspector.may_spend(look.earlier.touches().size())) {
    assessment.raise(Doubt::unclear);
    return assessment;
  }
  assessment.add(look_at_moves_into(look, project, removal));
  if (!project.is_disposable(removal.reach)) assessment.raise(doubt_about(look, removal));
  return assessment;
}

}  // namespace

bool mirror_excludes(const Arguments& args, std::string_view below) {
  for (const Option& option : args.options) {
    if (option.name != "--exclude" || option.value == nullptr) continue;
    const std::string pattern = normal_path("/", option.value->text);
    for (std::string_view part = below; part != "/"; part = parent_of(part)) {
      if (glob_matches(option.value->text.starts_with('/') ? pattern : "*" + pattern, part)) return true;
    }
  }
  return false;
}

Assessments look_at_removals(const Look& look, Project& project, std::span<const Effect* const> effects) {
  std::vector<Removal> removals;
  std::vector<Removal> mirrors;
  Paths targets;
  for (const Effect* effect : effects) {
    const Removal& removal = removals.emplace_back(removal_of(look, project, *effect));
    if (removal.targets) targets.insert(targets.end(), removal.targets->begin(), removal.targets->end());
    if (effect->other != nullptr) mirrors.push_back(removal);
  }
  Survey::Terms terms = terms_for(look, project, removals);
  terms.spares = [&](const std::string& path) {
    return std::ranges::any_of(mirrors, [&](const Removal& mirror) { return mirror_spares(look, mirror, path); });
  };
  Survey survey(look, std::move(terms));
  survey.add(targets);

  Assessments found;
  for (const Removal& removal : removals)
    found.whole.add(found.each.emplace_back(assessment_of(look, project, removal, survey)));
  found.whole.rescue = archive_command(look.inspector, found.whole.losses);
  return found;
}

}  // namespace argvet::evidence
