#pragma once

#include "flow/walk/walker.hpp"
#include "programs/code/inline_code.hpp"

// Code in other languages than the shell's, on the line or in a file.
namespace argvet::flow {

/// Adds to `call` what the code launches. Code in a file on disk is read from there.
void read_code(Walker& walker, const Code& code, Call& call, const State& state, const Context& context,
               const VariableLookup& variable);

/// Follows a launch that has a `source`, so that findings name that file and line.
Outcome follow_launch_in_file(Walker& walker, Launch launch, int launcher, const State* state, Context context);

}  // namespace argvet::flow
