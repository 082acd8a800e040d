#pragma once

#include <span>

#include "evidence/files/project.hpp"
#include "evidence/look.hpp"

namespace argvet::evidence {

/// What the look's writes would lose: by a redirection, a copy, a move or a link onto a file. A write whose text comes
/// from that same file is an edit, and loses nothing.
Assessments look_at_overwrites(const Look& look, Project& project, std::span<const Effect* const> writes);

/// If `write`, one of the trace's effects, is where `mv` puts each file that `find` hands it: their move. Else null.
const Effect* move_of_found_files(const Trace& trace, const Effect& write);

}  // namespace argvet::evidence
