#pragma once

#include <functional>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "base/workspace.hpp"

namespace argvet {

/// The shell options that make a pattern match more files.
struct GlobOptions {
  /// A component `**` stands for any number of folders.
  bool any_depth = false;
  /// Wildcards match a leading dot.
  bool hidden_files = false;
  bool any_case = false;

  bool operator==(const GlobOptions&) const = default;
};

/// Whether the component of a pattern stands for any number of folders, given `any_depth`.
inline bool is_globstar(std::string_view component) { return component == "**" || component == "***"; }

/// Whether the shell pattern (`*`, `?`, `[…]`, and `\` to escape) matches all of `text`. No character is special in
/// `text`, as in a `case` statement.
bool glob_matches(std::string_view pattern, std::string_view text);

/// The same for file names: by default no wildcard matches a `/` or a leading dot.
bool glob_matches_path(std::string_view pattern, std::string_view path, GlobOptions options = {});

/// Whether `text` matches one of `patterns`, which are written "a*|b".
bool matches_one_of(std::string_view text, std::string_view patterns);
/// The same for a table, which is quicker if there are many.
bool matches_one_of(std::string_view text, std::span<const std::string_view> patterns);

/// What a folder holds: no children if it is no folder, and nothing to give up the search.
using FolderLister = std::function<std::optional<std::vector<Workspace::Child>>(const std::string& folder)>;

/// The paths that an absolute pattern matches, one component at a time as in the shell. A name without wildcards is
/// taken on trust, so a path may be missing. Nothing if `list` gave up.
std::optional<std::vector<std::string>> expand_glob(std::string_view pattern, GlobOptions options,
                                                    const FolderLister& list);

/// The pattern that matches only `text`.
std::string escape_glob(std::string_view text);

}  // namespace argvet
