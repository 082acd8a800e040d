#pragma once

#include <nlohmann/json.hpp>
#include <string>
#include <string_view>

#include "engine/report.hpp"

namespace argvet {

/// Keeps keys in the order they were written.
using Json = nlohmann::ordered_json;

/// On one line unless `indent` is given. Bytes that are not UTF-8 become U+FFFD.
std::string dump(const Json& value, int indent = -1);
/// The same in printable ASCII, so that no text in it can act on a terminal.
std::string dump_ascii(const Json& value, int indent = -1);

/// JSON text with U+FFFD for what nlohmann refuses: bytes that are not UTF-8, and escapes of half a surrogate pair.
std::string with_whole_characters(std::string_view json);

/// The report format, schema 1.
Json to_json(const Report& report);
Json to_json(const Finding& finding);

}  // namespace argvet
