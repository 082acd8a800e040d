#pragma once

#include <functional>

#include "programs/program.hpp"

namespace argvet {

/// The value of a variable in the interpreter's environment, if the line fixes it. `PWD` is always fixed.
using VariableLookup = std::function<std::optional<Word>(std::string_view name)>;

/// Adds to `call` what code in another language launches and removes.
void describe_code(const Code& code, Call& call, const VariableLookup& variable);

/// Whether part of the word is a value that such code works out as it runs.
bool is_computed(const Word& word);

}  // namespace argvet
