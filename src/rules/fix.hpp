#pragma once

#include <string>
#include <vector>

#include "base/span.hpp"

namespace argvet {

struct Edit {
  Span span;
  std::string text;
};

/// A mechanical rewrite to the safe form. Its edits are in order and do not overlap.
struct Fix {
  std::string description;
  std::vector<Edit> edits;
};

}  // namespace argvet
