#pragma once

#include <string>
#include <string_view>
#include <vector>

// Paths as text. Nothing here looks at the file system.
namespace argvet {

/// `path` made absolute against `directory`, without `.`, `..`, doubled or trailing slashes.
std::string normal_path(std::string_view directory, std::string_view path);
/// Whether `path` is absolute and `normal_path` would leave it as it is.
bool is_normal_path(std::string_view path);

/// `name` within `folder`. Either may be empty.
std::string join(std::string_view folder, std::string_view name);
/// The reverse, for a path within `folder`.
std::string_view relative_to(std::string_view folder, std::string_view path);

/// What follows the last slash, trailing slashes aside.
std::string_view base_name(std::string_view path);

/// As `dirname` prints it.
std::string_view parent_of(std::string_view path);

/// `path`, its parent, and so on up to the root.
std::vector<std::string_view> path_and_parents(std::string_view path);

/// Whether `path` is `folder` or lies below it. Both are normal paths; nothing is within an empty `folder`.
bool is_within(std::string_view path, std::string_view folder);

/// Whether `path` lies strictly below `folder`.
inline bool is_below(std::string_view path, std::string_view folder) {
  return path != folder && is_within(path, folder);
}

}  // namespace argvet
