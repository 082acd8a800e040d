#pragma once

#include <functional>
#include <span>
#include <string_view>

#include "programs/program.hpp"

namespace argvet {

/// An argv, as its program's spec reads it.
struct ProgramUsage {
  /// With an alias resolved.
  std::string_view name;
  /// Both are null for an unknown program.
  const Program* program = nullptr;
  const ProgramForm* form = nullptr;
  Arguments args;
  /// So far as the spec tells: a describer may find more.
  SideEffects side_effects = SideEffects::any;
};

/// Whether an unknown value is sure not to start with a dash, by what made it. May be empty.
using IsNoOption = std::function<bool(const Unknown&)>;

/// `name` is the base name of `argv[0]`, or `$NAME` for a variable. `environment` holds the assignments before it.
ProgramUsage read_usage(Arena& arena, std::string_view name, std::span<const Word> argv,
                        std::span<const Assignment> environment, std::span<const NamedProgram> configured,
                        const IsNoOption& is_no_option = {});

/// Fills in what `call` does, by its form's roles and describer.
void describe_call(Call& call);

}  // namespace argvet
