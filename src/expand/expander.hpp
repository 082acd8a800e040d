#pragma once

#include <optional>
#include <span>
#include <string_view>
#include <unordered_map>

#include "base/budget.hpp"
#include "expand/fields.hpp"
#include "expand/held_parts.hpp"
#include "expand/shell_options.hpp"
#include "parse/syntax.hpp"

namespace argvet {

/// A variable's value: a scalar has one element, and a variable that is known to be unset has none.
using Value = std::span<const Word>;

inline constexpr std::string_view kDefaultSeparators = " \t\n";

/// What expansion needs from the shell. The positional parameters are the array "@".
class Shell {
 public:
  enum class VariableKind { scalar, array, reference };

  virtual ~Shell() = default;

  /// Nothing if the line does not set it.
  virtual std::optional<Value> variable(std::string_view name) = 0;
  /// The elements that it has in any of the courses of events that were merged.
  virtual Value possible_elements(std::string_view name) = 0;
  virtual VariableKind kind_of(std::string_view name) = 0;
  virtual void assign(std::string_view name, const Word& value) = 0;
  /// Makes it an array of which nothing is known.
  virtual void forget_array(std::string_view name) = 0;
  /// Walks a command or process substitution, and gives what takes its place.
  virtual Word substitute(const syntax::Piece& piece) = 0;
  virtual ShellOptions options() = 0;
  /// Asked before a likely value is used for one that is not certain. If so, the words are expanded once more without.
  virtual bool may_guess() = 0;
  /// The expansion fails and the shell exits, as for `${empty:?}`.
  virtual void abort() = 0;
  /// The same may happen, through an error that is not followed, as in arithmetic.
  virtual void may_abort() = 0;
};

/// What all expansions of one request share.
struct ExpansionContext {
  Arena& arena;
  Budget& budget;
  HeldParts held{arena};
  /// So that braces in a loop are built, and counted, once.
  std::unordered_map<const syntax::Word*, std::span<const syntax::Word>> brace_results;
};

/// Expands words in bash's order: braces, tilde, parameters and substitutions, splitting, quote removal.
class Expander {
 public:
  /// With `takes_defaults`, `${name:-default}` gives the default where nothing is known of `name`.
  Expander(ExpansionContext& context, Shell& shell, bool takes_defaults = false)
      : context_(context), arena_(context.arena), shell_(shell), takes_defaults_(takes_defaults) {}

  /// Appends the arguments that `word` becomes.
  void add_arguments(const syntax::Word& word, List<Word>& out) { add_words(word, true, out); }
  /// The same within `name=(…)`, where a tilde after `=` is text.
  void add_array_words(const syntax::Word& word, List<Word>& out) { add_words(word, false, out); }
  /// As one word, in which wildcards are text.
  Word string(const syntax::Word& word) { return single(word, Fields::Mode::string, Tilde::at_start); }
  /// The same, with a tilde also after each `:`.
  Word assigned(const syntax::Word& word) { return single(word, Fields::Mode::string, Tilde::in_value); }
  /// The `name=value` argument of `export` and its kin.
  Word declared(const syntax::Word& word) { return single(word, Fields::Mode::string, Tilde::after_equals); }
  Word pattern(const syntax::Word& word) { return single(word, Fields::Mode::pattern, Tilde::at_start); }
  /// Walks an arithmetic expression, and forgets the variables that it assigns.
  Word arithmetic(const syntax::Word& expression);
  /// The same for an expression that is already expanded.
  void forget_assigned(const Word& expression, int indirections = 0);
  /// The value of IFS, if it is known.
  std::optional<std::string_view> separators();

  /// Whether `takes_defaults` would have made a difference.
  bool met_default() const { return met_default_; }

 private:
  enum class Tilde { at_start, in_value, after_equals };

  std::span<const syntax::Word> after_braces(const syntax::Word& word);
  void add_words(const syntax::Word& word, bool is_argument, List<Word>& out);
  Word single(const syntax::Word& word, Fields::Mode mode, Tilde tilde);
  void add_pieces(const syntax::Word& word, Fields& fields, Tilde tilde, bool splits_text);
  void add_with_tildes(const syntax::Word& word, const syntax::Piece& piece, Fields& fields, Tilde tilde, bool splits);
  void add_source_text(std::string_view text, Span span, bool quoted, bool splits, Fields& fields);
  std::optional<Word> home_of(std::string_view user, Span span);
  void add_value(const Word& value, const syntax::Piece& piece, Fields& fields);
  void add_split(std::string_view text, Span span, Fields& fields);
  bool in_zsh() { return shell_.options().has(ShellOption::zsh); }
  Word unknown(const syntax::Piece& piece, const Unknown& what);

  // In parameters.cpp.
  void add_parameter(const syntax::Piece& piece, Fields& fields);
  std::string_view selector(const syntax::Parameter& parameter);
  std::string_view referent(const syntax::Parameter& parameter);
  const syntax::Piece* with_array_named(const syntax::Piece& piece);
  std::optional<Value> look_up(const syntax::Parameter& parameter);
  std::optional<Value> indices_of(std::optional<Value> elements);
  Word unknown_parameter(const syntax::Piece& piece);
  void add_elements(Value elements, const syntax::Piece& piece, Fields& fields);
  void add_between_elements(std::string_view all, const syntax::Piece& piece, Fields& fields);
  std::optional<Value> modified(std::string_view modifiers, const syntax::Piece& piece, std::optional<Value> value);
  void add_conditional(const syntax::Piece& piece, std::optional<Value> value, Fields& fields);
  std::optional<Value> transformed(const syntax::Parameter& parameter, std::optional<Value> value);

  ExpansionContext& context_;
  Arena& arena_;
  Shell& shell_;
  bool takes_defaults_;
  bool met_default_ = false;
};

}  // namespace argvet
