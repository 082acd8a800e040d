#pragma once

#include <cstdint>
#include <span>
#include <string_view>

#include "base/span.hpp"

// The typed syntax tree. It lives in an arena, and every span is an offset into the text as it was first given.
namespace argvet::syntax {

struct Node;
struct Word;

/// `$name` or `${…}`.
struct Parameter {
  /// The operation of zsh's `$name:h` and `${name:h:t}`. The operand holds the letters.
  static constexpr std::string_view kModifiers = ":h";

  /// Empty for a form that bash rejects when it gets there.
  std::string_view name;
  /// '#' for the length, '!' for indirection, or 0.
  char prefix = 0;
  const Word* index = nullptr;
  /// ":-", "##", "//", ":" and so on; empty if there is none.
  std::string_view operation;
  const Word* operand = nullptr;
  /// The replacement after `/`, or the length after `:`.
  const Word* second = nullptr;
};

struct Piece {
  enum class Kind : std::uint8_t { text, parameter, command, process_input, process_output, arithmetic };

  Kind kind = Kind::text;
  bool quoted = false;
  /// For `text`, the characters after quote removal. For the rest, the source.
  std::string_view text;
  Span span;
  const Parameter* parameter = nullptr;
  const Node* script = nullptr;
  const Word* expression = nullptr;
};

struct Assignment;

struct Word {
  /// As written. An unquoted text piece is a view into it.
  std::string_view source;
  Span span;
  std::span<const Piece> pieces;
  /// Set before a command's name, in an array, and for the arguments of `export` and its kin.
  const Assignment* assignment = nullptr;
};

struct Assignment {
  /// Empty for `[index]=value` in an array.
  std::string_view name;
  const Word* index = nullptr;
  bool appends = false;
  bool is_array = false;
  Word value;
  std::span<const Word> elements;
};

struct Redirect {
  enum class Kind : std::uint8_t {
    read,
    write,
    append,
    read_write,
    copy_input,
    copy_output,
    here_string,
    here_document
  };
  static constexpr int kNamedDescriptor = -1;

  Kind kind = Kind::read;
  /// `&>` counts as 1.
  int descriptor = 0;
  /// For a here-document, its body.
  Word target;
  Span span;
  /// The `name` of `{name}>file`.
  std::string_view variable;
};

struct Node {
  enum class Kind : std::uint8_t {
    /// `assignments`, then `words`.
    simple,
    /// `[[ words ]]`, with its operators among the words.
    test,
    /// `(( words[0] ))`.
    arithmetic,
    /// `children`, one after another: a script, a body or `{ … }`. With a `name`, it is that coprocess.
    sequence,
    subshell,
    /// `children`, each but the first with a `link`.
    and_or,
    pipeline,
    /// `children` are condition, body, condition, body, … and perhaps a last body for `else`.
    if_,
    /// `children` are the condition and the body.
    while_,
    until,
    /// `for name in words` or `select`; the body is the only child.
    for_in,
    /// `for name`, over the positional parameters.
    for_arguments,
    /// `for (( words[0] ))`; or, with the `name` "repeat", zsh's `repeat words[0]`.
    for_arithmetic,
    /// `case words[0]`; `children` are its items.
    case_,
    /// `words` are the patterns; the body is the only child.
    case_item,
    /// Defines `name` as its only child.
    function,
  };
  enum class Link : std::uint8_t { none, on_success, on_failure };

  Kind kind = Kind::simple;
  Link link = Link::none;
  /// Only a pipeline is negated, even if it has one stage.
  bool negated = false;
  bool background = false;
  /// A case item that ends in `;&` or `;;&`.
  bool falls_through = false;
  /// A loop that is written `select`.
  bool selects = false;
  Span span;
  std::string_view name;
  std::span<const Word> assignments;
  std::span<const Word> words;
  std::span<const Redirect* const> redirects;
  std::span<const Node* const> children;
};

}  // namespace argvet::syntax
