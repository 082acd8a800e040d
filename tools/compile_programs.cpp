// compile_programs OUTPUT SPECS.json... writes the built-in programs as constant C++ tables, with an index of names.
// Files in a folder named "options" come last, and add to the specs.

#include <algorithm>
#include <filesystem>
#include <fstream>
#include <iostream>
#include <map>
#include <set>
#include <sstream>
#include <vector>

#include "programs/format/spec_reader.hpp"

namespace argvet {
namespace {

/// Spells values as C++. An array is declared first and then named.
class ProgramWriter {
 public:
  static std::string spell(std::string_view text) {
    return text.empty() ? "{}" : concat({"{R\"spec(", text, ")spec\", ", std::to_string(text.size()), "}"});
  }
  static std::string spell(std::size_t number) { return std::to_string(number) + "U"; }
  static std::string spell(bool value) { return value ? "true" : "false"; }
  static std::string spell(Traits traits) { return "{" + std::to_string(traits.bits) + "U}"; }
  std::string spell(const Describer& describer) {
    if (describer.name.empty()) return "{}";
    describers.insert(concat({"void describe_", describer.name, "(Call&);\n"}));
    return concat({"{", spell(describer.name), ", describe_", describer.name, "}"});
  }
  static std::string spell(Access value) { return enumerator("Access", value); }
  static std::string spell(Machine value) { return enumerator("Machine", value); }
  static std::string spell(Language value) { return enumerator("Language", value); }
  static std::string spell(SideEffects value) { return enumerator("SideEffects", value); }
  static std::string spell(Selector::Source value) { return enumerator("Selector::Source", value); }
  static std::string spell(WordRole::Kind value) { return enumerator("WordRole::Kind", value); }

  std::string spell(const Subcommand& value) { return fields(value.path, value.syntax); }
  std::string spell(const CredentialMark& value) { return fields(value.when, value.words); }
  std::string spell(const ProgramExample& value) { return fields(value.command, value.summary); }
  // A structured binding stops compiling when a field is added, so none can be forgotten.
  std::string spell(const Syntax& value) {
    const auto& [a, b, c, d, e, f, g, h, i, j, k, l, m] = value;
    return fields(a, b, c, d, e, f, g, h, i, j, k, l, m);
  }
  std::string spell(const Selector& value) {
    const auto& [a, b, c, d] = value;
    return fields(a, b, c, d);
  }
  std::string spell(const WordRole& value) {
    const auto& [a, b, c] = value;
    return fields(a, b, c);
  }
  std::string spell(const FormCondition& value) {
    const auto& [a, b, c, d, e] = value;
    return fields(a, b, c, d, e);
  }
  std::string spell(const ProgramForm& value) {
    const auto& [a, b, c, d, e, f, g, h, i, j, k, l, m, n, o] = value;
    return fields(a, b, c, d, e, f, g, h, i, j, k, l, m, n, o);
  }
  std::string spell(const Program& value) {
    const auto& [a, b, c, d, e, f, g, h, i, j] = value;
    return fields(a, b, c, d, e, f, g, h, i, j);
  }

  template <class T>
  std::string spell(std::span<const T> items) {
    std::string elements;
    for (const T& item : items) elements += concat({"    ", spell(item), ",\n"});
    return table(type_name<T>(), elements);
  }

  /// Equal tables are one.
  std::string table(std::string_view type, const std::string& elements) {
    if (elements.empty()) return "{}";
    const auto [entry, is_new] =
        tables_.try_emplace(concat({type, elements}), "kTable" + std::to_string(tables_.size()));
    if (is_new) declarations += concat({"constexpr ", type, " ", entry->second, "[] = {\n", elements, "};\n"});
    return entry->second;
  }

  std::string declarations;
  /// The declarations of the describers that the specs name. A misspelt one does not link.
  std::set<std::string> describers;

 private:
  template <class Enum>
  static std::string enumerator(std::string_view type, Enum value) {
    return concat({type, "{", std::to_string(static_cast<int>(value)), "}"});
  }

  template <class... Fields>
  std::string fields(const Fields&... values) {
    std::string text = "{";
    ((text += spell(values) + ", "), ...);
    return text + "}";
  }

