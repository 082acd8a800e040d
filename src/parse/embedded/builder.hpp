#pragma once

#include <vector>

#include "parse/embedded/tree.hpp"

namespace argvet::code {

using Kind = Node::Kind;
using Nodes = std::vector<const Node*>;

/// What a backslash does in a string.
enum class Escapes : std::uint8_t {
  none,
  /// It goes only before a backslash or a closing quote.
  quotes,
  /// C's escapes; before any other character it stays.
  python,
  /// C's escapes; before any other character it goes.
  all,
};

/// Makes the nodes of one tree.
struct Builder : Input {
  const Node* make(Kind kind, Span range, const Nodes& children = {}, std::string_view label = {}) const;
  /// Adds the pieces of the string contents in `range` to `pieces`.
  void add_characters(Span range, Escapes escapes, Nodes& pieces) const;

  std::string_view text_at(Span range) const { return range.of(text); }
  /// The characters of a string without escapes or interpolation, or a name as it is written; else nothing.
  std::string_view key_of(const Node& node) const;
};

}  // namespace argvet::code
