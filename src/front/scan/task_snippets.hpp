#pragma once

#include <string_view>
#include <vector>

#include "front/scan/snippet.hpp"

namespace argvet {

/// The shell code in a task runner's file, a workflow, a Dockerfile or a package.json. No other file is read, and a
/// value that this one does not fix becomes an unknown variable. Tasks start in `folder`.
/// Throws Unreadable with a span in `file`.
std::vector<Snippet> task_snippets_in(std::string_view file, FileKind kind, std::string_view folder);

}  // namespace argvet
