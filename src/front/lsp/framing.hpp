#pragma once

#include <cstddef>
#include <optional>
#include <stdexcept>
#include <string>
#include <string_view>

namespace argvet {

/// The stream cannot be read on, since the start of the next message is not known.
struct FramingError : std::runtime_error {
  using std::runtime_error::runtime_error;
};

/// Cuts a byte stream into the bodies of messages that each follow a `Content-Length` header.
class Frames {
 public:
  static constexpr std::size_t kMostHeaderBytes = 8 << 10;
  static constexpr std::size_t kMostBodyBytes = 64 << 20;

  void feed(std::string_view bytes);
  /// None until a whole message has been fed. Valid until the next `feed`. Throws FramingError.
  std::optional<std::string_view> next();

 private:
  std::string buffer_;
  std::size_t start_ = 0;
};

std::string framed(std::string_view body);

}  // namespace argvet
