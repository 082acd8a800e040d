#pragma once

#include <string>
#include <string_view>

namespace argvet {

/// `text` with `REDACTED` for whatever looks like a credential, by its shape or by the name that it stands under. It
/// reads text and not syntax, since a command that cannot be parsed is logged too. Quotes, `$VARIABLES` and everything
/// else stay, so that the command can be judged again.
std::string redacted(std::string_view text);

}  // namespace argvet
