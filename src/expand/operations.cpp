#include "expand/operations.hpp"

#include <algorithm>

#include "paths/glob.hpp"

namespace argvet {
namespace {

// Finding a match tries every length, and replacing tries every start too.
constexpr std::size_t kLongestForWildcards = 256;

class Matcher {
 public:
  Matcher(const Word& pattern, Budget& budget) : pattern_(pattern), glob_(pattern.as_glob()), budget_(budget) {}

  /// How long a match at the start, or at the end, of `text` is.
  std::optional<std::size_t> length(std::string_view text, bool at_end, bool longest) const {
    if (pattern_.known()) {
      const bool found = at_end ? text.ends_with(pattern_.text) : text.starts_with(pattern_.text);
      budget_.spend_on_text(pattern_.text.size(), pattern_.span);
      return found ? std::optional(pattern_.text.size()) : std::nullopt;
    }
    for (std::size_t tried = 0; tried <= text.size(); ++tried) {
      const std::size_t size = longest ? text.size() - tried : tried;
      budget_.spend_on_text(size + glob_.size() * 4, pattern_.span);
      if (glob_matches(glob_, text.substr(at_end ? text.size() - size : 0, size))) return size;
    }
    return std::nullopt;
  }

 private:
  const Word& pattern_;
  std::string glob_;
  Budget& budget_;
};

std::string replace_within(std::string_view value, const Matcher& matcher, std::string_view replacement, bool all,
                           Budget& budget, Span span) {
  if (value.empty()) return std::string(matcher.length(value, false, true) ? replacement : "");
  std::string result;
  while (!value.empty()) {
    const std::size_t size = matcher.length(value, false, true).value_or(0);
    budget.spend_on_text(size == 0 ? 0 : replacement.size(), span);
    result += size == 0 ? value.substr(0, 1) : replacement;
    value.remove_prefix(std::max<std::size_t>(size, 1));
    if (size > 0 && !all) break;
  }
  return result += value;
}

std::string change_case(std::string_view value, std::string_view operation, const Word& pattern) {
  std::string result(value);
  const std::string glob = pattern.text.empty() ? "?" : pattern.as_glob();
  for (char& c : result) {
    if (glob_matches(glob, {&c, 1})) c = operation.front() == '^' ? to_upper(c) : to_lower(c);
    if (operation.size() == 1) break;
  }
  return result;
}

}  // namespace

bool is_ascii(std::string_view text) {
  return std::ranges::all_of(text, [](char c) { return static_cast<unsigned char>(c) < 0x80; });
}

std::optional<std::string> apply_operation(std::string_view value, std::string_view operation, const Word& pattern,
                                           std::string_view replacement, Budget& budget) {
  const char kind = operation.front();
  const bool changes_case = kind == '^' || kind == ',';
  if (pattern.has(Part::Kind::unknown) || (kind == '/' && contains(replacement, '&'))) return std::nullopt;
  if ((changes_case || !pattern.known()) &&
      (value.size() > kLongestForWildcards || !is_ascii(value) || contains(pattern.text, '('))) {
    return std::nullopt;
  }
  if (changes_case) return change_case(value, operation, pattern);
  const Matcher matcher(pattern, budget);
  if (operation == "/" || operation == "//") {
    if (pattern.text.empty()) return std::string(value);
    return replace_within(value, matcher, replacement, operation == "//", budget, pattern.span);
  }
  const bool at_end = operation.back() == '%';
  const std::optional<std::size_t> size = matcher.length(value, at_end, operation.size() == 2);
  if (!size) return std::string(value);
  return at_end ? concat({value.substr(0, value.size() - *size), replacement})
                : concat({replacement, value.substr(*size)});
}

std::optional<Span> select_range(std::size_t size, std::int64_t offset, std::optional<std::int64_t> length) {
  const auto count = static_cast<std::int64_t>(size);
  const std::int64_t start = offset < 0 ? count + offset : offset;
  if (start < 0 || start > count) return Span{};
  const std::int64_t end = !length ? count : *length < 0 ? count + *length : start + std::min(*length, count - start);
  if (end < start) return std::nullopt;
  return Span{static_cast<std::size_t>(start), static_cast<std::size_t>(end)};
}

}  // namespace argvet
