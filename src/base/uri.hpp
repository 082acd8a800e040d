#pragma once

#include <string>
#include <string_view>

namespace argvet {

/// The path in a `file:` URI. Anything else is returned as it is.
std::string path_of_uri(std::string_view uri);

/// A `file:` URI for an absolute path, and a relative reference for a relative one.
std::string uri_of_path(std::string_view path);

}  // namespace argvet
