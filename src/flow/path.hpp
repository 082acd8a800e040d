#pragma once

#include <string>
#include <string_view>

#include "base/request.hpp"
#include "expand/word.hpp"
#include "paths/glob.hpp"

namespace argvet {

/// Stands for the home directory of another machine.
inline constexpr std::string_view kRemoteHome = "/home/~";

/// A word read as a path, in some directory.
struct Path {
  /// Absolute and normal if `rooted`; else normal and relative to whatever is not known. Unless `fixed`, it is a shell
  /// pattern in which `*` also stands for each unknown part.
  std::string_view text;
  /// Whether it is known where the path starts.
  bool rooted = false;
  bool has_pattern = false;
  bool has_unknown = false;
  /// It ends in `/` or `/.`, so a symbolic link at its end is followed.
  bool trailing_slash = false;
  /// Like `text`, but with `..` left for the kernel to resolve.
  std::string_view spelled;
  GlobOptions globbing;

  bool fixed() const { return rooted && !has_pattern && !has_unknown; }
  /// The deepest folder that certainly holds everything the path may name, or the path itself if it is fixed.
  /// Empty unless `rooted`.
  std::string fixed_prefix() const;
  /// Whether it may name the absolute, normal `path`. An unknown part is not taken to match anything.
  bool may_name(std::string_view path) const;

  bool operator==(const Path&) const = default;
};

inline Path fixed_path(std::string_view normal) { return {.text = normal, .rooted = true, .spelled = normal}; }

/// Reads `word` as a path relative to `directory`.
Path resolve(Arena& arena, const Word& word, const Path& directory, const Environment& environment);

/// Whether everything that `path` may name lies below a temporary directory.
bool is_temporary(const Path& path, const Environment& environment);

}  // namespace argvet
