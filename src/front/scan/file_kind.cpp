#include "front/scan/file_kind.hpp"

#include <algorithm>
#include <string>

#include "base/paths.hpp"
#include "base/text.hpp"
#include "front/common/encoding.hpp"

namespace argvet {
namespace {

/// The program that a shebang line starts, also through `env` or `busybox`.
std::string_view interpreter_in(std::string_view line) {
  for (line = trim(line); !line.empty();) {
    const std::string_view word = line.substr(0, line.find_first_of(" \t"));
    line = trim(line.substr(word.size()));
    if (word.starts_with('-') || contains(word, '=')) continue;
    if (!is_one_of(base_name(word), "env|busybox")) return base_name(word);
  }
  return {};
}

}  // namespace

FileKind kind_of_language(std::string_view name) {
  const std::string lower = lower_case(name);
  if (is_one_of(lower, "sh|bash|dash|ash|shell|shellscript|shell-script")) return FileKind::script;
  if (is_one_of(lower, "zsh|ksh|mksh|bats")) return FileKind::dialect;
  return is_one_of(lower, "md|markdown|mdx|mdc") ? FileKind::markdown : FileKind::other;
}

FileKind kind_of_file(std::string_view path, std::string_view head) {
  const std::string_view name = base_name(path);
  const std::size_t dot = name.rfind('.');
  const FileKind by_extension = dot == npos ? FileKind::other : kind_of_language(name.substr(dot + 1));
  head = without_byte_order_mark(head);
  if (head.starts_with("#!") && by_extension != FileKind::markdown) {
    return kind_of_language(interpreter_in(head.substr(2, head.find_first_of("\r\n") - 2)));
  }
  // zsh's completion functions have this line in place of a shebang.
  if (by_extension == FileKind::script && head.starts_with("#compdef ")) return FileKind::dialect;
  if (is_one_of(name, ".bashrc|.bash_profile|.bash_login|.bash_logout|.bash_aliases|.profile|.envrc")) {
    return FileKind::script;
  }
  return is_one_of(name, ".zshrc|.zshenv|.zprofile|.zlogin") ? FileKind::dialect : by_extension;
}

}  // namespace argvet