  template <class T>
  static std::string_view type_name() {
    return std::is_same_v<T, Program>          ? "Program"
           : std::is_same_v<T, Subcommand>     ? "Subcommand"
           : std::is_same_v<T, ProgramForm>    ? "ProgramForm"
           : std::is_same_v<T, Selectors>      ? "Selectors"
           : std::is_same_v<T, CredentialMark> ? "CredentialMark"
           : std::is_same_v<T, WordRole>       ? "WordRole"
           : std::is_same_v<T, Selector>       ? "Selector"
                                               : "ProgramExample";
  }

  std::map<std::string, std::string> tables_;
};

struct Catalog {
  std::vector<Program> programs;
  /// Each name's index in `programs`.
  std::map<std::string_view, std::size_t> rows;

  void add_spec(const JsonPlace& place, std::string_view names) {
    const Program& program = programs.emplace_back(read_spec(place, names, nullptr, true));
    if (program.alias_of.empty() && program.examples.empty()) place.fail("a built-in program needs examples");
    for (const std::string_view name : Split(program.names, '|')) {
      if (!rows.emplace(name, programs.size() - 1).second) place.fail(concat({"`", name, "` is described twice"}));
    }
  }

  /// Some members of a family get a row of their own.
  void add_options(const JsonPlace& place, std::string_view names) {
    const auto first = rows.find(*Split(names, '|'));
    if (first == rows.end()) place.fail("no spec describes this program");
    const std::size_t row = first->second;
    Program program = read_spec(place, names, &programs[row], true);
    program.syntax.options_end_at = programs[row].syntax.options_end_at;
    if (names == program.names) {
      program.examples = programs[row].examples;
      programs[row] = program;
      return;
    }
    programs.push_back(program);
    for (const std::string_view name : Split(names, '|')) {
      const auto entry = rows.find(name);
      if (entry == rows.end() || entry->second != row) place.fail(concat({"`", name, "` has another spec"}));
      entry->second = programs.size() - 1;
    }
  }
};

Catalog read_catalog(Arena& arena, std::span<char*> files) {
  Catalog catalog;
  for (const char* file : files) {
    std::ostringstream text;
    text << std::ifstream(file).rdbuf();
    const nlohmann::json document = parse_json_file(text.str(), file);
    const bool lists_options = std::filesystem::path(file).parent_path().filename() == "options";
    JsonPlace{document, file, {}, arena}.members([&](std::string_view key, const JsonPlace& place) {
      for (const std::string_view names : Split(key, ','))
        lists_options ? catalog.add_options(place, trim(names)) : catalog.add_spec(place, trim(names));
    });
  }
  return catalog;
}

std::string compile(std::span<char*> files) {
  Arena arena;
  const Catalog catalog = read_catalog(arena, files);
  ProgramWriter writer;
  const std::string all = writer.spell(std::span<const Program>(catalog.programs));
  std::string exact;
  std::string prefixes;
  for (const auto& [name, row] : catalog.rows) {
    (name.ends_with('*') ? prefixes : exact) +=
        concat({"    {", ProgramWriter::spell(name), ", &", all, "[", std::to_string(row), "]},\n"});
  }
  const std::string index =
      concat({all, ", ", writer.table("NamedProgram", exact), ", ", writer.table("NamedProgram", prefixes)});
  return concat({"// Generated from src/programs/specs by tools/compile_programs.cpp.\n",
                 "#include \"programs/catalog.hpp\"\n\nnamespace argvet {\n", separated(writer.describers, ""),
                 "namespace {\n", writer.declarations, "constexpr BuiltInPrograms kBuiltIn{", index,
                 "};\n}\nconst BuiltInPrograms& built_in_programs() { return kBuiltIn; }\n}\n"});
}

}  // namespace
}  // namespace argvet

int main(int argc, char** argv) {
  try {
    if (argc < 3) throw std::invalid_argument("usage: compile_programs OUTPUT SPECS.json...");
    const std::string tables = argvet::compile({argv + 2, argv + argc});
    return std::ofstream(argv[1]) << tables << std::flush ? 0 : 1;
  } catch (const std::exception& error) {
    std::cerr << error.what() << '\n';
    return 1;
  }
}
