#include "parse/embedded/tokens.hpp"

#include <algorithm>

#include "base/text.hpp"

namespace argvet::code {
namespace {

using Type = Token::Type;

constexpr std::string_view kBlanks = " \t\r\n";

char closer_of(char opener) {
  const std::size_t bracket = std::string_view("([{<").find(opener);
  return bracket == npos ? opener : ")]}>"[bracket];
}

class Lexer {
 public:
  Lexer(Dialect& dialect, Span range) : dialect_(dialect), text_(dialect.text.substr(0, range.end)), at_(range.start) {}

  std::vector<Token> run() {
    dialect_.budget.spend_on_text(text_.size() - at_, dialect_.where);
    for (std::size_t end = at_; skip_to_token(); end = at_) {
      dialect_.budget.spend(1, dialect_.where);
      start_ = at_;
      Token token{.after_blank = start_ > end, .node = read_literal(start_ > end)};
      token.type = token.node != nullptr ? Type::literal : read_name() ? Type::name : read_mark();
      token.range = {start_, at_};
      token.text = text_[start_] == '\n' ? ";" : dialect_.text_at(token.range);
      if (text_[start_] == '\n') pass_line_end(start_);
      tokens_.push_back(token);
    }
    tokens_.push_back({.range = {text_.size(), text_.size()}});
    return std::move(tokens_);
  }

 private:
  char peek(std::size_t ahead = 0) const { return at_ + ahead < text_.size() ? text_[at_ + ahead] : '\0'; }
  std::size_t find(std::string_view part, std::size_t from) const {
    return std::min(text_.find(part, from), text_.size());
  }
  std::size_t end_of_name(std::size_t at) const {
    while (at < text_.size() && is_name_char(text_[at])) ++at;
    return at;
  }
  const Node* make(Kind kind, const Nodes& children = {}, std::string_view label = {}) const {
    return dialect_.make(kind, {start_, at_}, children, label);
  }
  void pass_line_end(std::size_t newline) { at_ = std::max(newline + 1, after_here_documents_); }

  bool skip_to_token() {
    while (at_ < text_.size() && !dialect_.is_broken) {
      const bool starts_line = at_ == 0 || text_[at_ - 1] == '\n';
      if (starts_line && is_one_of(text_.substr(at_, end_of_name(at_) - at_), "__END__|__DATA__")) return false;
      if (starts_line && peek() == '=' && is_letter(peek(1))) {
        at_ = find("\n", find(dialect_.is_ruby ? "\n=end" : "\n=cut", at_) + 1);
      } else if (peek() == '#') {
        at_ = find("\n", at_);
      } else if (peek() == '\\' && peek(1) == '\n') {
        at_ += 2;
      } else if (peek() == '\n' && !dialect_.is_ruby) {
        pass_line_end(at_);
      } else if (peek() != '\n' && contains(kBlanks, peek())) {
        ++at_;
      } else {
        return true;
      }
    }
    return false;
  }

  /// Whether a `/`, `%` or `<<` here opens a literal, and is no operator.
  bool expects_operand(bool after_blank) const {
    if (tokens_.empty()) return true;
    const Token& last = tokens_.back();
    if (last.type == Type::mark) return !contains(")]}", last.text.front());
    if (last.type == Type::literal || !is_name_start(last.text.front())) return false;
    return is_one_of(last.text, "if|unless|and|or|not|when|while|split|grep|return") ||
           (after_blank && !contains(kBlanks, peek(1)) && peek(1) != '=');
  }

  /// Passes what the delimiter at `at_` opens, and returns the range inside.
  Span read_delimited(bool interpolates = false) {
    const char opener = peek();
    const char closer = closer_of(opener);
    const std::size_t start = at_ = std::min(at_ + 1, text_.size());
    for (int depth = 1, braces = 0; at_ < text_.size(); ++at_) {
      if (peek() == '\\') {
        ++at_;
      } else if (braces > 0) {
        braces += static_cast<int>(peek() == '{') - static_cast<int>(peek() == '}');
      } else if (interpolates && dialect_.is_ruby && peek() == '#' && peek(1) == '{') {
        braces = 1;
        ++at_;
      } else if (peek() == closer) {
        if (--depth == 0) return {start, at_++};
      } else if (peek() == opener) {
        ++depth;
      }
    }
    dialect_.is_broken = true;
    at_ = text_.size();
    return {start, at_};
  }

