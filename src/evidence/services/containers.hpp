#pragma once

#include <string>

#include "flow/trace.hpp"

namespace argvet::evidence {

/// The name of the container that the invocation makes. Null if it makes none, or gives it no name.
const Word* container_made_by(const Invocation& invocation);

/// Stands for the container `name` of the engine that `docker` talks to: "container:web", or "container:web@host" if
/// the line chooses another engine.
std::string container_tag(const Trace& trace, const Invocation& docker, const Word& name);

}  // namespace argvet::evidence
