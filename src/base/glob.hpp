#pragma once

#include <string>
#include <string_view>

namespace argvet {

/// Whether the shell pattern (`*`, `?`, `[…]`, and `\` to escape) matches all of `text`. No character is special in
/// `text`, as in a `case` statement.
bool glob_matches(std::string_view pattern, std::string_view text);

/// The same for file names: no wildcard matches a `/` or a leading dot.
bool glob_matches_path(std::string_view pattern, std::string_view path);

/// Whether `text` matches one of `patterns`, which are written "a*|b".
bool matches_one_of(std::string_view text, std::string_view patterns);

/// The pattern that matches only `text`.
std::string escape_glob(std::string_view text);

}  // namespace argvet
