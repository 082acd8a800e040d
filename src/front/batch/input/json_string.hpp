#pragma once

#include <string>
#include <string_view>

namespace argvet {

/// Appends what `dump_ascii(text)` gives, in a fraction of the time: a JSON string of printable ASCII. Bytes that are
/// not UTF-8 become U+FFFD.
void append_json_string(std::string& out, std::string_view text);

}  // namespace argvet
