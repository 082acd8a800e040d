#pragma once

#include "base/request.hpp"
#include "base/workspace.hpp"
#include "flow/trace.hpp"

namespace argvet {

/// Parses the request's command and walks it, adding to `trace` every invocation and effect that it may lead to.
/// `workspace` may be null. Throws Unreadable; `trace` then holds what came before.
void trace_command(const Request& request, Workspace* workspace, Arena& arena, Budget& budget, Trace& trace,
                   std::span<const NamedProgram> configured_programs = {});

/// Adds to `trace` what follows if its invocation `launcher` runs `argv`. Throws Unreadable.
void trace_launch(const Request& request, Workspace* workspace, Arena& arena, Budget& budget, Trace& trace,
                  std::span<const NamedProgram> configured_programs, int launcher, std::span<const Word> argv);

}  // namespace argvet
