#pragma once

#include <optional>

#include "parse/embedded/tree.hpp"
#include "parse/tree_sitter.hpp"

namespace argvet::code {

/// A copy of the same length in which TypeScript's annotations, `as` and `!` are blank, made from the leaves of a tree
/// that has errors. Nothing if a bracket or a quote lacks its partner: then text may pass for code.
std::optional<std::string_view> without_types(TSNode root, const Input& input);

}  // namespace argvet::code
