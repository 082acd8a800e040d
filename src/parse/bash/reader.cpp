#include "parse/bash/reader.hpp"

#include <algorithm>
#include <utility>

#include "base/text.hpp"

namespace argvet::syntax {

std::string_view Reader::joined(std::size_t start, std::size_t size, bool (*belongs)(char)) const {
  char* characters = arena.allocate<char>(size);
  std::copy_if(text.begin() + start, text.begin() + at, characters, belongs);
  return {characters, size};
}

void Reader::skip_comment() {
  const std::size_t start = std::exchange(at, std::min(text.find('\n', at), text.size()));
  note("comment", start, at, true);
}

Reader Reader::part(std::size_t start, std::size_t end) const {
  Reader inner(text.substr(0, end), map, arena, budget, options);
  inner.at = start;
  return inner;
}

Unreadable Reader::unclosed(std::string_view opener, std::size_t start) const {
  const std::string_view quote = opener == "`" ? "" : "`";
  return Unreadable(Unreadable::kUnparsable,
                    concat({"The ", quote, opener == "`" ? "backtick" : opener, quote, " is never closed"}),
                    span(start, std::min(start + opener.size(), text.size())));
}

Unreadable Reader::unexpected(std::size_t start) const {
  if (start >= text.size()) {
    const std::size_t last = text.find_last_not_of(" \t\n");
    return Unreadable(Unreadable::kUnparsable, "The text ends too early", last == npos ? Span{} : span(last, last + 1));
  }
  std::size_t end = start + 1;
  const bool is_operator = is_metacharacter(text[start]);
  while (end < text.size() &&
         (is_operator ? text[end] == text[start] && end < start + 2 : !is_metacharacter(text[end]))) {
    ++end;
  }
  const std::string token =
      text[start] == '\n' ? "newline" : concat({"`", shortened(text.substr(start, end - start), 40), "`"});
  return Unreadable(Unreadable::kUnparsable, "Unexpected " + token, span(start, end));
}

void Excerpt::add(std::size_t start, std::size_t end) {
  text_ += source_.text.substr(start, end - start);
  map_.append(end - start, source_.span(start, end));
}

Reader Excerpt::reader() const {
  return {source_.arena.keep_text(text_), map_, source_.arena, source_.budget, source_.options};
}

}  // namespace argvet::syntax
