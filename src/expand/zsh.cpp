#include "expand/zsh.hpp"

#include <algorithm>
#include <array>
#include <string>
#include <utility>

#include "expand/fields.hpp"
#include "expand/operations.hpp"

namespace argvet {
namespace {

constexpr std::size_t kMostPatterns = 64;

/// Offsets into a word's text.
struct Group {
  std::size_t open = npos;
  std::size_t close = npos;
};

/// The first group that holds no other. Its `close` is npos if that lies in another part.
Group innermost_group(const Word& word) {
  std::size_t offset = 0;
  for (const Part& part : word.parts) {
    if (part.kind == Part::Kind::pattern && contains(part.text, '(')) {
      const std::size_t close = part.text.find(')', part.text.find('('));
      return {offset + part.text.rfind('(', close), close == npos ? npos : offset + close};
    }
    offset += part.text.size();
  }
  return {};
}

/// The words joined, with what is no longer a pattern as literal text.
Word spliced(Arena& arena, std::span<const Word> pieces, Span span) {
  List<Word> out(arena);
  Fields fields(arena, Fields::Mode::pattern, span, out, true);
  std::string_view unquoted;
  for (const Part& part : join(arena, pieces, "").parts) {
    if (part.kind == Part::Kind::pattern) {
      unquoted = arena.join({unquoted, part.text});
      continue;
    }
    fields.add_text(std::exchange(unquoted, {}), span, false);
    fields.add_part(part, true);
  }
  fields.add_text(unquoted, span, false);
  fields.end_word();
  return out.empty() ? Word{{}, {}, span} : out.back();
}

Word some_paths(Arena& arena, const Word& word) {
  return unknown_word(arena, {.may_be_empty = false, .splits = true}, word.text, word.span);
}

/// A qualifier only picks among the matches, but for `D`, which adds hidden files, and those that rewrite them.
void add_qualified(Arena& arena, const Word& pattern, std::string_view qualifiers, List<Word>& out) {
  const bool only_folders = contains(qualifiers, '/') && qualifiers.find_first_of("^,") == npos;
  const Word end = only_folders ? literal_word(arena, "/", pattern.span) : Word{};
  out.add(spliced(arena, std::array{pattern, end}, pattern.span));
  const std::size_t name = pattern.text.rfind('/') + 1;
  if (!contains(qualifiers, 'D') || find_wildcard(pattern.text.substr(name)) != 0) return;
  const Word dot = literal_word(arena, ".", pattern.span);
  out.add(
      spliced(arena, std::array{slice(arena, pattern, 0, name), dot, slice(arena, pattern, name), end}, pattern.span));
}

std::size_t without_final_slashes(std::string_view path) { return path.find_last_not_of('/') + 1; }

/// Whether no unknown part reaches past `offset`.
bool is_known_from(const Word& word, std::size_t offset) {
  for (const Part& part : word.parts) {
    if (part.unknown != nullptr && part.text.size() > offset) return false;
    offset -= std::min(offset, part.text.size());
  }
  return true;
}

}  // namespace

void add_as_bash_patterns(Arena& arena, Budget& budget, const Word& word, List<Word>& out) {
  List<Word> pending(arena);
  pending.add(word);
  for (std::size_t next = 0; next < pending.size(); ++next) {
    const Word each = pending[next];
    budget.spend(cost::kRecord + cost::copy(each.text.size()), word.span);
    const Group group = innermost_group(each);
    if (group.open == npos) {
      out.add(each).span = word.span;
      continue;
    }
    const std::string_view inside = each.text.substr(group.open + 1, group.close - group.open - 1);
    const bool qualifies = group.close + 1 == each.text.size() && !contains(inside, '|');
    if (group.close == npos || pending.size() > kMostPatterns || (qualifies && inside.find_first_of(":Pe") != npos)) {
      out.add(some_paths(arena, word));
      return;
    }
    const Word before = slice(arena, each, 0, group.open);
    if (qualifies) {
      add_qualified(arena, before, inside, pending);
      continue;
    }
    for (std::size_t start = 0, end = 0; start <= inside.size() && pending.size() <= kMostPatterns; start = end + 1) {
      end = std::min(inside.find('|', start), inside.size());
      const Word choice = slice(arena, each, group.open + 1 + start, end - start);
      pending.add(spliced(arena, std::array{before, choice, slice(arena, each, group.close + 1)}, word.span));
    }
    if (pending.size() > kMostPatterns) out.add(some_paths(arena, word));
  }
}

std::optional<Word> apply_modifier(Arena& arena, const Word& value, char modifier) {
  const std::string_view text = value.text;
  if (modifier == 'l' || modifier == 'u') {
    if (!value.known() || !is_ascii(text)) return std::nullopt;
    std::string changed(text);
    std::ranges::transform(changed, changed.begin(), modifier == 'l' ? to_lower : to_upper);
    return literal_word(arena, arena.keep_text(changed), value.span);
  }
  const bool cuts_at_slash = modifier == 'h' || modifier == 't';
  const std::size_t end = cuts_at_slash ? without_final_slashes(text) : text.size();
  const std::size_t cut = text.substr(0, end).find_last_of(cuts_at_slash ? "/" : "./");
  const bool has_extension = cut != npos && text[cut] == '.';
  if (!is_known_from(value, cut == npos ? 0 : cut) || (!cuts_at_slash && !has_extension && !value.known()))
    return std::nullopt;
  switch (modifier) {
    case 'h': {
      const std::size_t size = cut == npos ? 0 : without_final_slashes(text.substr(0, cut));
      const Word head =
          size > 0 ? slice(arena, value, 0, size) : literal_word(arena, text.starts_with('/') ? "/" : ".", value.span);
      return spliced(arena, std::array{head}, value.span);
    }
    case 't': return slice(arena, value, cut + 1, end - cut - 1);
    case 'r': return has_extension ? slice(arena, value, 0, cut) : value;
    case 'e': return has_extension ? slice(arena, value, cut + 1) : Word{};
    default: return std::nullopt;
  }
}

}  // namespace argvet
