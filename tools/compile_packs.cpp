// compile_packs OUTPUT PACK.json... writes the built-in packs as constant C++ tables.

#include <filesystem>
#include <fstream>
#include <iostream>
#include <sstream>

#include "base/text.hpp"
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
    const auto& [a, b, c, d, e, f, g, h, i, j, k, l, m, n, o, p] = pattern;
    return fields(a, b, c, d, e, f, g, h, i, j, k, l, m, n, o, p);
  }
  std::string spell(const Rule& rule) {
    const auto& [a, b, c, d, e, f, g, h, i, j, k] = rule;
    return fields(a, b, c, d, e, f, g, h, i, j, k);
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

std::string compile(std::span<char*> pack_files) {
  Arena arena;
  RuleSet set;
  for (const std::filesystem::path file : pack_files) {
    std::ostringstream text;
    text << std::ifstream(file).rdbuf();
    apply_rule_file(set, arena, text.str(), file.string(), arena.keep_text(file.stem().string()), true);
  }
  TableWriter writer;
  const std::string rules = writer.spell(std::span<const Rule>(set.rules));
  std::string index;
  for (const IndexEntry& entry : index_by_program(set.rules)) {
    index += concat({"    {", writer.spell(entry.program), ", &", rules, "[",
                     std::to_string(entry.rule - set.rules.data()), "]},\n"});
  }
  return concat({"// Generated from src/rules/packs by tools/compile_packs.cpp.\n#include \"rules/built_in.hpp\"\n\n",
                 "namespace argvet {\nnamespace {\n", writer.declarations, "constexpr IndexEntry kIndex[] = {\n", index,
                 "};\n}\nstd::span<const Rule> built_in_rules() { return ", rules,
                 "; }\nstd::span<const IndexEntry> built_in_index() { return kIndex; }\n}\n"});
}

}  // namespace
}  // namespace argvet

int main(int argc, char** argv) {
  try {
    if (argc < 3) throw std::invalid_argument("usage: compile_packs OUTPUT PACK.json...");
    const std::string tables = argvet::compile({argv + 2, argv + argc});
    return std::ofstream(argv[1]) << tables << std::flush ? 0 : 1;
  } catch (const std::exception& error) {
    std::cerr << error.what() << '\n';
    return 1;
  }
}
