#pragma once

#include <stdexcept>

namespace argvet {

/// Its message names the file, the place in it and the cause.
struct ConfigError : std::runtime_error {
  using std::runtime_error::runtime_error;
};

}  // namespace argvet
