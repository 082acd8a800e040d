#pragma once

#include <cstdint>
#include <span>
#include <string_view>

#include "base/arena.hpp"
#include "base/budget.hpp"

// One small tree for Python, JavaScript, Ruby and Perl: enough to tell which calls are made, and with what.
namespace argvet::code {

struct Node {
  enum class Kind : std::uint8_t {
    /// Its children run in order, and its value is not known.
    other,
    /// The same, but they may not run.
    branch,
    /// The characters in `range`.
    verbatim,
    /// The characters `text`, which are not written so: an escape.
    decoded,
    number,
    /// The text of its children, joined.
    string,
    list,
    /// Its children are `pair` and `spread`.
    record,
    /// The key `text` and its value, in a record or among arguments.
    pair,
    spread,
    /// The variable `text`.
    name,
    /// The module `text`, whatever variables there are.
    module,
    /// Every member of the module `text` becomes a name.
    import_all,
    /// The member `text` of its child.
    member,
    /// A container and a key.
    index,
    /// What is called, then the arguments.
    call,
    /// `text` is "+", "/", "%" or "or", between each two of its children.
    operation,
    /// A target and its value. A target is a name, or a list or record of targets.
    assign,
    /// The same, for a variable of the innermost function.
    declare,
    /// A list of parameters, which are targets or `declare`, and the body.
    function,
    /// `return`, with one child.
    result,
    /// A target, what it goes through, and the body.
    loop,
  };

  Kind kind = Kind::other;
  /// Whether it is or holds a `branch`.
  bool branches = false;
  std::string_view text;
  /// Offsets into the code.
  Span range;
  std::span<const Node* const> children;

  const Node& operator[](std::size_t index) const { return *children[index]; }
};

/// Code to parse. A limit that it passes is thrown as Unreadable at `where`.
struct Input {
  std::string_view text;
  Arena& arena;
  Budget& budget;
  Span where;
};

// Each returns null for code that its interpreter would refuse to start.
const Node* parse_python(const Input& input);
/// Passes over what the grammar does not know, such as TypeScript's types.
const Node* parse_javascript(const Input& input);
const Node* parse_ruby(const Input& input);
const Node* parse_perl(const Input& input);

}  // namespace argvet::code
