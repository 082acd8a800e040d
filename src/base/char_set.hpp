#pragma once

#include <array>
#include <cstddef>
#include <string_view>

namespace argvet {

/// A set of bytes, as a table that is made at compile time. It is for the loops that see every character of a command.
class CharSet {
 public:
  consteval explicit CharSet(bool (*belongs)(char)) {
    for (std::size_t byte = 0; byte < members_.size(); ++byte) members_[byte] = belongs(static_cast<char>(byte));
  }

  constexpr bool has(char c) const { return members_[static_cast<unsigned char>(c)]; }

  /// Where the run of members that starts at `from` ends.
  constexpr std::size_t end_of_run(std::string_view text, std::size_t from = 0) const {
    while (from < text.size() && has(text[from])) ++from;
    return from;
  }
  constexpr bool has_all(std::string_view text) const { return end_of_run(text) == text.size(); }

 private:
  std::array<bool, 256> members_{};
};

}  // namespace argvet
