#pragma once

#include <cstdint>

#include "evidence/inspector.hpp"

// What follows from the conditions under which an invocation runs.
namespace argvet::evidence {

enum class Certainty : std::uint8_t { none, ran, succeeded };

/// What is sure of the invocation `earlier` whenever `later` runs.
Certainty certainty_of(const Trace& trace, int earlier, int later);

/// Whether the invocation runs in a loop, and only in the rounds that pass some test.
bool is_picked_in_loop(const Inspector& inspector, int invocation);

/// Whether the line lets the effect happen while a file is at its path. `[ -f x ] || cp y x` does not.
Answer reaches_existing_file(Inspector& inspector, const Effect& effect);

}  // namespace argvet::evidence
