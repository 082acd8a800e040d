#pragma once

#include <cstdint>
#include <string_view>

#include "parse/syntax.hpp"

namespace argvet::syntax {

struct Token {
  enum class Kind : std::uint8_t {
    /// An operator or a reserved word. A newline is one only where it may end a command.
    mark,
    /// `!`, `time` with its options, or `coproc` with its name.
    prefix,
    /// The operator of a redirection, with its descriptor.
    redirect,
    /// `(( … ))`, or a subshell straight after another `(`: it is read whole, and `node` holds it.
    whole,
    assignment,
    // The rest are words, by where they stand.
    command_name,
    argument,
    /// An argument of `export` or its kin.
    declared,
    redirect_target,
    function_name,
    loop_variable,
    /// Of a `case`, or to the right of an operator in `[[ … ]]`.
    pattern,
    test_operand,
    test_operator,
  };

  Kind kind = Kind::mark;
  /// The repair has masked it; or has left a blank in its place.
  bool masked = false;
  bool hidden = false;
  /// Offsets in the reader's text.
  std::size_t start = 0;
  std::size_t end = 0;
  /// How a mark, a prefix or a redirection's operator is spelt without line continuations.
  std::string_view spelling;
  const Word* word = nullptr;
  Redirect* redirect = nullptr;
  /// For a hidden token, the loop, function or named coprocess that it heads.
  const Node* node = nullptr;

  bool is(std::string_view mark) const { return kind <= Kind::prefix && spelling == mark; }
  bool is_word() const { return kind >= Kind::assignment; }
  bool ends_statement() const { return is(";") || is("\n"); }
  bool ends_case_item() const { return is(";;") || is(";&") || is(";;&"); }
  bool opens_compound() const {
    return kind == Kind::mark && (is("(") || is("{") || is("if") || is("while") || is("until") || is("for") ||
                                  is("select") || is("case") || is("[["));
  }
  bool closes_compound() const {
    return kind == Kind::mark && (is(")") || is("}") || is("fi") || is("done") || is("esac") || is("]]"));
  }
};

}  // namespace argvet::syntax
