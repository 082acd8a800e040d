#include "base/text.hpp"

#include <algorithm>
#include <charconv>

namespace argvet {

bool is_name(std::string_view text) {
  return !text.empty() && is_name_start(text.front()) && std::ranges::all_of(text, is_name_char);
}

bool is_digits(std::string_view text) { return !text.empty() && std::ranges::all_of(text, is_digit); }

std::optional<std::int64_t> parse_integer(std::string_view text) {
  if (text.size() > 1 && text.front() == '+' && is_digit(text[1])) text.remove_prefix(1);
  std::int64_t value = 0;
  const auto [end, error] = std::from_chars(text.data(), text.data() + text.size(), value);
  if (error != std::errc{} || end != text.data() + text.size()) return std::nullopt;
  return value;
}

std::string lower_case(std::string_view text) {
  std::string lower(text);
  for (char& c : lower) c = to_lower(c);
  return lower;
}

bool equal_ignoring_case(std::string_view left, std::string_view right) {
  return std::equal(left.begin(), left.end(), right.begin(), right.end(),
                    [](char a, char b) { return to_lower(a) == to_lower(b); });
}

std::string_view trim(std::string_view text) {
  constexpr std::string_view kSpace = " \t\r\n";
  const std::size_t first = text.find_first_not_of(kSpace);
  return first == npos ? std::string_view{} : text.substr(first, text.find_last_not_of(kSpace) - first + 1);
}

std::string_view trim_start(std::string_view text, std::string_view characters) {
  return text.substr(std::min(text.find_first_not_of(characters), text.size()));
}

std::string_view leading_name(std::string_view text) {
  return {text.begin(), std::ranges::find_if_not(text, is_name_char)};
}

std::string_view trailing_name(std::string_view text) {
  return {std::find_if_not(text.rbegin(), text.rend(), is_name_char).base(), text.end()};
}

std::string concat(std::initializer_list<std::string_view> pieces) {
  std::string whole;
  for (const std::string_view piece : pieces) whole += piece;
  return whole;
}

void append_item(std::string& list, std::string_view separator, std::string_view item) {
  list.append(list.empty() ? "" : separator).append(item);
}

std::size_t count_characters(std::string_view text) {
  return text.size() - static_cast<std::size_t>(std::ranges::count_if(text, continues_character));
}

std::string shortened(std::string_view text, std::size_t most_bytes) {
  if (text.size() <= most_bytes) return std::string(text);
  while (most_bytes > 0 && continues_character(text[most_bytes])) --most_bytes;
  return concat({text.substr(0, most_bytes), "…"});
}

std::string_view take_field(std::string_view& record, char separator) {
  const std::string_view field = record.substr(0, record.find(separator));
  record.remove_prefix(field.size() < record.size() ? field.size() + 1 : field.size());
  return field;
}

std::size_t find_unquoted(std::string_view text, std::string_view characters, std::size_t start) {
  char quote = 0;
  for (std::size_t at = start; at < text.size(); ++at) {
    const char c = text[at];
    if (c == '\\' && quote != '\'') {
      ++at;
    } else if (quote != 0 ? c == quote : contains("\"'", c)) {
      quote = quote != 0 ? '\0' : c;
    } else if (quote == 0 && contains(characters, c)) {
      return at;
    }
  }
  return npos;
}

std::string single_quoted(std::string_view text) {
  std::string word = "'";
  for (const char c : text) {
    word += c;
    if (c == '\'') word += "\\''";
  }
  return word + "'";
}

bool detail::is_listed(std::string_view text, std::string_view choices) {
  const auto ends_at = [&](std::size_t last) {
    const std::size_t first = last + 1 - text.size();
    return choices[last] == text.back() && (last + 1 == choices.size() || choices[last + 1] == '|') &&
           (first == 0 || choices[first - 1] == '|') &&
           std::equal(text.begin(), text.end(), choices.begin() + first,
                      [](char a, char b) { return a == b && a != '|'; });
  };
  if (text.size() == choices.size()) return ends_at(text.size() - 1);
  // Options all start alike, so the search is for the last character.
  for (std::size_t last = text.size() - 1; (last = choices.find(text.back(), last)) != npos; ++last) {
    if (ends_at(last)) return true;
  }
  return false;
}

}  // namespace argvet
