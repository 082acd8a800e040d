#include "parse/bash/repair.hpp"

#include <algorithm>

#include "base/text.hpp"
#include "parse/bash/safe_words.hpp"
#include "parse/bash/words.hpp"

namespace argvet::syntax {
namespace {

class Repair {
 public:
  Repair(const Reader& reader, std::size_t start, std::span<Token> tokens)
      : in_(reader), start_(start), tokens_(tokens), copy_(reader.arena.allocate<char>(size() + 1)) {
    std::fill_n(copy_, size(), ' ');
  }

  Repaired run() {
    for (at_ = 0; at_ < tokens_.size(); ++at_) {
      if (token().hidden) continue;
      if (!token().is_word() && token().kind != Kind::redirect) part_ = Part::start;
      copy_token();
    }
    // At the end of its input the grammar misreads three assignments, and guesses at length after a pipeline.
    copy_[size()] = ';';
    const bool is_open = !tokens_.empty() && (tokens_.back().is_word() || tokens_.back().closes_compound());
    return {{copy_, size() + (is_open ? 1 : 0)}, start_, tokens_};
  }

 private:
  using Kind = Token::Kind;

  /// How far the grammar has come in a simple command.
  enum class Part { start, assignments, declaration, arguments };

  std::size_t size() const { return in_.at - start_; }
  Token& token() const { return tokens_[at_]; }
  /// Past either end, a mark without a spelling.
  const Token& near(std::ptrdiff_t distance) const {
    static constexpr Token kNone;
    const std::size_t index = at_ + static_cast<std::size_t>(distance);
    return index < tokens_.size() ? tokens_[index] : kNone;
  }
  std::string_view source() const { return in_.text.substr(token().start, token().end - token().start); }
  /// The character `distance` bytes after the token, or a blank.
  char after(std::size_t distance = 0) const {
    return token().end + distance < in_.at ? in_.text[token().end + distance] : ' ';
  }

  void keep() { std::ranges::copy(source(), copy_ + (token().start - start_)); }
  /// Writes `head`, then `filler`, then `tail` over the token.
  void mask(std::string_view head, char filler, std::string_view tail = {}) {
    char* const place = copy_ + (token().start - start_);
    const std::size_t length = source().size();
    std::fill_n(place, length, filler);
    std::ranges::copy(head.substr(0, length), place);
    std::ranges::copy(tail, place + length - tail.size());
    token().masked = std::string_view(place, length) != source();
  }
  void keep_if(bool safe, char filler = 'x') {
    // The grammar takes the digits at the end of `$1>f` or `_1>f` for a descriptor.
    const bool looks_like_descriptor = (after() == '<' || after() == '>') && is_digit(source().back());
    safe && !looks_like_descriptor ? keep() : mask({}, filler);
  }
  /// Hides `count` tokens, which then stand for `header`: a loop or a function that has the next command as its body.
  void hide(std::size_t count, const Node* header = nullptr) {
    for (Token& hidden : tokens_.subspan(at_, count)) hidden.hidden = hidden.masked = true;
    token().node = header;
  }

  void copy_token() {
    switch (token().kind) {
      case Kind::mark: return copy_mark();
      case Kind::prefix: return copy_prefix();
      case Kind::redirect: return copy_redirect();
      case Kind::whole: return copy_whole();
      case Kind::assignment: return copy_assignment();
      case Kind::command_name: return copy_command_name();
      case Kind::argument:
      case Kind::declared: return copy_argument();
      case Kind::redirect_target: return copy_target();
      case Kind::function_name: return keep_if(is_safe_name(source()));
      case Kind::loop_variable: return keep_if(is_name(source()) && is_safe_name(source()));
      case Kind::pattern: return keep_if(is_safe_pattern(source()) && ends_cleanly(), '1');
      case Kind::test_operand:
        return keep_if(contains("\"'$", source().front()) ? is_safe_argument(source()) : is_name(source()));
      case Kind::test_operator: return copy_test_operator();
    }
  }

  /// Whether a blank follows the pattern, or follows the `)` or `|` after it.
  bool ends_cleanly() const { return contains(" \t\n|", after()) || (after() == ')' && contains(" \t\n", after(1))); }

