#pragma once

#include <optional>
#include <string_view>

namespace argvet {

/// What the person typed, without the context that a host put in front. Nothing if the host wrote the whole prompt.
std::optional<std::string_view> typed_part(std::string_view prompt);

}  // namespace argvet
