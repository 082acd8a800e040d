#pragma once

#include <span>

#include "evidence/files/project.hpp"
#include "evidence/look.hpp"

namespace argvet::evidence {

/// What the look's removals would lose. They share their questions to git.
Assessments look_at_removals(const Look& look, Project& project, std::span<const Effect* const> removals);

/// Whether an `--exclude` of `rsync` keeps it away from `below`, a path that starts with a slash at the copied folder.
bool mirror_excludes(const Arguments& args, std::string_view below);

}  // namespace argvet::evidence