  /// Passes the interpolation at `at_` and returns its value, or returns null.
  const Node* read_interpolation() {
    const std::size_t start = at_;
    if (dialect_.is_ruby) {
      if (peek() != '#' || peek(1) != '{') return nullptr;
      ++at_;
      return parse_tokens(dialect_, read_delimited());
    }
    if (!contains("$@", peek()) || (!is_name_char(peek(1)) && !contains(peek() == '$' ? "{$" : "{", peek(1))))
      return nullptr;
    if (++at_; peek() == '{') {
      const Span inside = read_delimited();
      const std::string_view name = dialect_.text_at(inside);
      if (!is_name(name)) return dialect_.make(Kind::other, {start, at_}, {parse_tokens(dialect_, inside)});
      return dialect_.make(Kind::name, {start, at_}, {}, dialect_.arena.join({text_.substr(start, 1), name}));
    }
    at_ = end_of_name(at_ + 1);
    for (std::size_t arrow; contains("[{", peek(arrow = peek() == '-' && peek(1) == '>' ? 2 : 0));) {
      at_ += arrow;
      read_delimited();
    }
    return parse_tokens(dialect_, {start, at_});
  }

  const Node* string_in(Span range, bool interpolates) {
    Nodes pieces;
    Lexer inside(dialect_, range);
    std::size_t start = range.start;
    while (interpolates && inside.at_ < range.end) {
      const std::size_t end = inside.at_;
      if (const Node* value = inside.read_interpolation()) {
        dialect_.add_characters({start, end}, Escapes::all, pieces);
        pieces.push_back(value);
        start = inside.at_;
      } else {
        inside.at_ += inside.peek() == '\\' ? 2 : 1;
      }
    }
    dialect_.add_characters({start, range.end}, interpolates ? Escapes::all : Escapes::quotes, pieces);
    return make(Kind::string, pieces);
  }

  const Node* read_string(bool interpolates) { return string_in(read_delimited(interpolates), interpolates); }

  const Node* as_command(const Node* string) const { return make(Kind::call, {make(Kind::module, {}, "`"), string}); }

  const Node* read_words(bool interpolates) {
    const Span range = read_delimited(interpolates);
    const std::string_view list = text_.substr(0, range.end);
    Nodes words;
    for (std::size_t at = range.start; (at = list.find_first_not_of(kBlanks, at)) != npos;) {
      const std::size_t end = std::min(list.find_first_of(kBlanks, at), range.end);
      words.push_back(string_in({at, end}, interpolates));
      at = end;
    }
    return make(Kind::list, words);
  }

  const Node* read_pattern(bool has_replacement) {
    const bool is_bracketed = closer_of(peek()) != peek();
    read_delimited(true);
    if (has_replacement && !dialect_.is_broken) {
      at_ = is_bracketed ? std::min(text_.find_first_not_of(kBlanks, at_), text_.size()) : at_ - 1;
      read_delimited();
    }
    at_ = end_of_name(at_);
    return make(Kind::other, {}, has_replacement ? "s" : "");
  }

  /// `q(…)` and its kin in Perl, `%q(…)` and its kin in Ruby.
  const Node* read_quoted(std::string_view form) {
    if (is_one_of(form, "q|%q")) return read_string(false);
    if (is_one_of(form, "qq|%Q|%")) return read_string(true);
    if (is_one_of(form, "qx|%x")) return as_command(read_string(peek() != '\''));
    if (is_one_of(form, "qw|%w|%W|%i")) return read_words(form == "%W");
    return read_pattern(is_one_of(form, "s|tr|y"));
  }

