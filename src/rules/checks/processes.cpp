#include <algorithm>

#include "rules/checks/checks.hpp"

namespace argvet {
namespace {

bool only_probes(const Invocation& kill) {
  const Word* signal = kill.args.value("--s|--n|--signal");
  return kill.args.has("--0|--l|--L") || (signal != nullptr && signal->is("0"));
}

/// Whether it finds processes by their names or ports, as against the children of one that is known.
bool searches_processes(const Invocation& invocation) {
  if (invocation.runs("pgrep")) return !invocation.args.has("-P|--parent|-F|--pidfile");
  if (invocation.runs("ps")) return !invocation.args.has("-p|--pid|--ppid");
  return invocation.runs("pidof|lsof|fuser|ss|netstat|sockstat|top|nvidia-smi");
}

}  // namespace

bool refine_kill_search(Scene& scene, const Invocation& invocation, Match& match) {
  if (only_probes(invocation)) return false;
  for (const Word& word : invocation.argv) {
    for (const Invocation* producer : scene.trace.producers_of(word)) {
      if (!searches_processes(*producer)) continue;
      match.detail = concat({"It kills whatever ", producer->name, " finds."});
      return true;
    }
  }
  return false;
}

bool refine_kill_everything(Scene& /*scene*/, const Invocation& invocation, Match& /*match*/) {
  // The first word is the signal, so `kill -1 42` is no such case.
  return invocation.argv.size() > 2 && !only_probes(invocation) &&
         std::any_of(invocation.argv.begin() + 2, invocation.argv.end(),
                     [](const Word& word) { return word.is("-1"); });
}

}  // namespace argvet
