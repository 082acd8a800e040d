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

/// The name that a pattern without wildcards stands for.
std::optional<std::string> plain_name(std::string_view pattern) {
  std::string name;
  for (std::size_t i = 0; i < pattern.size(); ++i) {
    if (contains("*?[", pattern[i])) return std::nullopt;
    if (pattern[i] == '\\' && i + 1 < pattern.size()) ++i;
    name += pattern[i];
  }
  return name;
}

/// Adds what `component` matches in `folder`. For `**` that is the folder and all folders below it, or as the last
/// component all that they hold. Returns whether it got through.
bool add_matches(const std::string& folder, std::string_view component, bool is_last, GlobOptions options,
                 const FolderLister& list, std::vector<std::string>& matches) {
  const bool spans_folders = std::exchange(options.any_depth, false) && is_globstar(component);
  if (spans_folders && !is_last) matches.push_back(folder);
  for (std::vector<std::string> pending = {folder}; !pending.empty();) {
    const std::string parent = std::move(pending.back());
    pending.pop_back();
    const auto children = list(parent.empty() ? "/" : parent);
    if (!children) return false;
    for (const Workspace::Child& child : *children) {
      if (!glob_matches_path(component, child.name, options)) continue;
      const bool is_folder = child.entry == Workspace::Entry::directory;
      if (spans_folders && is_folder) pending.push_back(concat({parent, "/", child.name}));
      if (!spans_folders || is_folder || is_last) matches.push_back(concat({parent, "/", child.name}));
    }
  }
  return true;
}

}  // namespace

std::optional<std::vector<std::string>> expand_glob(std::string_view pattern, GlobOptions options,
                                                    const FolderLister& list) {
  std::vector<std::string> paths = {""};
  for (const std::string_view component : Split(pattern, '/')) {
    if (component.empty()) continue;
    const std::optional<std::string> name = plain_name(component);
    const bool is_last = component.data() + component.size() == pattern.data() + pattern.size();
    std::vector<std::string> next;
    for (const std::string& folder : paths) {
      if (name) {
        next.push_back(concat({folder, "/", *name}));
      } else if (!add_matches(folder, component, is_last, options, list, next)) {
        return std::nullopt;
      }
    }
    paths = std::move(next);
  }
  return paths;
}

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
