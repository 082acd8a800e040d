#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "base/arena.hpp"
#include "base/budget.hpp"
#include "parse/options.hpp"
#include "parse/syntax.hpp"

namespace argvet::syntax {

/// A here-document whose body starts after the next newline.
struct PendingBody {
  Redirect* redirect;
  std::string_view delimiter;
  bool quoted;
  bool strips_tabs;
};

/// A position in a text. Like bash, it passes over backslash-newline wherever it is asked what comes next.
struct Reader {
  Reader(std::string_view whole, const SourceMap& origins, Arena& memory, Budget& work, const ParseOptions& how = {})
      : text(whole), map(origins), arena(memory), budget(work), options(how) {}

  std::string_view text;
  const SourceMap& map;
  Arena& arena;
  Budget& budget;
  ParseOptions options;
  std::size_t at = 0;
  std::vector<PendingBody> pending;

  void skip_continuations() {
    while (at + 1 < text.size() && text[at] == '\\' && text[at + 1] == '\n') at += 2;
  }
  bool done() {
    skip_continuations();
    return at >= text.size();
  }
  /// The next character, or 0 at the end.
  char peek() { return done() ? '\0' : text[at]; }
  /// Consumes `expected` if it comes next.
  bool take(std::string_view expected) {
    const std::size_t start = at;
    for (const char c : expected) {
      if (peek() != c) {
        at = start;
        return false;
      }
      ++at;
    }
    return true;
  }
  bool sees(std::string_view expected) {
    const std::size_t start = at;
    const bool found = take(expected);
    at = start;
    return found;
  }

  /// Consumes the characters that `belongs` accepts.
  std::string_view take_while(bool (*belongs)(char)) {
    const std::size_t start = at;
    std::size_t end = at;
    std::size_t count = 0;
    for (; !done() && belongs(text[at]); ++count) end = ++at;
    at = end;
    return count == end - start ? text_from(start) : joined(start, count, belongs);
  }
  /// Passes over spaces, tabs and a comment, but not the newline.
  void skip_blanks() {
    char next = peek();
    for (; next == ' ' || next == '\t'; next = peek()) ++at;
    if (next == '#') skip_comment();
  }

  Span span(std::size_t start, std::size_t end) const { return map.origin_of(start, end); }
  Span span_from(std::size_t start) const { return span(start, at); }
  std::string_view text_from(std::size_t start) const { return text.substr(start, at - start); }
  /// A reader of only that part of the text.
  Reader part(std::size_t start, std::size_t end) const;

  bool is_zsh() const { return options.shell == ShellKind::zsh; }
  /// Adds a node to the concrete tree, if that is asked for.
  void note(std::string_view type, std::size_t start, std::size_t end, bool masked = false) const {
    if (options.concrete_nodes != nullptr) options.concrete_nodes->push_back({type, span(start, end), masked});
  }

  Unreadable unclosed(std::string_view opener, std::size_t start) const;
  /// The error for whatever stands at `start`.
  Unreadable unexpected(std::size_t start) const;
  [[noreturn]] void fail_unclosed(std::string_view opener, std::size_t start) const { throw unclosed(opener, start); }
  [[noreturn]] void fail_unexpected(std::size_t start) const { throw unexpected(start); }
  /// Runs `work`. In recovery, a syntax error that it throws ends here, and its place is returned.
  template <class Work>
  std::optional<Span> attempt(const Work& work) const {
    try {
      work();
      return std::nullopt;
    } catch (const Unreadable& error) {
      if (!options.recovers || error.rule != Unreadable::kUnparsable) throw;
      budget.spend(cost::kFileRead, error.span);
      return error.span;
    }
  }

 private:
  /// The `size` characters since `start` that `belongs` accepts, without the line continuations between them.
  std::string_view joined(std::size_t start, std::size_t size, bool (*belongs)(char)) const;
  void skip_comment();
};

/// A text put together from stretches of a reader's, such as what is between backticks once it is unescaped.
class Excerpt {
 public:
  explicit Excerpt(const Reader& source) : source_(source) {}

  void add(std::size_t start, std::size_t end);
  /// Valid for as long as this object is.
  Reader reader() const;

 private:
  const Reader& source_;
  std::string text_;
  SourceMap map_;
};

/// Whether an unquoted `c` ends a word.
constexpr bool is_metacharacter(char c) {
  return c == ' ' || c == '\t' || c == '\n' || c == ';' || c == '&' || c == '|' || c == '(' || c == ')' || c == '<' ||
         c == '>';
}

}  // namespace argvet::syntax
