#pragma once

#include <optional>
#include <string_view>

#include "programs/program.hpp"

namespace argvet {

/// Whether git itself has this subcommand, in which case it ignores an alias of that name.
bool is_gits_own(std::string_view subcommand);

/// What `-c alias.NAME=…` makes of the subcommand.
std::optional<Word> git_alias_in_options(const Call& call);

/// Launches what the subcommand stands for. git runs a shell alias in `top`, which may be null.
void launch_git_alias(Call& call, const Word& alias, const Word* top);

}  // namespace argvet
