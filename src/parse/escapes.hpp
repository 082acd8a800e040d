#pragma once

#include <cstdint>
#include <string>
#include <string_view>

namespace argvet {

/// What bash makes of the inside of `$'…'`. A NUL that an escape produces ends the value.
std::string decode_ansi_c(std::string_view text);

/// The same escapes in the format of `printf`: a NUL stays.
std::string decode_printed(std::string_view text);

/// The escapes of `echo -e`. Sets `stops` at `\c`, after which nothing more is printed.
std::string decode_echoed(std::string_view text, bool& stops);

void append_utf8(std::string& out, std::uint32_t code);

/// As much as decodes: `base64` prints that before it fails.
std::string decode_base64(std::string_view text, bool ignores_garbage);

}  // namespace argvet
