#pragma once

#include <string_view>

namespace argvet {

/// Without the Perl, Python or archive that follows the shell's last command, as in an installer or a launcher.
std::string_view without_payload(std::string_view script);

}  // namespace argvet
