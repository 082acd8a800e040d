#include "expand/fields.hpp"

#include <algorithm>

namespace argvet {

std::size_t find_wildcard(std::string_view text) {
  bool may_close = true;
  for (std::size_t at = 0; at < text.size(); ++at) {
    const char c = text[at];
    if (c == '*' || c == '?') return at;
    if (c == '[' && may_close) {
      may_close = text.find(']', at + 2) != npos;
      if (may_close) return at;
    }
    if (c == '(' && at > 0 && contains("+@!", text[at - 1])) return at - 1;
  }
  return npos;
}

void Fields::add_text(std::string_view text, Span span, bool quoted) {
  begun_ = begun_ || quoted || !text.empty();
  const std::size_t wildcard = quoted || mode_ == Mode::string
                                   ? text.size()
                                   : std::min({find_wildcard(text), in_zsh_ ? text.find('(') : npos, text.size()});
  const bool exact = span.size() == text.size();
  if (wildcard > 0) {
    parts_.add({Part::Kind::literal, text.substr(0, wildcard), exact ? Span{span.start, span.start + wildcard} : span});
  }
  if (wildcard < text.size()) {
    parts_.add({Part::Kind::pattern, text.substr(wildcard), exact ? Span{span.start + wildcard, span.end} : span});
  }
}

void Fields::add_result(std::string_view text, Span span) { add_text(text, span, in_zsh_ && !text.empty()); }

void Fields::add_split(std::string_view text, Span span, std::string_view separators) {
  if (mode_ != Mode::arguments) return add_result(text, span);
  while (!text.empty()) {
    const std::size_t end = text.find_first_of(separators);
    add_result(text.substr(0, end), span);
    if (end == npos) return;
    const bool is_space = contains(" \t\n", text[end]);
    const bool had_word = begun_;
    if (!is_space && !ended_by_space_) begun_ = true;
    const bool was_ended_by_space = ended_by_space_;
    end_word();
    ended_by_space_ = is_space && (had_word || was_ended_by_space);
    text.remove_prefix(end + 1);
  }
}

void Fields::add_part(const Part& part, bool quoted) {
  begun_ = true;
  Part& added = parts_.add(part);
  if (part.unknown != nullptr && !part.unknown->splits && !quoted && mode_ == Mode::arguments) {
    Unknown* splitting = arena_.keep(*part.unknown);
    splitting->splits = true;
    added.unknown = splitting;
  }
}

void Fields::end_word() {
  if (begun_) out_.add(word_of(arena_, parts_.take(), span_));
  begun_ = false;
  ended_by_space_ = false;
}

}  // namespace argvet
