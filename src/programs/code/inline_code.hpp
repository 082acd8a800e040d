#pragma once

#include <functional>

#include "programs/program.hpp"

namespace argvet {

/// The value of a variable in the interpreter's environment, if the line fixes it. `PWD` is always fixed.
using VariableLookup = std::function<std::optional<Word>(std::string_view name)>;

/// Adds to `call` what code in another language launches and removes.
void describe_code(const Code& code, Call& call, const VariableLookup& variable);

/// Whether argvet has a grammar for the language, other than the shell's.
bool has_grammar(Language language);
/// The language with a grammar that `interpreter` runs. It may be null.
std::optional<Language> language_of(const Program* interpreter);

/// Whether part of the word is a value that such code works out as it runs.
bool is_computed(const Word& word);

}  // namespace argvet
