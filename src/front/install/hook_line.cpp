#include "front/install/hook_line.hpp"

#include <unistd.h>

#include <algorithm>

#include "base/process.hpp"
#include "base/text.hpp"
#include "front/install/kept_program.hpp"
#include "hosts/common/payload.hpp"
#include "paths/paths.hpp"

namespace argvet {
namespace {

/// Tried after the `PATH`, which is short in a host that was started from a desktop. A relative one is in the home.
constexpr std::string_view kUsualPrograms = ".local/bin/argvet|/usr/local/bin/argvet|/opt/homebrew/bin/argvet";

/// A host may count a hook as failed if it cannot write the whole payload, so that is read first.
std::string without_program(const Host& host, bool fail_closed) {
  const std::string_view pass = host.replies.pass.json;
  const std::string answer = fail_closed    ? R"(echo "This project needs argvet, which is not installed." >&2; exit 2)"
                             : pass.empty() ? "exit 0"
                                            : concat({"echo ", pass});
  return "cat >/dev/null 2>&1; " + answer;
}

}  // namespace

std::string hook_line(const Host& host, std::string_view program) {
  const bool plain = std::ranges::all_of(program, [](char c) { return is_name_char(c) || contains("/.-+", c); });
  return concat({plain ? std::string(program) : single_quoted(program), " hook --host ", host.name});
}

std::string project_hook_line(const Host& host, bool fail_closed) {
  std::string places = concat({R"("${XDG_DATA_HOME:-$HOME/.local/share}/)", kKeptProgram, R"(" argvet)"});
  for (const std::string_view path : Split(kUsualPrograms, '|'))
    places += concat({path.starts_with('/') ? " " : " ~/", path});
  // The user's shell may be fish. A variable marks the entry, since an older argvet would refuse an unknown option.
  return concat({"/bin/sh -c 'for argvet in ", places, R"(; do command -v "$argvet" >/dev/null && )",
                 kProjectEntryVariable, R"(=1 exec "$argvet")", hook_line(host, ""), "; done; ",
                 without_program(host, fail_closed), "'"});
}

bool is_project_hook_line(const Host& host, std::string_view line) {
  return line == project_hook_line(host, false) || line == project_hook_line(host, true);
}

std::optional<std::string> program_for_projects(const Environment& environment) {
  if (std::string kept = kept_program(environment); access(kept.c_str(), X_OK) == 0) return kept;
  if (std::optional<std::string> listed = find_on_path("argvet")) return listed;
  for (const std::string_view place : Split(kUsualPrograms, '|')) {
    if (std::string path = normal_path(environment.home, place); access(path.c_str(), X_OK) == 0) return path;
  }
  return std::nullopt;
}

bool was_installed(const Host& host, std::string_view line, std::string_view program) {
  const std::string ending = hook_line(host, "");
  if (!line.ends_with(ending)) return is_project_hook_line(host, line);
  const std::string_view word = line.substr(0, line.size() - ending.size());
  const bool one_path =
      (word.starts_with('/') && !contains(word, ' ')) || (word.starts_with("'/") && word.ends_with('\''));
  return line == hook_line(host, program) || (one_path && base_name(word).starts_with("argvet"));
}

bool runs_argvet(const Host& host, std::string_view line, std::string_view program) {
  return line.find(" hook", line.find("argvet")) != npos || was_installed(host, line, program);
}

}  // namespace argvet
