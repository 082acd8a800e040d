// compile_packs TABLES.cpp NAMES.hpp PACK.json... writes the built-in packs as constant C++ tables, and a header with
// their rule ids and refinements.

#include <filesystem>
#include <fstream>
#include <iostream>
#include <set>
#include <sstream>

#include "base/json_place.hpp"
#include "base/text.hpp"
#include "rules/format/index.hpp"
#include "rules/format/rule_file.hpp"

namespace argvet {
namespace {

/// Spells values as C++. An array is declared first and then named.
class TableWriter {
 public:
  std::string spell(std::string_view text) {
    std::ostringstream out;
    out << "{\"";
    for (const char c : text) {
      const auto byte = static_cast<unsigned char>(c);
      if (byte < 0x20 || byte > 0x7e || contains("\"\\?", c)) {
        out << '\\' << (byte >> 6) << ((byte >> 3) & 7) << (byte & 7);
      } else {
        out << c;
      }
    }
    out << "\", " << text.size() << '}';
    return out.str();
  }
  std::string spell(std::size_t number) { return std::to_string(number) + "U"; }
  std::string spell(bool value) { return value ? "true" : "false"; }
  std::string spell(Verdict verdict) { return concat({"Verdict::", name_of(verdict)}); }
  std::string spell(Scope scope) { return concat({"Scope{", std::to_string(static_cast<int>(scope)), "}"}); }
  std::string spell(const FlagValues& value) { return fields(value.flag, value.values); }
  std::string spell(const ArgPath& value) { return fields(value.root, value.segments); }

  // A structured binding stops compiling when a field is added, so none can be forgotten.
  std::string spell(const Pattern& pattern) {
    const auto& [a, b, c, d, e, f, g, h, i, j, k, l, m, n, o, p, q, r, s] = pattern;
    return fields(a, b, c, d, e, f, g, h, i, j, k, l, m, n, o, p, q, r, s);
  }
  std::string spell(const Rule& rule) {
    const auto& [a, b, c, d, e, f, g, h, i, j, k, l, m] = rule;
    return fields(a, b, c, d, e, f, g, h, i, j, k, l, m);
  }

  template <class T>
  std::string spell(std::span<const T> items) {
    if (items.empty()) return "{}";
    std::string elements;
    for (const T& item : items) elements += concat({"    ", spell(item), ",\n"});
    std::string name = "kTable" + std::to_string(++tables_);
    declarations += concat({"constexpr ", type_name<T>(), " ", name, "[] = {\n", elements, "};\n"});
    return name;
  }

  std::string declarations;

 private:
  template <class... Fields>
  std::string fields(const Fields&... values) {
    std::string text = "{";
    ((text += spell(values) + ", "), ...);
    return text + "}";
  }

  template <class T>
  static std::string_view type_name() {
    return std::is_same_v<T, Rule>         ? "Rule"
           : std::is_same_v<T, Pattern>    ? "Pattern"
           : std::is_same_v<T, FlagValues> ? "FlagValues"
           : std::is_same_v<T, ArgPath>    ? "ArgPath"
                                           : "std::string_view";
  }

  int tables_ = 0;
};

constexpr std::string_view kBanner = "// Generated from src/rules/packs by tools/compile_packs.cpp.\n";

std::string text_of(const std::filesystem::path& file) {
  std::ostringstream text;
  text << std::ifstream(file).rdbuf();
  return text.str();
}

/// Leaves a file that already holds `text` alone, so that nothing that includes it is compiled again.
void update(const std::filesystem::path& file, const std::string& text) {
  if (text_of(file) == text) return;
  std::filesystem::create_directories(std::filesystem::absolute(file).parent_path());
  if (!(std::ofstream(file) << text << std::flush)) throw std::runtime_error("cannot write " + file.string());
}

/// "kGitClean" for "git-clean".
std::string constant_for(std::string_view id) {
  std::string name = "k";
  for (const std::string_view word : Split(id, '-')) name += to_upper(word.front()) + std::string(word.substr(1));
  return name;
}

/// "refine_stash_drop" for "stash-drop".
std::string function_for(std::string_view refinement) {
  std::string name = "refine";
  for (const std::string_view word : Split(refinement, '-')) name += concat({"_", word});
  return name;
}

std::set<std::string_view> refinements_in(const RuleSet& set) {
  std::set<std::string_view> names;
  for (const Rule& rule : set.rules) names.insert(rule.refine);
  names.erase("");
  return names;
}

std::string names_header(const RuleSet& set) {
  std::string text = concat({kBanner, "#pragma once\n\n#include \"rules/built_in.hpp\"\n\nnamespace argvet {\n"});
  for (const std::string_view name : refinements_in(set)) text += concat({"Refinement ", function_for(name), ";\n"});
  text += "namespace rule {\n";
  for (const Rule& rule : set.rules) {
    text += concat({"inline constexpr RuleId ", constant_for(rule.id), "{\"", rule.id, "\"};\n"});
  }
  return text + "}\n}\n";
}

std::string refinement_lookup(const RuleSet& set) {
  std::string text = "Refinement* built_in_refinement(std::string_view name) {\n";
  for (const std::string_view name : refinements_in(set)) {
    text += concat({"  if (name == \"", name, "\") return ", function_for(name), ";\n"});
  }
  return text + "  return nullptr;\n}\n";
}

std::string tables_source(const RuleSet& set) {
  TableWriter writer;
  const std::string rules = writer.spell(std::span<const Rule>(set.rules));
  std::string index;
  for (const IndexEntry& entry : index_by_program(set.rules)) {
    index += concat({"    {", writer.spell(entry.program), ", &", rules, "[",
                     std::to_string(entry.rule - set.rules.data()), "]},\n"});
  }
  const std::string packs_off = writer.spell(Strings(set.settings.packs_off));
  return concat({kBanner, "#include \"rules/pack_names.hpp\"\n\n", "namespace argvet {\nnamespace {\n",
                 writer.declarations, "constexpr IndexEntry kIndex[] = {\n", index,
                 "};\n}\nstd::span<const Rule> built_in_rules() { return ", rules,
                 "; }\nstd::span<const IndexEntry> built_in_index() { return kIndex; }\n",
                 "Strings packs_off_by_default() { return ", packs_off, "; }\n", refinement_lookup(set), "}\n"});
}

void compile(const char* tables_file, const char* names_file, std::span<char*> pack_files) {
  Arena arena;
  RuleSet set;
  for (const std::filesystem::path file : pack_files) {
    const nlohmann::json pack = parse_rule_file(text_of(file), file.native());
    apply_rule_file(set, {pack, file.native(), {}, arena}, arena.keep_text(file.stem().string()));
  }
  update(names_file, names_header(set));
  // The build compares this file's age with that of the packs, so it is always written.
  std::filesystem::remove(tables_file);
  update(tables_file, tables_source(set));
}

}  // namespace
}  // namespace argvet

int main(int argc, char** argv) {
  try {
    if (argc < 4) throw std::invalid_argument("usage: compile_packs TABLES.cpp NAMES.hpp PACK.json...");
    argvet::compile(argv[1], argv[2], {argv + 3, argv + argc});
    return 0;
  } catch (const std::exception& error) {
    std::cerr << error.what() << '\n';
    return 1;
  }
}
