#include "parse/bash/lexer.hpp"

#include <algorithm>
#include <utility>

#include "base/text.hpp"
#include "parse/bash/here_document.hpp"
#include "parse/bash/operators.hpp"
#include "parse/bash/words.hpp"
#include "parse/bash/zsh.hpp"

namespace argvet::syntax {
namespace {

/// What the last tokens make of the next one. As in bash, that decides whether a word is reserved or an assignment,
/// and whether a newline counts.
enum class Place : std::uint8_t {
  command,
  /// After `|`, where `time` is a program.
  stage,
  /// After a prefix or a compound command: as `command`, but a newline counts.
  after_reserved,
  /// After assignments and redirections.
  before_name,
  arguments,
  declarations,
  function_name,
  loop_variable,
  repeat_count,
  after_loop_variable,
  case_subject,
  after_case_subject,
  first_pattern,
  patterns,
  test_operand,
  test_after_unary,
  test_operator,
  test_pattern,
};

/// In recovery, past this many unclosed quotes every line is read on its own.
constexpr int kMostRereads = 32;

/// Whether a line that was read from `place` goes on with the `[[`, `case` or `for` that an earlier one left open.
bool continues_header(Place place, std::span<const Token> line) {
  if (line.empty() || place <= Place::stage) return true;
  const auto has = [&](const auto& test) { return std::ranges::any_of(line, test); };
  if (place == Place::first_pattern)
    return line.front().is("esac") || has([](const Token& token) { return token.is(") "); });
  if (place < Place::test_operand) return !line.front().is_word();
  const auto are_operands = [](const Token& a, const Token& b) {
    return a.kind == b.kind && a.kind == Token::Kind::test_operand;
  };
  return std::ranges::adjacent_find(line, are_operands) == line.end() &&
         has([](const Token& token) { return token.is("]]") || token.kind == Token::Kind::test_operator; });
}

class Lexer {
 public:
  Lexer(Reader& reader, Until until)
      : in_(reader), in_substitution_(until == Until::closing_parenthesis), tokens_(reader.arena) {
    tokens_.reserve(16);
  }

  std::span<Token> run() {
    if (in_.options.recovers) {
      while (!in_.done()) read_line_or_recover();
    } else {
      while (!at_end()) read_token();
    }
    return tokens_.take();
  }

 private:
  using Kind = Token::Kind;

  bool at_end() {
    in_.skip_blanks();
    start_ = in_.at;
    return in_.done() ||
           (in_substitution_ && in_.peek() == ')' && state_.parentheses == 0 && !in_patterns() && !in_test());
  }
  bool at(Place place) const { return state_.place == place; }
  bool at_command() const { return state_.place <= Place::after_reserved; }
  bool in_patterns() const { return at(Place::first_pattern) || at(Place::patterns); }
  bool in_test() const { return state_.place >= Place::test_operand; }

  /// Reads up to the next newline between tokens, so that a half-written line spoils no other.
  void read_line_or_recover() {
    State before = state_;
    const std::size_t start = in_.at;
    std::size_t count = tokens_.size();
    const auto read_line = [&] {
      while (!at_end() && in_.peek() != '\n') read_token();
    };
    const auto rewind = [&] {
      state_ = before;
      tokens_.truncate(count);
      in_.pending.clear();
      in_.at = start;
    };
    bool broken = rereads_ >= kMostRereads || in_.attempt(read_line);
    if (!broken && !continues_header(before.place, tokens_.items().subspan(count))) {
      before.place = Place::command;
      rewind();
      tokens_.add({.start = start - 1, .end = start, .spelling = "\n"});
      ++count;
      broken = in_.attempt(read_line).has_value();
    }
    // An open quote pairs with the next one, so its error shows far below. The first line is read again on its own.
    if (broken) {
      ++rereads_;
      rewind();
      const std::string_view whole = std::exchange(in_.text, in_.text.substr(0, in_.text.find('\n', start)));
      while (const std::optional<Span> error = in_.attempt(read_line)) skip_broken_word(*error);
      in_.text = whole;
    }
    if (!at_end()) read_token();
  }

  /// Goes on after the character that was never closed.
  void skip_broken_word(Span error) {
    in_.budget.spend_on_text(in_.text.size() - start_, in_.span(start_, start_));
    in_.at = std::clamp(error.end, start_ + 1, in_.text.size());
    in_.note("ERROR", start_, in_.at);
    if (is_metacharacter(in_.text[in_.at - 1]) && !at(Place::command)) add_mark(";", Place::command);
  }

