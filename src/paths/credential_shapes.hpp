#pragma once

#include <cstddef>
#include <string_view>
#include <vector>

#include "base/span.hpp"

// What marks a credential within one word, once the shell's quotes are gone.
namespace argvet {

/// Stands in a word for what the shell would expand.
inline constexpr char kExpansion = '\x01';

/// Of a variable, an option or a key: `DB_PASSWORD_PROD`, `--api-key`, `privateKey`, and not `TOKEN_FILE`.
bool is_credential_name(std::string_view name);

/// Whether a name and its value may follow this word, as in `config set NAME VALUE`.
bool is_setter(std::string_view word);
/// Whether it is an option that takes a credential, or after a setter the name of one.
bool names_next_word(std::string_view word, bool after_setter);
/// Where the value starts in `NAME=value` or `--name=value`, if the name is a credential's; else npos.
std::size_t start_of_named_value(std::string_view word);

/// In the languages that a word may hold: URLs, headers, JSON, XML, SQL, settings and code. In order.
std::vector<Span> credentials_in_text(std::string_view text);

}  // namespace argvet
