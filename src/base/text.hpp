#pragma once

#include <cstddef>
#include <cstdint>
#include <initializer_list>
#include <optional>
#include <string>
#include <string_view>

namespace argvet {

inline constexpr std::size_t npos = std::string_view::npos;

constexpr bool is_digit(char c) { return c >= '0' && c <= '9'; }
constexpr bool is_letter(char c) { return (c >= 'a' && c <= 'z') || (c >= 'A' && c <= 'Z'); }
constexpr bool is_name_start(char c) { return is_letter(c) || c == '_'; }
constexpr bool is_name_char(char c) { return is_name_start(c) || is_digit(c); }
constexpr char to_lower(char c) { return c >= 'A' && c <= 'Z' ? static_cast<char>(c - 'A' + 'a') : c; }
constexpr char to_upper(char c) { return c >= 'a' && c <= 'z' ? static_cast<char>(c - 'a' + 'A') : c; }
constexpr bool contains(std::string_view text, char c) { return text.find(c) != npos; }
constexpr bool contains(std::string_view text, std::string_view part) { return text.find(part) != npos; }
/// For a literal, which the compiler turns into a few comparisons.
template <std::size_t kSize>
constexpr bool contains(const char (&characters)[kSize], char c) {
  bool found = false;
#pragma GCC unroll 32
  for (std::size_t at = 0; at + 1 < kSize; ++at) found = found || characters[at] == c;
  return found;
}

/// Whether `text` is in the table. For a constant one, the compiler leaves a few comparisons of numbers.
template <std::size_t kSize>
[[gnu::always_inline]] inline bool is_among(std::string_view text, const std::string_view (&words)[kSize]) {
#pragma GCC unroll 32
  for (std::size_t at = 0; at < kSize; ++at) {
    if (text.size() == words[at].size() && __builtin_memcmp(text.data(), words[at].data(), words[at].size()) == 0)
      return true;
  }
  return false;
}

/// FNV-1a, continued from `hash`.
constexpr std::uint64_t hash_of(std::string_view text, std::uint64_t hash = 0xcbf29ce484222325) {
  for (const char c : text) hash = (hash ^ static_cast<unsigned char>(c)) * 0x100000001b3;
  return hash;
}

/// Whether `text` is a shell variable's name.
bool is_name(std::string_view text);
/// Whether `text` is one or more digits.
bool is_digits(std::string_view text);
/// The whole of `text` as a decimal number with an optional sign.
std::optional<std::int64_t> parse_integer(std::string_view text);
/// With ASCII letters in lower case.
std::string lower_case(std::string_view text);
bool equal_ignoring_case(std::string_view left, std::string_view right);
/// Without the white space around it.
std::string_view trim(std::string_view text);
/// Without the `characters` that it starts with.
std::string_view trim_start(std::string_view text, std::string_view characters = " \t");
/// The letters, digits and underscores that `text` starts with; and those that it ends with.
std::string_view leading_name(std::string_view text);
std::string_view trailing_name(std::string_view text);
/// Where `piece`, a view into `text`, starts.
inline std::size_t offset_in(std::string_view text, std::string_view piece) {
  return static_cast<std::size_t>(piece.data() - text.data());
}
std::string concat(std::initializer_list<std::string_view> pieces);
/// Adds `item` to `list`, after `separator` unless the list is empty.
void append_item(std::string& list, std::string_view separator, std::string_view item);
template <class Texts>
std::string separated(const Texts& items, std::string_view separator) {
  std::string list;
  for (const std::string_view item : items) append_item(list, separator, item);
  return list;
}
/// Whether the byte is within a UTF-8 sequence and not its first.
constexpr bool continues_character(char c) { return (static_cast<unsigned char>(c) & 0xc0) == 0x80; }
std::size_t count_characters(std::string_view text);
/// At most `most_bytes` of `text`, cut between characters, and then "…" if there was more.
std::string shortened(std::string_view text, std::size_t most_bytes);
/// Takes the text up to the next `separator`, and that too, off the front of `record`.
std::string_view take_field(std::string_view& record, char separator);
/// The first of `characters` from `start` on that is neither in shell quotes nor after a backslash, or npos.
std::size_t find_unquoted(std::string_view text, std::string_view characters, std::size_t start = 0);
/// As one single-quoted shell word.
std::string single_quoted(std::string_view text);

/// The pieces of a text between separators, as a range. An empty text has none, and a separator at the end adds none.
class Split {
 public:
  using value_type = std::string_view;
  using difference_type = std::ptrdiff_t;

  constexpr Split(std::string_view text, char separator) : rest_(text), separator_(separator) { ++*this; }

  constexpr Split begin() const { return *this; }
  constexpr std::nullptr_t end() const { return nullptr; }
  constexpr bool operator==(std::nullptr_t) const { return done_; }
  constexpr std::string_view operator*() const { return piece_; }
  constexpr Split& operator++() {
    done_ = rest_.empty();
    piece_ = rest_.substr(0, rest_.find(separator_));
    rest_.remove_prefix(piece_.size() + (piece_.size() < rest_.size() ? 1 : 0));
    return *this;
  }
  constexpr void operator++(int) { ++*this; }

 private:
  std::string_view rest_;
  std::string_view piece_;
  char separator_;
  bool done_ = false;
};

namespace detail {
bool is_listed(std::string_view text, std::string_view choices);
}

/// Whether `text` is one of `choices`, which are written "a|b|c".
inline bool is_one_of(std::string_view text, std::string_view choices) {
  return !text.empty() && text.size() <= choices.size() && detail::is_listed(text, choices);
}

}  // namespace argvet