  void copy_mark() {
    const std::string_view spelling = token().spelling;
    // The grammar runs on past a newline after a long pipeline. `;;` would not survive a `;` in front of it.
    if (spelling == "\n") return near(1).ends_case_item() ? hide(1) : mask(";", ' ');
    // The grammar allows `;&` and `;;&` only before another item.
    if (token().ends_case_item()) return mask(";;", ' ');
    if (spelling == "function" && near(1).kind == Kind::function_name && hide_function_header(1)) return;
    if ((spelling == "for" || spelling == "select" || spelling == "repeat") && hide_loop_header()) return;
    if (spelling == "repeat") return mask("for", ' ');
    // The grammar has no empty list of words.
    if (spelling == "in" && near(-1).kind == Kind::loop_variable && near(1).ends_statement()) return hide(1);
    mask(spelling, ' ');
  }

  /// The grammar knows `!` before some commands only, and neither `time` nor `coproc`.
  void copy_prefix() {
    const Token& next = near(1);
    const bool is_alone = at_ + 1 == tokens_.size() || next.ends_statement() || next.ends_case_item();
    if (is_alone && !token().is("coproc")) return mask({}, 'x');
    const bool negates_plainly =
        token().is("!") && next.start > token().end &&
        ((next.kind == Kind::command_name && !near(2).is("(")) || next.is("[[") || next.is("("));
    if (negates_plainly) return mask("!", ' ');
    hide(1, token().node);
  }

  void copy_redirect() {
    const std::string_view spelling = token().spelling;
    const std::size_t digits = std::min(source().find_first_of("<>&"), source().size());
    const bool is_plain = source().substr(digits) == spelling && (digits == 0 || is_digits(source().substr(0, digits)));
    const bool is_known = !spelling.starts_with("<<") && spelling != "<>";
    // At the start of a command, `&>` could join the `;` that stands for a newline.
    const bool may_join = spelling.front() == '&' && near(-1).is("\n");
    part_ = Part::arguments;
    // Nothing parts `>&-` from the next word, so the target's place is needed for a blank.
    if (spelling.ends_with('&') && near(1).kind == Kind::redirect_target &&
        (near(2).is_word() || near(2).kind == Kind::redirect) && near(1).word->source == "-" &&
        near(1).end == near(2).start) {
      tokens_[at_ + 1].hidden = true;
      return mask("<x", ' ');
    }
    if (is_plain && is_known && !may_join && !source().starts_with('0')) return keep();
    mask(digits > 0 ? "1<" : "<", ' ');
  }

  void copy_target() {
    // The grammar reads `>&-` as one operator.
    keep_if(is_safe_argument(source()) && !(source().starts_with('-') && near(-1).spelling.ends_with('&')));
  }

  /// Arithmetic is read as a word, so the grammar gets none.
  void copy_whole() {
    if (token().node->kind == Node::Kind::for_arithmetic) return source().size() < 6 ? keep() : mask("((;;", ' ', "))");
    if (near(-1).is("(") && near(-1).end == token().start) return mask("x", ' ');
    source().size() < 5 ? mask("(", 'x', ")") : mask("((", 'x', "))");
  }

  bool is_safe_assignment() const {
    const Assignment& assignment = *token().word->assignment;
    const std::string_view value = assignment.value.source;
    if (assignment.index != nullptr || !source().starts_with(assignment.name) || assignment.name.front() == '_')
      return false;
    const std::string_view written = source().substr(assignment.name.size() + (assignment.appends ? 2 : 1));
    if (!assignment.is_array) return written == value && (value.empty() || is_safe_argument(value));
    return value.empty() && written.find_first_of("\\#\n") == npos &&
           std::ranges::all_of(assignment.elements, [](const Word& word) { return is_safe_argument(word.source); });
  }

  /// The grammar cannot end a command after three assignments, or after an assignment and a redirection.
  bool misreads_assignments() const {
    std::ptrdiff_t distance = 1;
    while (near(distance).kind == Kind::assignment) ++distance;
    return near(distance).kind == Kind::redirect || (distance > 2 && near(distance).kind != Kind::command_name);
  }

