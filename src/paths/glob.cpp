#include "paths/glob.hpp"

#include <fnmatch.h>

#include <utility>
#include <vector>

#include "base/char_set.hpp"
#include "base/text.hpp"

namespace argvet {
namespace {

constexpr CharSet kSpecial([](char c) { return contains("*?[\\", c); });

/// False if the first or the last characters already rule out a match.
inline bool ends_agree(std::string_view pattern, std::string_view text) {
  if (pattern.empty() || text.empty()) return true;
  return (pattern.front() == text.front() || kSpecial.has(pattern.front())) &&
         (pattern.back() == text.back() || kSpecial.has(pattern.back()) || pattern.back() == ']');
}

bool matches(std::string_view pattern, std::string_view text, int flags) {
  // Most patterns are plain, or differ from the text before their first wildcard.
  std::size_t plain = 0;
  for (; plain < pattern.size() && !kSpecial.has(pattern[plain]); ++plain) {
    if (plain == text.size() || text[plain] != pattern[plain]) return false;
  }
  if (plain == pattern.size()) return plain == text.size();
  return ends_agree(pattern, text) && fnmatch(std::string(pattern).c_str(), std::string(text).c_str(), flags) == 0;
}

bool matches_at_any_depth(std::string_view pattern, std::string_view path, GlobOptions options) {
  options.any_depth = false;
  std::vector<std::string_view> names;
  for (const std::string_view name : Split(path, '/')) names.push_back(name);
  // Whether the pattern so far matches that many names.
  std::vector<bool> reached(names.size() + 1);
  reached.front() = true;
  for (const std::string_view component : Split(pattern, '/')) {
    const bool repeats = is_globstar(component);
    std::vector<bool> next = repeats ? reached : std::vector<bool>(reached.size());
    for (std::size_t at = 0; at < names.size(); ++at) {
      if ((repeats ? next : reached)[at] && glob_matches_path(component, names[at], options)) next[at + 1] = true;
    }
    reached = std::move(next);
  }
  return reached.back();
}

}  // namespace

bool glob_matches(std::string_view pattern, std::string_view text) { return matches(pattern, text, 0); }

bool glob_matches_path(std::string_view pattern, std::string_view path, GlobOptions options) {
  if (options.any_depth) return matches_at_any_depth(pattern, path, options);
  const int flags = FNM_PATHNAME | (options.hidden_files ? 0 : FNM_PERIOD);
  return options.any_case ? matches(lower_case(pattern), lower_case(path), flags) : matches(pattern, path, flags);
}

bool matches_one_of(std::string_view text, std::string_view patterns) {
  for (const std::string_view pattern : Split(patterns, '|')) {
    if (ends_agree(pattern, text) && glob_matches(pattern, text)) return true;
  }
  return false;
}

bool matches_one_of(std::string_view text, std::span<const std::string_view> patterns) {
  for (const std::string_view pattern : patterns) {
    if (ends_agree(pattern, text) && glob_matches(pattern, text)) return true;
  }
  return false;
}

std::string escape_glob(std::string_view text) {
  std::string pattern;
  for (const char c : text) {
    if (kSpecial.has(c)) pattern += '\\';
    pattern += c;
  }
  return pattern;
}

}  // namespace argvet
