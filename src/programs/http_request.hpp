#pragma once

#include <string_view>

#include "expand/word.hpp"

namespace argvet {

/// What an HTTP client sends, whichever client it is.
struct HttpRequest {
  /// In upper case. Empty if the line does not fix it.
  std::string_view method;
  /// Each gets the same request. The scheme may be left out.
  std::span<const Word> addresses;
  /// The body and the fields, a line each. A file stands as its unknown contents.
  Word body;
  /// It goes to a socket on this machine, whatever host the address names.
  bool uses_socket = false;
};

/// The host of an address, without a login or a port. Parts of it may be unknown.
Word host_of(Arena& arena, const Word& address);

/// Whether the host is this machine, or a name that only this machine's containers and test set-ups resolve.
Answer is_this_machine(const Word& host);

}  // namespace argvet
