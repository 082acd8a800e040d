#include "flow/path.hpp"

#include "paths/classes.hpp"
#include "paths/glob.hpp"
#include "paths/paths.hpp"

namespace argvet {
namespace {

/// The path that an unknown at the start of a word stands for, if one does.
std::optional<Path> start_of(Arena& arena, const Unknown& unknown, const Path& directory,
                             const Environment& environment) {
  switch (unknown.source) {
    case Unknown::Source::temporary: return fixed_path(arena.join({environment.temp_dir, "/tmp.XXXXXX", unknown.name}));
    case Unknown::Source::pipe: return fixed_path("/dev/fd/63");
    case Unknown::Source::home:
      return fixed_path(unknown.name.empty()     ? kRemoteHome
                        : unknown.name == "root" ? "/root"
                                                 : arena.join({"/home/", unknown.name}));
    case Unknown::Source::found: {
      Path below = resolve(arena, *unknown.word, directory, environment);
      const bool is_glob = below.has_pattern || below.has_unknown || !below.rooted;
      below.spelled = arena.join({is_glob ? below.spelled : escape_glob(below.spelled), "/*"});
      below.has_unknown = true;
      return below;
    }
    default: return std::nullopt;
  }
}

std::string as_glob(const Path& path) { return path.fixed() ? escape_glob(path.spelled) : std::string(path.spelled); }

}  // namespace

std::string Path::fixed_prefix() const {
  if (fixed() || !rooted) return std::string(rooted ? text : "");
  std::string prefix;
  for (std::size_t at = 0; at < text.size(); ++at) {
    if (contains("*?[", text[at])) return prefix.substr(0, std::max<std::size_t>(1, prefix.rfind('/')));
    prefix += text[at] == '\\' && at + 1 < text.size() ? text[++at] : text[at];
  }
  return prefix;
}

bool Path::may_name(std::string_view path) const {
  if (!rooted || has_unknown) return false;
  return has_pattern ? glob_matches_path(text, path, globbing) : text == path;
}

Path resolve(Arena& arena, const Word& word, const Path& directory, const Environment& environment) {
  Path path = directory;
  Word rest = word;
  std::string_view separator = "/";
  if (const Unknown* first = word.leading_unknown(); first != nullptr && first->source != Unknown::Source::number) {
    const std::optional<Path> start = start_of(arena, *first, directory, environment);
    path = start.value_or(Path{.has_unknown = true});
    if (start) rest = slice(arena, word, word.parts.front().text.size());
    separator = "";
  } else if (word.text.starts_with('/')) {
    path = {.rooted = true};
    separator = "";
  } else if (directory.spelled.ends_with('/') || directory.spelled.empty()) {
    separator = "";
  }
  const Path base = path;
  path.has_pattern = path.has_pattern || rest.has(Part::Kind::pattern);
  path.has_unknown = path.has_unknown || rest.has(Part::Kind::unknown);
  path.spelled = path.fixed() ? arena.join({base.spelled, separator, rest.text})
                              : arena.join({as_glob(base), separator, rest.as_glob()});
  path.trailing_slash = word.text.ends_with('/') || word.text.ends_with("/.");
  path.text = is_normal_path(path.spelled)
                  ? path.spelled
                  : arena.keep_text(std::string_view(normal_path("/", path.spelled)).substr(path.rooted ? 0 : 1));
  return path;
}

bool is_temporary(const Path& path, const Environment& environment) {
  if (!path.rooted) return false;
  // A home directory is none the less one for lying there.
  const auto lies_in = [&](std::string_view folder) {
    return is_below(path.text, folder) &&
           !(is_below(environment.home, folder) && is_within(path.text, environment.home));
  };
  if (environment.temp_dir != "/" && lies_in(environment.temp_dir)) return true;
  return std::ranges::any_of(temporary_folders(), lies_in);
}

}  // namespace argvet
