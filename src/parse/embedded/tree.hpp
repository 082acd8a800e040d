#pragma once

#include <cstdint>
#include <optional>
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
    /// `text` is "+", "/", "%", "==", "in", "and" or "or", between each two of its children.
    operation,
    /// `not`, with one child.
    negation,
    /// A condition, what runs if it holds, and what runs otherwise.
    conditional,
    /// A `switch`: the value, then the arms. An arm is a `list` of the values that choose it, none for the default,
    /// and last its body.
    choice,
    /// A target and its value. A target is a name, or a list or record of targets.
    assign,
    /// The same, for a variable of the innermost function.
    declare,
    /// A list of parameters, which are targets or `declare`, and the body. For a method, `text` is the name that
    /// calls it.
    function,
    /// `return`, with one child.
    result,
    /// A target, what it goes through, and the body.
    loop,
  };

  Kind kind = Kind::other;
  /// Whether it is or holds something that may not run.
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

struct Parsed {
  /// The statements before the first one that the grammar rejects.
  const Node* root = nullptr;
  /// Where that one starts. It may be valid all the same: no grammar knows its whole language.
  std::optional<std::size_t> error;
};

Parsed parse_python(const Input& input);
/// Takes TypeScript too.
Parsed parse_javascript(const Input& input);
Parsed parse_ruby(const Input& input);
Parsed parse_perl(const Input& input);

}  // namespace argvet::code
