#pragma once

#include <string>

#include "evidence/inspector.hpp"
#include "flow/trace.hpp"

namespace argvet::evidence {

/// The name of the container that the invocation makes. Null if it makes none, or gives it no name.
const Word* container_made_by(const Invocation& invocation);

/// Stands for the container `name` of the engine that `docker` talks to: "container:web", or "container:web@host" if
/// the line chooses another engine.
std::string container_tag(const Trace& trace, const Invocation& docker, const Word& name);

/// Whether the invocation is a `docker compose up` that starts a container of this name.
bool compose_makes(Inspector& inspector, const Invocation& invocation, std::string_view name);

}  // namespace argvet::evidence
