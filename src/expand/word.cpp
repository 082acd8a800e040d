#include "expand/word.hpp"

#include <algorithm>

#include "parse/escapes.hpp"
#include "paths/glob.hpp"

namespace argvet {
namespace {

Part cut(const Part& part, std::size_t start, std::size_t size) {
  Part piece = part;
  piece.text = part.text.substr(start, size);
  if (part.span.size() == part.text.size()) {
    piece.span = {part.span.start + start, part.span.start + start + piece.text.size()};
  }
  return piece;
}

Word word_over(Arena& arena, std::span<const Part> parts, Span if_empty) {
  if (parts.empty()) return {{}, {}, if_empty};
  const Span first = parts.front().span;
  const Span last = parts.back().span;
  return word_of(arena, parts, {std::min(first.start, last.start), std::max(first.end, last.end)});
}

}  // namespace

std::string_view Word::known_prefix() const {
  std::size_t size = 0;
  for (const Part& part : parts) {
    if (part.kind != Part::Kind::literal) break;
    size += part.text.size();
  }
  return text.substr(0, size);
}

Answer Word::equals(std::string_view value) const {
  if (known()) return answer_of(text == value);
  return glob_matches(as_glob(), value) ? Answer::maybe : Answer::no;
}

Answer Word::starts_with(std::string_view prefix) const {
  const std::string_view start = known_prefix();
  if (start.starts_with(prefix)) return Answer::yes;
  return start.size() < text.size() && prefix.starts_with(start) ? Answer::maybe : Answer::no;
}

std::string Word::as_glob() const {
  std::string glob;
  for (const Part& part : parts) {
    if (part.kind == Part::Kind::literal) {
      glob += escape_glob(part.text);
    } else if (part.kind == Part::Kind::unknown) {
      glob += '*';
    } else {
      // An extended group such as `!(a|b)` is widened to `*`.
      const std::size_t open = part.text.find('(');
      const std::size_t close = part.text.rfind(')');
      const bool has_group = open != npos && open > 0;
      glob += has_group ? concat({part.text.substr(0, open - 1), "*", close == npos ? "" : part.text.substr(close + 1)})
                        : part.text;
    }
  }
  return glob;
}

std::string Word::masked(char filler) const {
  std::string result;
  for (const Part& part : parts) result += part.unknown != nullptr ? std::string(part.text.size(), filler) : part.text;
  return result;
}

Word unknown_word(Arena& arena, const Unknown& unknown, std::string_view source_text, Span span) {
  return {source_text, {arena.keep(Part{Part::Kind::unknown, source_text, span, arena.keep(unknown)}), 1}, span};
}

Word unknown_variable(Arena& arena, std::string_view name, Span span) {
  return unknown_word(arena, {.name = name}, arena.join({"$", name}), span);
}

Word some_number(Arena& arena, std::string_view source_text, Span span) {
  return unknown_word(arena, {.source = Unknown::Source::number, .may_be_empty = false}, source_text, span);
}

Word word_of(Arena& arena, std::span<const Part> parts, Span span) {
  if (parts.size() == 1) return {parts.front().text, parts, span};
  std::size_t size = 0;
  for (const Part& part : parts) size += part.text.size();
  char* const text = arena.allocate<char>(size);
  char* next = text;
  for (const Part& part : parts) next = std::copy(part.text.begin(), part.text.end(), next);
  return {{text, size}, parts, span};
}

Word slice(Arena& arena, const Word& word, std::size_t start, std::size_t size) {
  if (start == 0 && size >= word.text.size()) return word;
  List<Part> parts(arena);
  for (const Part& part : word.parts) {
    if (size == 0) break;
    if (start >= part.text.size()) {
      start -= part.text.size();
      continue;
    }
    size -= parts.add(cut(part, start, size)).text.size();
    start = 0;
  }
  return word_over(arena, parts.items(), word.span);
}

Word join(Arena& arena, std::span<const Word> words, std::string_view separator) {
  if (words.size() == 1) return words.front();
  List<Part> parts(arena);
  Span span = words.empty() ? Span{} : words.front().span;
  for (const Word& word : words) {
    if (&word != words.data() && !separator.empty()) parts.add({Part::Kind::literal, separator, {span.end, span.end}});
    parts.add_all(word.parts);
    span = {std::min(span.start, word.span.start), std::max(span.end, word.span.end)};
  }
  return word_of(arena, parts.items(), span);
}

std::span<const Word> split(Arena& arena, const Word& word, std::string_view separators) {
  List<Word> words(arena);
  List<Part> parts(arena);
  const auto end_word = [&] {
    if (!parts.empty()) words.add(word_over(arena, parts.take(), word.span));
  };
  for (const Part& part : word.parts) {
    for (std::size_t at = 0; at < part.text.size();) {
      const std::size_t end = part.kind == Part::Kind::literal ? part.text.find_first_of(separators, at) : npos;
      if (end != at) parts.add(cut(part, at, end - at));
      if (end == npos) break;
      end_word();
      at = end + 1;
    }
  }
  end_word();
  return words.items();
}

Word replace(Arena& arena, const Word& word, std::string_view marker, const Word& replacement) {
  if (marker.empty() || !contains(word.text, marker)) return word;
  List<Part> parts(arena);
  for (const Part& part : word.parts) {
    std::size_t at = 0;
    for (std::size_t found; part.kind == Part::Kind::literal && (found = part.text.find(marker, at)) != npos;) {
      if (found > at) parts.add(cut(part, at, found - at));
      for (const Part& added : replacement.parts) parts.add(added).span = cut(part, found, marker.size()).span;
      at = found + marker.size();
    }
    if (at < part.text.size()) parts.add(cut(part, at, npos));
  }
  return word_of(arena, parts.items(), word.span);
}

Word with_escapes_decoded(Arena& arena, const Word& word) {
  if (!contains(word.text, '\\')) return word;
  const std::span<Part> parts = arena.keep_all(word.parts);
  for (Part& part : parts) {
    if (part.kind == Part::Kind::literal) part.text = arena.keep_text(decode_printed(part.text));
  }
  return word_of(arena, parts, word.span);
}

Word checked_word(Arena& arena, const Word& word) {
  const std::span<Part> parts = arena.keep_all(word.parts);
  for (Part& part : parts) {
    if (part.unknown == nullptr) continue;
    Unknown* checked = arena.keep(*part.unknown);
    checked->may_be_empty = false;
    checked->checked = true;
    part.unknown = checked;
  }
  return {word.text, parts, word.span};
}

Answer is_empty(const Word& word) {
  for (const Part& part : word.parts) {
    if (part.unknown != nullptr ? !part.unknown->may_be_empty : !part.text.empty()) return Answer::no;
  }
  return word.known() ? Answer::yes : Answer::maybe;
}

bool is_open_ended(const Word& word) {
  return std::ranges::any_of(word.parts, [](const Part& part) {
    return part.kind == Part::Kind::pattern || (part.unknown != nullptr && part.unknown->splits);
  });
}

bool may_vanish(const Word& word) {
  const Unknown* unknown = word.leading_unknown();
  return word.parts.size() == 1 && unknown != nullptr && unknown->splits && unknown->may_be_empty;
}

bool has_only_tame_unknowns(const Word& word) {
  return std::ranges::all_of(word.parts, [](const Part& part) {
    return part.unknown == nullptr || part.unknown->source == Unknown::Source::number ||
           part.unknown->source == Unknown::Source::temporary;
  });
}

bool same_value(const Word& left, const Word& right) {
  if (left.text != right.text) return false;
  if (left.known() && right.known()) return true;
  return std::equal(
      left.parts.begin(), left.parts.end(), right.parts.begin(), right.parts.end(), [](const Part& a, const Part& b) {
        return a.kind == b.kind && a.text == b.text && (a.unknown == b.unknown || *a.unknown == *b.unknown);
      });
}

}  // namespace argvet
