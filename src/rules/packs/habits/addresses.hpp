#pragma once

#include <cstdint>
#include <string_view>
#include <vector>

namespace argvet {

/// A `host:port` in a text.
struct Address {
  enum class Form : std::uint8_t {
    /// It follows `scheme://`.
    url,
    /// The host is `localhost` or an IP address.
    machine,
    /// The host is a name in a well-known domain, which few files have as their extension.
    domain,
    /// Any other name: a host for a network client, but elsewhere a file, an image or a user.
    name,
  };

  Form form = Form::name;
  std::string_view host;
  /// Its digits, which lie within the text.
  std::string_view port;
  std::uint16_t number = 0;
};

std::vector<Address> addresses_in(std::string_view text);

/// The offset of `digits` as a whole number in `text`, at or after `start`: not within a word or a version.
std::size_t find_number(std::string_view text, std::string_view digits, std::size_t start = 0);

}  // namespace argvet
