#pragma once

#include <cstddef>
#include <cstdint>
#include <set>
#include <string>
#include <string_view>
#include <tuple>

#include "flow/flow.hpp"

namespace argvet {

/// The arguments of each run of the made-up program `aa`, as "<x><y> <z>". Throws Unreadable.
inline std::string runs_of_aa(std::string_view command, Workspace* workspace = nullptr) {
  const Environment environment{.cwd = "/home/dev/project", .home = "/home/dev"};
  Arena arena;
  Budget budget;
  Trace trace;
  trace_command({.command = command, .environment = environment}, workspace, arena, budget, trace);

  std::set<std::tuple<std::size_t, std::uint64_t, std::string>> listed;
  std::string runs;
  for (const Invocation* invocation : trace.invocations) {
    if (invocation->argv.empty() || invocation->argv.front().text != "aa" || invocation->dormant) continue;
    std::string run;
    for (const Word& word : invocation->argv.subspan(1)) run += concat({"<", word.text, ">"});
    if (!listed.emplace(invocation->span.start, invocation->occurrence, run).second) continue;
    runs += concat({runs.empty() ? "" : " ", run});
  }
  return runs;
}

}  // namespace argvet
