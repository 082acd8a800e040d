#pragma once

#include <algorithm>

#include "expand/word.hpp"

namespace argvet {

/// Whether each unknown part can neither lead elsewhere nor act as syntax: digits, or a fresh name from `mktemp`.
inline bool has_only_tame_unknowns(const Word& word) {
  return std::ranges::all_of(word.parts, [](const Part& part) {
    return part.unknown == nullptr || part.unknown->source == Unknown::Source::number ||
           part.unknown->source == Unknown::Source::temporary;
  });
}

}  // namespace argvet
