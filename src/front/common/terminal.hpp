#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "rules/rule.hpp"

namespace argvet {

/// `text` with control characters (newlines, C1 and direction overrides too) written as escapes such as `\x1b`.
std::string printable(std::string_view text);

/// An argv on one printable line, with quotes where a word needs them.
std::string printable_argv(const std::vector<std::string>& argv);

/// Colours text, but only for a terminal, and not under NO_COLOR.
class Palette {
 public:
  explicit Palette(int descriptor);

  std::string verdict(Verdict verdict, std::string_view text) const;
  std::string bold(std::string_view text) const { return paint("1", text); }
  std::string dim(std::string_view text) const { return paint("2", text); }

 private:
  std::string paint(std::string_view code, std::string_view text) const;

  bool enabled_;
};

}  // namespace argvet
