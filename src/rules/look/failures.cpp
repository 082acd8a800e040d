#include "rules/look/failures.hpp"

#include "rules/look/earlier.hpp"

namespace argvet::looks {
namespace {

Answer will_happen(Scene& scene, const AssumedFailure& failure) {
  if (scene.workspace == nullptr || failure.kind != AssumedFailure::Kind::cd_failed || !failure.target.fixed() ||
      failure.invocation < 0 || scene.trace.at(failure.invocation).machine != Machine::local || !scene.may_look(8)) {
    return Answer::maybe;
  }
  // The last dot makes sure that the folder may be entered.
  const Workspace::Entry entry = scene.workspace->entry_at(concat({failure.target.text, "/."}));
  const std::string folder = scene.workspace->real_path(failure.target.text);
  const Earlier earlier(scene, failure.invocation);
  if (entry == Workspace::Entry::directory) return earlier.may_remove(folder) ? Answer::maybe : Answer::no;
  const bool may_appear =
      earlier.conduct().changes_files || earlier.conduct().tidies || earlier.makes(folder) || earlier.may_write(folder);
  return may_appear ? Answer::maybe : Answer::yes;
}

}  // namespace

bool is_ruled_out(Scene& scene, const Invocation& invocation) {
  for (const AssumedFailure* failure = invocation.assumed_failure; failure != nullptr; failure = failure->earlier) {
    if (will_happen(scene, *failure) == Answer::no) return true;
  }
  return false;
}

bool is_foreseen(Scene& scene, const Invocation& invocation) {
  for (const AssumedFailure* failure = invocation.assumed_failure; failure != nullptr; failure = failure->earlier) {
    if (will_happen(scene, *failure) != Answer::yes) return false;
  }
  return true;
}

void drop_ruled_out(Scene& scene) {
  std::erase_if(scene.matches, [&](const Match& match) {
    return match.invocation >= 0 && is_ruled_out(scene, scene.trace.at(match.invocation));
  });
}

}  // namespace argvet::looks
