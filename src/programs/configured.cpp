#include "programs/configured.hpp"

#include "programs/catalog.hpp"
#include "programs/format/spec_reader.hpp"

namespace argvet {
namespace {

void add_family(const JsonPlace& place, std::string_view names, std::vector<NamedProgram>& programs) {
  const Program* fresh = place.arena.keep(read_spec(place, names, nullptr, false));
  for (const std::string_view name : Split(fresh->names, '|')) {
    const Program* known = find_program(name, programs);
    if (known != nullptr && !known->alias_of.empty()) known = find_program(known->alias_of, programs);
    const bool extends = known != nullptr && known->alias_of.empty() && fresh->alias_of.empty();
    programs.push_back({name, extends ? place.arena.keep(read_spec(place, name, known, false)) : fresh});
  }
}

}  // namespace

void add_configured_programs(const JsonPlace& place, std::vector<NamedProgram>& programs) {
  place.separate_members([&](std::string_view key, const JsonPlace& spec) {
    if (key.empty()) spec.fail("a name must not be empty");
    for (const std::string_view names : Split(key, ',')) add_family(spec, trim(names), programs);
  });
  place.members([&](std::string_view, const JsonPlace& spec) {
    const Program* target = spec.value.is_string() ? find_program(spec.text(), programs) : nullptr;
    if (target != nullptr && !target->alias_of.empty()) spec.fail("this names an alias: name the program itself");
  });
}

}  // namespace argvet
