#include "base/glob.hpp"

#include <fnmatch.h>

#include "base/text.hpp"

namespace argvet {
namespace {

constexpr bool is_special(char c) { return c == '*' || c == '?' || c == '[' || c == '\\'; }

bool matches(std::string_view pattern, std::string_view text, int flags) {
  // Most patterns are plain, or differ from the text before their first wildcard or at their end.
  std::size_t plain = 0;
  for (; plain < pattern.size() && !is_special(pattern[plain]); ++plain) {
    if (plain == text.size() || text[plain] != pattern[plain]) return false;
  }
  if (plain == pattern.size()) return plain == text.size();
  if (!is_special(pattern.back()) && pattern.back() != ']' && !text.ends_with(pattern.back())) return false;
  return fnmatch(std::string(pattern).c_str(), std::string(text).c_str(), flags) == 0;
}

}  // namespace

bool glob_matches(std::string_view pattern, std::string_view text) { return matches(pattern, text, 0); }

bool glob_matches_path(std::string_view pattern, std::string_view path) {
  return matches(pattern, path, FNM_PATHNAME | FNM_PERIOD);
}

bool matches_one_of(std::string_view text, std::string_view patterns) {
  for (const std::string_view pattern : Split(patterns, '|')) {
    if (glob_matches(pattern, text)) return true;
  }
  return false;
}

std::string escape_glob(std::string_view text) {
  std::string pattern;
  for (const char c : text) {
    if (is_special(c)) pattern += '\\';
    pattern += c;
  }
  return pattern;
}

}  // namespace argvet
