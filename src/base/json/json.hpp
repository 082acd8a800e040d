#pragma once

#include <nlohmann/json_fwd.hpp>
#include <string>
#include <string_view>

// A source file that builds or reads JSON also includes <nlohmann/json.hpp>, which is slow to compile.
namespace argvet {

/// Keeps keys in the order they were written.
using Json = nlohmann::ordered_json;
/// For JSON that someone else wrote. Unlike `Json`, it is parsed without recursion or quadratic time. Copying or
/// dumping a deep one still recurses.
using ForeignJson = nlohmann::json;

/// On one line unless `indent` is given. Bytes that are not UTF-8 become U+FFFD.
std::string dump(const Json& value, int indent = -1);
/// The same in printable ASCII, so that no text in it can act on a terminal.
std::string dump_ascii(const Json& value, int indent = -1);
/// `text` as a JSON string, with its quotes.
std::string json_string(std::string_view text);

/// JSON text with U+FFFD for what nlohmann refuses: bytes that are not UTF-8, and escapes of half a surrogate pair.
std::string with_whole_characters(std::string_view json);

}  // namespace argvet