  const Node* read_here_document() {
    const std::size_t opening = at_ + (contains("~-", peek(2)) ? 3 : 2);
    const char quote = peek(opening - at_);
    if (!contains("'\"`", quote) && !(is_name_start(quote) && quote == to_upper(quote))) return nullptr;
    at_ = opening;
    const Span name = is_name_start(quote) ? Span{opening, at_ = end_of_name(opening)} : read_delimited();
    const std::size_t body = after_here_documents_ > at_ ? after_here_documents_ : find("\n", at_) + 1;
    for (std::size_t line = body, end; line < text_.size(); line = end + 1) {
      end = find("\n", line);
      if (trim(text_.substr(line, end - line)) != dialect_.text_at(name)) continue;
      after_here_documents_ = std::min(end + 1, text_.size());
      const Node* string = string_in({body, line}, quote != '\'');
      return quote == '`' ? as_command(string) : string;
    }
    dialect_.is_broken = true;
    return make(Kind::other);
  }

  const Node* read_perl_quoted() {
    const std::string_view form = text_.substr(at_, end_of_name(at_) - at_);
    if (!is_one_of(form, "q|qq|qx|qw|qr|m|s|tr|y")) return nullptr;
    const std::size_t opening = text_.find_first_not_of(' ', at_ + form.size());
    const bool is_word = !tokens_.empty() && (tokens_.back().is("->") || tokens_.back().is("-"));
    if (opening == npos || is_word || is_name_char(text_[opening]) || contains("=;)}\n", text_[opening]))
      return nullptr;
    at_ = opening;
    return read_quoted(form);
  }

  const Node* read_literal(bool after_blank) {
    if (peek() == '\'' || peek() == '"') return read_string(peek() == '"');
    if (peek() == '`') return as_command(read_string(true));
    if (is_digit(peek())) {
      at_ = end_of_name(at_);
      return make(Kind::number);
    }
    if (!dialect_.is_ruby && is_letter(peek())) return read_perl_quoted();
    if (dialect_.is_ruby && peek() == ':' && is_name_start(peek(1))) {
      at_ = end_of_name(at_ + 1);
      return string_in({start_ + 1, at_}, false);
    }
    if (!expects_operand(after_blank)) return nullptr;
    if (peek() == '/') return read_pattern(false);
    if (peek() == '<' && peek(1) == '<') return read_here_document();
    if (!dialect_.is_ruby || peek() != '%') return nullptr;
    const std::size_t size = contains("qQwWxir", peek(1)) ? 2 : 1;
    if (is_name_char(peek(size)) || contains(" =", peek(size))) return nullptr;
    at_ += size;
    return read_quoted(text_.substr(start_, size));
  }

  bool read_name() {
    if (peek() == '$' && !is_name_char(peek(1)) && !contains("{ \n", peek(1))) {
      // `$'`, `$#` and `$/` open nothing.
      at_ = end_of_name(std::min(at_ + 2, text_.size()));
      return true;
    }
    const std::size_t first = contains("$@", peek()) ? 1 : 0;
    if (!is_name_char(peek(first))) return false;
    at_ = end_of_name(at_ + first);
    if (dialect_.is_ruby && first == 0 && contains("?!", peek()) && peek(1) != '=') ++at_;
    return true;
  }

  Type read_mark() {
    for (const std::string_view mark :
         Split("||= &&= //= :: -> => =~ !~ == != <= >= && || // << .. += -= .= &. **", ' ')) {
      if (!text_.substr(at_).starts_with(mark)) continue;
      at_ += mark.size();
      return Type::mark;
    }
    ++at_;
    return Type::mark;
  }

  Dialect& dialect_;
  std::string_view text_;
  std::size_t at_;
  std::size_t start_ = 0;
  std::size_t after_here_documents_ = 0;
  std::vector<Token> tokens_;
};

}  // namespace

std::vector<Token> tokens_of(Dialect& dialect, Span range) { return Lexer(dialect, range).run(); }

}  // namespace argvet::code
