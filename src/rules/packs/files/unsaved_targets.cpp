#include "evidence/files/project.hpp"
#include "evidence/files/targets.hpp"
#include "paths/classes.hpp"
#include "paths/paths.hpp"
#include "rules/checks.hpp"
#include "rules/places.hpp"

// Some effects pass only because a save stands behind them: a move to a name that the line does not fix, which may
// replace another file, and the removal of what looks like build output.
namespace argvet {
namespace {

bool is_among_output(std::string_view path) {
  for (const std::string_view folder : Split(parent_of(path), '/')) {
    if (is_output_name(folder)) return true;
  }
  return false;
}

}  // namespace

Matches check_unsaved_targets(const RuleContext& context) {
  SavedWork* saved = context.request.saved_work;
  Matches matches;
  if (saved == nullptr || context.workspace == nullptr) return matches;
  for (const Effect& effect : context.trace.effects) {
    const bool moves_blindly = effect.access == Access::move && effect.other != nullptr && effect.other->has_unknown &&
                               !context.trace.at(effect.invocation).args.has("-n|--no-clobber|-i|--interactive");
    const bool removes_folder =
        effect.access == Access::remove && effect.recursive && effect.path.fixed() && effect.search == nullptr;
    if ((!moves_blindly && !removes_folder) || effect.machine != Machine::local ||
        context.trace.at(effect.invocation).dormant)
      continue;
    evidence::Project project(context.inspector, project_tree(context));
    std::vector<std::string> unsaved;
    for (const std::string& path :
         evidence::entries_named(evidence::Look(context.inspector, effect.invocation), effect.path)
             .value_or(std::vector<std::string>())) {
      if (moves_blindly ? project.holds(path) || project.is_disposable(path) : !project.holds(path)) continue;
      for (std::string& found : saved->unsaved_work(path)) {
        if (moves_blindly || (found != path && is_among_output(relative_to(project.top(), found))))
          unsaved.push_back(std::move(found));
      }
    }
    if (unsaved.empty()) continue;
    const std::string names = evidence::listed(context.inspector, unsaved);
    matches.push_back({.rule = moves_blindly ? RuleId(rule::kOverwriteOutsideTree) : rule::kRemoveUnsavedWork,
                       .invocation = effect.invocation,
                       .detail = moves_blindly
                                     ? concat({"It moves ", names,
                                               " to a name that the line does not fix, so one file may replace "
                                               "another, and argvet could not save a copy."})
                                     : concat({"It would delete ", names, ", of which argvet could not save a copy."}),
                       .path = &effect.path,
                       .successor = moves_blindly ? "Use `mv -n`, which replaces nothing, or ask the user." : ""});
    break;
  }
  return matches;
}

}  // namespace argvet
