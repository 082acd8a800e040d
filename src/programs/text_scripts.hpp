#pragma once

#include "programs/program.hpp"

// The little languages of awk and sed, read just far enough to find the commands that they run and the files that they
// write.
namespace argvet {

void describe_awk_program(const Word& program, Call& call);
void describe_sed_script(const Word& script, Call& call);

/// The script that a call of sed is given in its arguments, or on `input`, which may be null.
Word sed_script(Arena& arena, const Arguments& args, const Word* input);

}  // namespace argvet
