#pragma once

#include <string>
#include <string_view>

namespace argvet {

/// What bash makes of the inside of `$'…'`. A NUL that an escape produces ends the value.
std::string decode_ansi_c(std::string_view text);

/// The same escapes as `printf` and `echo -e` print them: a NUL stays.
std::string decode_printed(std::string_view text);

}  // namespace argvet
