#pragma once

#include <string_view>
#include <vector>

#include "base/arena.hpp"
#include "base/budget.hpp"
#include "parse/options.hpp"
#include "parse/syntax.hpp"

namespace argvet {

/// Reads `text` as bash 5.2 does, and returns a `sequence`. The tree points into `text`, and its spans have passed
/// through `map`. Throws Unreadable.
const syntax::Node& parse(std::string_view text, Arena& arena, Budget& budget, const SourceMap& map = {},
                          const ParseOptions& options = {});

/// The concrete syntax tree of `text`, parents before their children, with an `ERROR` or `MISSING` node for a syntax
/// error. The tree of a substitution stands under its word. Past a limit, there is only an `ERROR` under the root.
std::vector<ConcreteNode> concrete_tree(std::string_view text, ShellKind shell, const Limits& limits);

/// Reads all of `text` as one word, such as a result of brace expansion. All its spans are `span`.
syntax::Word parse_word(std::string_view text, Span span, Arena& arena, Budget& budget);

}  // namespace argvet