  Token& add(Kind kind, Place next) {
    state_.place = next;
    return tokens_.add({.kind = kind, .start = start_, .end = in_.at});
  }
  void add_mark(std::string_view spelling, Place next, Kind kind = Kind::mark) { add(kind, next).spelling = spelling; }
  void add_word(Kind kind, const Word& word, Place next) {
    Token& token = add(kind, next);
    token.word = in_.arena.keep(word);
    token.end = start_ + word.source.size();
  }
  void add_whole(const Node& node, Place next) { add(Kind::whole, next).node = in_.arena.keep(node); }

  void read_token() {
    if (in_.peek() == '\n') return read_newline();
    if (in_test()) return read_in_test();
    if (in_.is_zsh()) refuse_zsh_token(in_, at_command());
    if (!tokens_.empty() && tokens_.back().kind == Kind::redirect && read_target()) return;
    if (read_reserved() || read_redirect()) return;
    if (at_word(in_) || (in_.is_zsh() && at(Place::arguments) && at_zsh_pattern_group(in_))) return read_any_word();
    if (in_.peek() == '(' && !in_patterns()) return read_parenthesis();
    read_operator();
  }

  void read_newline() {
    ++in_.at;
    const bool is_blank = at(Place::command) || at(Place::stage) || at(Place::after_loop_variable) ||
                          at(Place::after_case_subject) || at(Place::first_pattern) || in_test();
    if (!is_blank) add_mark("\n", Place::command);
    read_pending_bodies(in_, in_substitution_);
  }

  void read_any_word() {
    switch (state_.place) {
      case Place::arguments: return add_word(Kind::argument, read_word(in_), Place::arguments);
      case Place::declarations:
        return add_word(Kind::declared, read_assignment_or_word(in_, false), Place::declarations);
      case Place::function_name: return add_word(Kind::function_name, read_word(in_), Place::command);
      case Place::loop_variable: return add_word(Kind::loop_variable, read_word(in_), Place::after_loop_variable);
      case Place::repeat_count: return add_word(Kind::loop_variable, read_word(in_), Place::after_reserved);
      case Place::case_subject: return add_word(Kind::argument, read_word(in_), Place::after_case_subject);
      case Place::first_pattern:
      case Place::patterns: return add_word(Kind::pattern, read_word(in_), Place::patterns);
      default: break;
    }
    const Word word = read_assignment_or_word(in_, true);
    if (word.assignment != nullptr) return add_word(Kind::assignment, word, Place::before_name);
    static constexpr std::string_view kDeclarers[] = {"export",   "local", "declare", "typeset",
                                                      "readonly", "alias", "eval",    "let"};
    const bool declares = is_among(bare_text(word, in_.arena), kDeclarers);
    add_word(Kind::command_name, word, declares ? Place::declarations : Place::arguments);
  }

  bool read_redirect() {
    const RedirectOperator found = take_redirect_operator(in_);
    if (found.redirect == nullptr) return false;
    Token& token = add(Kind::redirect, at_command() ? Place::before_name : state_.place);
    token.spelling = found.spelling;
    token.redirect = found.redirect;
    return true;
  }

  bool read_target() {
    const Token& opener = tokens_.back();
    Redirect& redirect = *opener.redirect;
    const bool closes = opener.spelling.ends_with('&') && in_.take("-");
    if (!closes && !at_word(in_)) return false;
    const Word word = closes ? word_from(in_, start_) : read_word(in_);
    redirect.target = word;
    redirect.span = in_.span_from(opener.start);
    if (redirect.kind == Redirect::Kind::here_document) expect_body(in_, redirect, opener.spelling == "<<-");
    add_word(Kind::redirect_target, word, state_.place);
    return true;
  }

  void read_operator() {
    const std::string_view spelling = take_control_operator(in_);
    Place next = Place::command;
    if (in_patterns()) {
      if (spelling == "(" || spelling == "|") next = Place::patterns;
      // It closes no subshell, so it gets a spelling of its own.
      if (spelling == ")" || spelling == "(") return add_mark(spelling == ")" ? ") " : "( ", next);
    } else if (spelling == ")") {
      state_.parentheses -= state_.parentheses > 0 ? 1 : 0;
      next = !tokens_.empty() && tokens_.back().is("(") ? Place::command : Place::after_reserved;
    } else if (spelling == "|" || spelling == "|&") {
      next = Place::stage;
    } else if (spelling.size() > 1 && spelling.front() == ';') {
      next = Place::first_pattern;
    }
    add_mark(spelling, next);
  }

