#include "base/uri.hpp"

#include <algorithm>
#include <charconv>

#include "base/text.hpp"

namespace argvet {

std::string path_of_uri(std::string_view uri) {
  if (!uri.starts_with("file:")) return std::string(uri);
  uri.remove_prefix(uri.starts_with("file://") ? std::min(uri.find('/', 7), uri.size()) : 5);
  std::string path;
  for (std::size_t at = 0; at < uri.size(); ++at) {
    unsigned char byte = 0;
    const char* here = uri.data() + at;
    const bool escaped =
        *here == '%' && at + 2 < uri.size() && std::from_chars(here + 1, here + 3, byte, 16).ptr == here + 3;
    path += escaped ? static_cast<char>(byte) : *here;
    if (escaped) at += 2;
  }
  return path;
}

std::string uri_of_path(std::string_view path) {
  constexpr std::string_view kHex = "0123456789ABCDEF";
  std::string uri = path.starts_with('/') ? "file://" : "";
  for (const char c : path) {
    const auto byte = static_cast<unsigned char>(c);
    uri += is_name_char(c) || contains("/-.~", c) ? std::string{c} : std::string{'%', kHex[byte >> 4], kHex[byte & 15]};
  }
  return uri;
}

}  // namespace argvet
