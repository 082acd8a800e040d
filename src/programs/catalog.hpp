#pragma once

#include <span>
#include <string_view>

#include "programs/format/spec.hpp"

namespace argvet {

/// The specs in programs/specs, as tools/compile_programs.cpp writes them.
struct BuiltInPrograms {
  std::span<const Program> programs;
  /// Sorted.
  std::span<const NamedProgram> names;
  /// The names that end in `*`.
  std::span<const NamedProgram> prefixes;
};

const BuiltInPrograms& built_in_programs();

/// Looks up a base name, also without its version or `.exe`; `$NAME` for a variable. The last of `configured` with the
/// name comes before a built-in one. Null for an unknown program.
const Program* find_program(std::string_view name, std::span<const NamedProgram> configured = {});

}  // namespace argvet