  void read_parenthesis() {
    const bool heads_loop = at(Place::loop_variable);
    if (const auto expression = (at_command() || heads_loop) && in_.take("((") ? read_arithmetic(in_) : std::nullopt) {
      return add_whole({.kind = heads_loop ? Node::Kind::for_arithmetic : Node::Kind::arithmetic,
                        .span = in_.span_from(start_),
                        .words = {in_.arena.keep(*expression), 1}},
                       Place::after_reserved);
    }
    in_.at = start_ + 1;
    if (!tokens_.empty() && tokens_.back().is("(") && tokens_.back().end == start_) {
      const Node* body = &read_script(in_, Until::closing_parenthesis);
      if (body->children.empty() && in_.peek() == ')') in_.fail_unexpected(in_.at);
      if (!in_.take(")")) in_.fail_unclosed("(", start_);
      return add_whole({.kind = Node::Kind::subshell, .children = {in_.arena.keep(body), 1}}, Place::after_reserved);
    }
    ++state_.parentheses;
    add_mark("(", Place::command);
  }

  bool read_reserved() {
    if (at(Place::after_loop_variable))
      return read_one_of("in", Place::arguments) || read_one_of("do|{", Place::command);
    if (at(Place::after_case_subject)) return read_one_of("in", Place::first_pattern);
    if (at(Place::first_pattern)) return read_one_of("esac", Place::after_reserved);
    if (!at_command() || !may_be_reserved(in_)) return false;
    return read_one_of("if|then|elif|else|while|until|do|{|in", Place::command) ||
           read_one_of("fi|done|esac|}|]]", Place::after_reserved) || read_one_of("for|select", Place::loop_variable) ||
           read_one_of("case", Place::case_subject) || read_one_of("[[", Place::test_operand) ||
           read_one_of("function", Place::function_name) ||
           (in_.is_zsh() && read_one_of("repeat", Place::repeat_count)) || read_prefix();
  }

  bool read_one_of(std::string_view words, Place next) {
    for (const std::string_view word : Split(words, '|')) {
      if (!take_reserved(in_, word)) continue;
      add_mark(word, next);
      return true;
    }
    return false;
  }

  bool read_prefix() {
    const std::string_view prefix = take_prefix(in_, at(Place::stage));
    if (prefix.empty()) return false;
    const std::string_view name = prefix == "coproc" ? take_coprocess_name(in_) : std::string_view();
    add_mark(prefix, prefix == "coproc" ? Place::stage : Place::after_reserved, Kind::prefix);
    if (!name.empty()) tokens_.back().node = in_.arena.keep(Node{.kind = Node::Kind::sequence, .name = name});
    return true;
  }

  void read_in_test() {
    if (read_one_of("]]", Place::after_reserved)) return;
    const bool after_match = at(Place::test_pattern) && tokens_.back().word->source == "=~";
    if (after_match && (at_word(in_) || contains("(|", in_.peek()))) {
      return add_word(Kind::pattern, read_word(in_, Context::regex), Place::test_operator);
    }
    if (in_.is_zsh() && at(Place::test_pattern) && at_zsh_pattern_group(in_)) {
      return add_word(Kind::pattern, read_word(in_), Place::test_operator);
    }
    // After `==` it would open a pattern; here it negates a group.
    const bool negates_group = at(Place::test_operand) && in_.sees("!(") && in_.take("!");
    if (negates_group || in_.take("&&") || in_.take("||") || in_.take("("))
      return add_test_operator(Place::test_operand);
    if (in_.take(")")) return add_test_operator(Place::test_operator);
    if (!at_word(in_)) {
      return in_.take("<") || in_.take(">") ? add_test_operator(Place::test_pattern) : read_operator();
    }
    const Word word = read_word(in_);
    const std::string_view bare = bare_text(word, in_.arena);
    if (at(Place::test_pattern)) {
      add_word(Kind::pattern, word, Place::test_operator);
    } else if (at(Place::test_operator) && is_binary_test(bare)) {
      add_word(Kind::test_operator, word, Place::test_pattern);
    } else if (at(Place::test_operand) && (bare == "!" || is_unary_test(bare))) {
      add_word(Kind::test_operator, word, bare == "!" ? Place::test_operand : Place::test_after_unary);
    } else {
      add_word(Kind::test_operand, word, Place::test_operator);
    }
  }

  void add_test_operator(Place next) { add_word(Kind::test_operator, word_from(in_, start_), next); }

  struct State {
    Place place = Place::command;
    /// Those that are open, to find the one that ends a substitution.
    std::size_t parentheses = 0;
  };

  Reader& in_;
  bool in_substitution_;
  List<Token> tokens_;
  State state_;
  /// Where the token that is being read starts.
  std::size_t start_ = 0;
  int rereads_ = 0;
};

}  // namespace

std::span<Token> lex(Reader& reader, Until until) { return Lexer(reader, until).run(); }

}  // namespace argvet::syntax
