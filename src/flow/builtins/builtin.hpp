#pragma once

#include "flow/walk/step.hpp"

namespace argvet::flow {

/// One run of a builtin, with a copy of the state for it to change.
struct Builtin {
  Walker& walker;
  const Invocation& invocation;
  /// The command as written, unless a launcher ran it.
  const syntax::Node* node;
  State& state;
  const Context& context;

  Arena& arena() const { return walker.arena; }
  ExpansionContext& expansion() const { return walker.expansion; }
  std::span<const Word> words() const { return invocation.argv.subspan(1); }
  Arguments parsed(const Syntax& syntax) const { return parse_arguments(walker.arena, words(), syntax); }
  bool in_zsh() const { return state.options.has(ShellOption::zsh); }
  /// The first argument as a number, which is 1 if there is none.
  std::optional<std::int64_t> count() const {
    return words().empty() ? 1 : words().front().known() ? parse_integer(words().front().text) : std::nullopt;
  }
};

// aliases.cpp
Outcome run_alias(Builtin& self);

// directories.cpp
Outcome run_cd(Builtin& self);
Outcome run_dirs(Builtin& self);

// declarations.cpp
Outcome run_declare(Builtin& self);
Outcome run_unset(Builtin& self);

// input.cpp
Outcome run_read(Builtin& self);
Outcome run_mapfile(Builtin& self);

// options.cpp
Outcome run_set(Builtin& self);
Outcome run_shopt(Builtin& self);
Outcome run_setopt(Builtin& self);

// traps.cpp
Outcome run_trap(Builtin& self);

}  // namespace argvet::flow
