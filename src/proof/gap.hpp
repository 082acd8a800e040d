#pragma once

#include <initializer_list>
#include <stdexcept>
#include <string_view>

#include "base/text.hpp"

namespace argvet::proof {

/// What keeps a line from being proved harmless, in a few words.
struct Gap : std::runtime_error {
  using std::runtime_error::runtime_error;
};

inline void require(bool holds, std::initializer_list<std::string_view> otherwise) {
  if (!holds) throw Gap(concat(otherwise));
}

}  // namespace argvet::proof