  void copy_assignment() {
    if (part_ == Part::start && misreads_assignments()) part_ = Part::arguments;
    // After a redirection the grammar expects only words, and an empty value needs a blank or a `;` after it.
    if (part_ == Part::arguments || (source().ends_with('=') && !contains(" \t\n;&", after()))) {
      if (part_ != Part::declaration) part_ = Part::arguments;
      return mask({}, 'x');
    }
    if (part_ == Part::start) part_ = Part::assignments;
    is_safe_assignment() ? keep() : mask("x=", 'x');
  }

  void copy_command_name() {
    if (part_ == Part::start && near(1).is("(")) {
      if (!hide_function_header(0)) keep_if(is_safe_name(source()));
      return;
    }
    const bool declares = names_declaration(source());
    const bool declares_plainly = declares && part_ == Part::start && !near(-1).is("!");
    keep_if(declares ? declares_plainly : is_safe_command_name(source()));
    part_ = declares_plainly ? Part::declaration : Part::arguments;
  }

  void copy_argument() {
    if (part_ != Part::declaration) return keep_if(is_safe_argument(source()));
    if (token().word->assignment != nullptr) return copy_assignment();
    const bool starts_with_name = is_name_char(source().front());
    keep_if(starts_with_name ? is_name(source()) && is_safe_name(source()) : is_safe_command_name(source()));
  }

  void copy_test_operator() {
    // The grammar's regular expression ends only at a blank.
    if (is_one_of(source(), "=|=~") && near(2).start == near(1).end) return mask("<", ' ');
    if (!contains(source(), '\\')) return keep();
    // Without its line continuations.
    std::string spelling(source());
    std::erase_if(spelling, [](char c) { return c == '\\' || c == '\n'; });
    mask(spelling, ' ');
  }

  /// The grammar allows only some compound commands as a function's body. The name is `name_at` tokens ahead.
  bool hide_function_header(std::ptrdiff_t name_at) {
    const bool has_parentheses = near(name_at + 1).is("(") && near(name_at + 2).is(")");
    const std::ptrdiff_t count = name_at + (has_parentheses ? 3 : 1);
    const Token& body = near(count);
    if (!body.opens_compound() || body.is("{") || body.is("(") || body.is("[[") || body.is("if")) return false;
    if (name_at == 0 && !has_parentheses) return false;
    hide(count, in_.arena.keep(Node{.kind = Node::Kind::function, .name = bare_text(*near(name_at).word, in_.arena)}));
    return true;
  }

  /// The grammar has neither `for x in a; { …; }` nor zsh's `repeat 3 command`.
  bool hide_loop_header() {
    if (near(1).kind != Kind::loop_variable) return false;
    const bool repeats = token().is("repeat");
    const bool has_list = !repeats && near(2).is("in");
    std::ptrdiff_t count = has_list ? 3 : 2;
    while (has_list && near(count).kind == Kind::argument) ++count;
    const std::ptrdiff_t list_end = count;
    if (near(count).ends_statement()) ++count;
    if (repeats ? near(count).is("do") : !near(count).is("{")) return false;
    List<Word> words(in_.arena);
    for (std::ptrdiff_t index = 1; index < list_end; ++index) {
      if (near(index).word != nullptr) words.add(*near(index).word);
    }
    hide(count, in_.arena.keep(loop_header(tokens_.subspan(at_), words.take(), in_.arena)));
    return true;
  }

  const Reader& in_;
  std::size_t start_;
  std::span<Token> tokens_;
  char* copy_;
  std::size_t at_ = 0;
  Part part_ = Part::start;
};

}  // namespace

Node loop_header(std::span<const Token> tokens, std::span<const Word> words, Arena& arena) {
  if (tokens.front().is("repeat")) return {.kind = Node::Kind::for_arithmetic, .name = "repeat", .words = words};
  return {.kind = tokens.size() > 2 && tokens[2].is("in") ? Node::Kind::for_in : Node::Kind::for_arguments,
          .selects = tokens.front().is("select"),
          .name = bare_text(words.front(), arena),
          .words = words.subspan(1)};
}

Repaired repair(const Reader& reader, std::size_t start, std::span<Token> tokens) {
  return Repair(reader, start, tokens).run();
}

}  // namespace argvet::syntax
