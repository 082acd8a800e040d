#pragma once

#include <regex.h>

#include <array>
#include <cstdint>
#include <memory>
#include <optional>

#include "base/budget.hpp"
#include "programs/lines/text.hpp"

namespace argvet::lines {

enum class Dialect : std::uint8_t { fixed, basic, extended, perl };

/// The C library's regular expressions, as far as they are sure to be quick.
class Regex {
 public:
  /// The whole match, then groups 1 to 9.
  using Groups = std::array<Span, 10>;

  /// Throws NotFollowed for a pattern that is invalid, refers back or repeats a group. In Perl's dialect, a match may
  /// be longer than the real one.
  Regex(std::string_view pattern, Dialect dialect, bool ignores_case, Budget& budget);

  std::optional<Groups> find(const Line& line, std::size_t from = 0) const;
  /// The matches that do not overlap.
  std::vector<Groups> find_all(const Line& line) const;
  /// Replaces matches `first` to `last`, counted from 1. In `replacement`, `&` and `\1` stand for what was matched.
  /// Returns whether there was one.
  bool substitute(Line& line, std::string_view replacement, std::size_t first, std::size_t last) const;

 private:
  std::shared_ptr<regex_t> compiled_;
  Budget* budget_;
};

}  // namespace argvet::lines
