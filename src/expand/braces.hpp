#pragma once

#include <string>
#include <vector>

#include "base/budget.hpp"
#include "parse/syntax.hpp"

namespace argvet {

/// Whether the word has an unquoted `{`.
bool may_hold_braces(const syntax::Word& word);

/// The source text of each word that bash 5.2 makes of this one, in its order; none if no group is well formed.
/// The result is counted against the budget before anything is built.
std::vector<std::string> expand_braces(const syntax::Word& word, Budget& budget);

}  // namespace argvet
