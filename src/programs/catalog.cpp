#include "programs/catalog.hpp"

#include <algorithm>

namespace argvet {
namespace {

const Program* last_named(std::span<const NamedProgram> programs, std::string_view name) {
  for (auto each = programs.rbegin(); each != programs.rend(); ++each) {
    const std::string_view stem = each->name.substr(0, each->name.size() - 1);
    if (each->name.ends_with('*') ? name.starts_with(stem) : name == each->name) return each->program;
  }
  return nullptr;
}

const Program* named_exactly(std::string_view name, std::span<const NamedProgram> configured) {
  if (const Program* program = last_named(configured, name)) return program;
  const BuiltInPrograms& built_in = built_in_programs();
  const auto entry = std::ranges::lower_bound(built_in.names, name, {}, &NamedProgram::name);
  return entry != built_in.names.end() && entry->name == name ? entry->program : last_named(built_in.prefixes, name);
}

}  // namespace

const Program* find_program(std::string_view name, std::span<const NamedProgram> configured) {
  if (name.empty()) return nullptr;
  if (const Program* program = named_exactly(name, configured)) return program;
  if (name.starts_with('$')) return nullptr;
  if (name.ends_with(".exe")) return named_exactly(name.substr(0, name.size() - 4), configured);
  const std::string_view unversioned = name.substr(0, name.find_last_not_of("0123456789.-") + 1);
  return unversioned.size() < name.size() && unversioned.size() > 2 ? named_exactly(unversioned, configured) : nullptr;
}

}  // namespace argvet
