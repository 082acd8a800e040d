#pragma once

#include <string_view>
#include <vector>

#include "front/scan/snippet.hpp"

namespace argvet {

/// The fenced blocks in a shell language, also in lists and quotations. Of a session with `$` prompts, only the
/// commands. A placeholder such as `<branch>` becomes a plain word.
std::vector<Snippet> shell_blocks_in(std::string_view file);

}  // namespace argvet
