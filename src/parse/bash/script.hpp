#pragma once

#include "parse/bash/reader.hpp"

namespace argvet::syntax {

enum class Until { end_of_text, closing_parenthesis };

/// Reads one unit, a whole text or the inside of a substitution: repairs it, has tree-sitter parse the result, and
/// lowers that tree. A closing parenthesis is left unread, and a newline before it starts none of the here-documents
/// that were pending.
const Node& read_script(Reader& reader, Until until);

}  // namespace argvet::syntax
