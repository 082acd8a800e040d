#include "evidence/line/earlier.hpp"

#include <algorithm>

#include "paths/paths.hpp"

namespace argvet::evidence {
namespace {

/// What it costs to find out where an effect lands, in the units of `Inspector::may_spend`.
constexpr std::size_t kTouchCost = 8;

/// `mkdir` and `touch` put nothing there that could be lost.
bool writes(const Effect& effect) {
  return effect.access == Access::write || effect.access == Access::edit ||
         (effect.access == Access::create && effect.other != nullptr);
}

std::string place_of(Workspace& workspace, const Path& path) {
  return path.rooted ? workspace.real_path(path.fixed() ? std::string(path.spelled) : path.fixed_prefix()) : "/";
}

/// Where a copy or move of `source` to `target` lands: inside it, if that is a folder.
std::string landing_of(Workspace& workspace, const Path& source, const Path& target) {
  const std::string place = place_of(workspace, target);
  const bool enters = source.fixed() && !source.trailing_slash && target.fixed() &&
                      base_name(source.text) != base_name(target.text) &&
                      workspace.entry_at(place) == Workspace::Entry::directory;
  return enters ? normal_path(place, base_name(source.text)) : place;
}

/// Whether a change to this file changes what git reports of others.
bool steers_git(std::string_view path) {
  return base_name(path) == ".gitignore" || (contains(path, "/.git/") && !path.ends_with(".lock"));
}

/// Whether the touch may take in `path` as a whole.
bool covers(const Earlier::Touch& touch, std::string_view path) {
  const Effect& effect = *touch.effect;
  if (!is_within(path, touch.place)) return false;
  if (!effect.path.has_pattern || effect.path.has_unknown || !effect.path.rooted) return true;
  const std::string spelled = effect.path.fixed_prefix();
  if (spelled != touch.place) return true;
  for (; is_below(path, spelled); path = parent_of(path)) {
    if (effect.path.may_name(path)) return true;
  }
  return false;
}

/// The folder that `git clone` or `git init` is told to make.
std::optional<Path> clone_made_by(Inspector& inspector, const Invocation& git) {
  const Arguments& args = git.args;
  if (!git.runs("git") || !args.operand_is(0, "clone|init") || args.operands.size() < 2 || !args.globals.empty() ||
      git.machine != Machine::local) {
    return std::nullopt;
  }
  return resolve(inspector.arena, args.operands.back(), git.directory, inspector.request.environment);
}

/// For each invocation, whether all that it launches is in the trace.
std::vector<bool> followed_in(const Trace& trace) {
  std::vector<bool> followed(trace.invocations.size());
  for (const Invocation* invocation : trace.invocations) {
    if (invocation->launcher >= 0) followed[static_cast<std::size_t>(invocation->launcher)] = true;
  }
  for (const UnreadScript& script : trace.unread_scripts) {
    if (script.invocation >= 0) followed[static_cast<std::size_t>(script.invocation)] = false;
  }
  return followed;
}

/// For each invocation, whether it may have run before the one at `index`.
std::vector<bool> preceding(const Trace& trace, int index) {
  const Invocation& last = trace.at(index);
  std::vector<bool> before(trace.invocations.size());
  for (std::size_t i = 0; i < before.size(); ++i) {
    const Invocation& other = *trace.invocations[i];
    const bool is_alternative = other.span == last.span && other.script == last.script &&
                                other.occurrence == last.occurrence && other.name == last.name &&
                                other.launcher == last.launcher && other.assumed_failure != last.assumed_failure;
    before[i] = (static_cast<int>(i) < index || last.out_of_order) && !is_alternative && !other.dormant;
  }
  // Its launchers have only begun.
  for (int step = index; step >= 0; step = trace.at(step).launcher) before[static_cast<std::size_t>(step)] = false;
  return before;
}

}  // namespace

Earlier::Earlier(Inspector& inspector, int invocation) : trace_(inspector.trace) {
  if (!inspector.may_spend(trace_.invocations.size() / 2 + trace_.effects.size() / 8)) {
    unlisted_ = kAnyChanges;
    return;
  }
  const std::vector<bool> before = preceding(trace_, invocation);
  const std::vector<bool> followed = followed_in(trace_);
  for (std::size_t i = 0; i < before.size(); ++i) {
    if (!before[i]) continue;
    invocations_.push_back(trace_.invocations[i]);
    indices_.push_back(static_cast<int>(i));
    unlisted_ |= unlisted_changes_of(*trace_.invocations[i], followed[i]);
    if (const std::optional<Path> clone = clone_made_by(inspector, *trace_.invocations[i]);
        clone && inspector.may_spend(kTouchCost)) {
      clones_.push_back(place_of(*inspector.workspace, *clone));
    }
  }
  for (const Effect& effect : trace_.effects) {
    if (effect.machine == Machine::local && before[static_cast<std::size_t>(effect.invocation)]) add(inspector, effect);
  }
}

void Earlier::add(Inspector& inspector, const Effect& effect) {
  const bool reads = effect.access == Access::read || effect.access == Access::print || effect.access == Access::upload;
  if (reads || effect.access == Access::move) sources_.push_back(&effect);
  if (reads || effect.access == Access::change) return;
  if (!inspector.may_spend(kTouchCost)) {
    unlisted_ |= kAnyChanges;
    return;
  }
  Workspace& workspace = *inspector.workspace;
  const bool may_enter = may_enter_folder(trace_, effect);
  Touch touch{&effect, place_of(workspace, effect.path)};
  if (effect.access == Access::move) {
    touch.destination = may_enter                 ? landing_of(workspace, effect.path, *effect.other)
                        : effect.other != nullptr ? place_of(workspace, *effect.other)
                                                  : "/";
  } else if (writes(effect) && may_enter) {
    touch.place = landing_of(workspace, *effect.other, effect.path);
  }
  if (steers_git(touch.place) || steers_git(touch.destination)) unlisted_ |= kAnyChanges;
  touches_.push_back(std::move(touch));
}

std::string_view Earlier::Touch::written_place() const {
  if (effect->access == Access::move) return destination;
  return writes(*effect) ? std::string_view(place) : "";
}

bool Earlier::may_write(std::string_view path) const {
  return std::ranges::any_of(touches_, [&](const Touch& touch) {
    return !touch.written_place().empty() && overlap(touch.written_place(), path);
  });
}

Doubt Earlier::doubt_about(std::string_view path) const {
  if (unlisted_.hides_work || may_write(path)) return Doubt::earlier_write;
  return unlisted_.changes_files ? Doubt::earlier_program : Doubt::none;
}

bool Earlier::makes(std::string_view path) const {
  return std::ranges::any_of(clones_, [&](const std::string& clone) { return is_within(clone, path); }) ||
         std::ranges::any_of(touches_, [&](const Touch& touch) {
           const Effect& effect = *touch.effect;
           return (effect.access == Access::create || writes(effect)) && is_within(touch.place, path);
         });
}

bool Earlier::may_redirect(std::string_view path) const {
  return std::ranges::any_of(touches_, [&](const Touch& touch) {
    return writes(*touch.effect) && trace_.at(touch.effect->invocation).has(Trait::links_files) &&
           is_within(path, touch.place);
  });
}

bool Earlier::may_remove(std::string_view path) const {
  return unlisted_.changes_files || unlisted_.removes_files || std::ranges::any_of(touches_, [&](const Touch& touch) {
           return (touch.effect->access == Access::remove || touch.effect->access == Access::move) &&
                  covers(touch, path);
         });
}

bool may_enter_folder(const Trace& trace, const Effect& effect) {
  const Invocation& cause = trace.at(effect.invocation);
  return effect.other != nullptr && !cause.has(Trait::links_files) && !cause.runs("rsync") &&
         !cause.args.has("-T|--no-target-directory");
}

bool overlap(std::string_view left, std::string_view right) { return is_within(left, right) || is_within(right, left); }

}  // namespace argvet::evidence
