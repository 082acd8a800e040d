#pragma once

#include <string_view>

#include "base/text.hpp"
#include "paths/paths.hpp"

namespace argvet {

/// The shells whose scripts can be read as bash.
inline constexpr std::string_view kShells = "sh|bash|dash|ash|ksh|zsh";

/// The word that names the program in a command such as "/usr/bin/env bash -eu", past `env` and `busybox`.
inline std::string_view program_in(std::string_view command) {
  for (command = trim(command); !command.empty();) {
    const std::string_view word = command.substr(0, command.find_first_of(" \t"));
    command = trim(command.substr(word.size()));
    if (!word.starts_with('-') && !contains(word, '=') && !is_one_of(base_name(word), "env|busybox")) return word;
  }
  return {};
}

/// The name of the program that the first line of `script`, which starts with `#!`, runs it with.
inline std::string_view interpreter_of(std::string_view script) {
  return base_name(program_in(script.substr(2, script.find_first_of("\r\n") - 2)));
}

}  // namespace argvet
