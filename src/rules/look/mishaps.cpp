#include "rules/look/mishaps.hpp"

#include "rules/look/earlier.hpp"

namespace argvet::looks {
namespace {

Answer will_happen(Scene& scene, const Mishap& mishap) {
  if (scene.workspace == nullptr || mishap.kind != Mishap::Kind::cd_failed || !mishap.target.fixed() ||
      mishap.invocation < 0 || scene.trace.at(mishap.invocation).machine != Machine::local || !scene.may_look(8)) {
    return Answer::maybe;
  }
  // The last dot makes sure that the folder may be entered.
  const Workspace::Entry entry = scene.workspace->entry_at(concat({mishap.target.text, "/."}));
  const std::string folder = scene.workspace->real_path(mishap.target.text);
  const Earlier earlier(scene, mishap.invocation);
  if (entry == Workspace::Entry::directory) return earlier.may_remove(folder) ? Answer::maybe : Answer::no;
  const bool may_appear =
      earlier.conduct().changes_files || earlier.conduct().tidies || earlier.makes(folder) || earlier.may_write(folder);
  return may_appear ? Answer::maybe : Answer::yes;
}

}  // namespace

bool is_ruled_out(Scene& scene, const Invocation& invocation) {
  for (const Mishap* mishap = invocation.mishap; mishap != nullptr; mishap = mishap->earlier) {
    if (will_happen(scene, *mishap) == Answer::no) return true;
  }
  return false;
}

bool is_foreseen(Scene& scene, const Invocation& invocation) {
  for (const Mishap* mishap = invocation.mishap; mishap != nullptr; mishap = mishap->earlier) {
    if (will_happen(scene, *mishap) != Answer::yes) return false;
  }
  return true;
}

void drop_ruled_out(Scene& scene) {
  std::erase_if(scene.matches, [&](const Match& match) {
    return match.invocation >= 0 && is_ruled_out(scene, scene.trace.at(match.invocation));
  });
}

}  // namespace argvet::looks
