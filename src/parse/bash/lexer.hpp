#pragma once

#include <span>

#include "parse/bash/script.hpp"
#include "parse/bash/token.hpp"

namespace argvet::syntax {

/// Cuts one unit into tokens as bash's lexer does, and reads its here-documents. It refuses only a quote or an
/// expansion that is never closed: which token may follow which is for the grammar to say.
std::span<Token> lex(Reader& reader, Until until);

}  // namespace argvet::syntax
