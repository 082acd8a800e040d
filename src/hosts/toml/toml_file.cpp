#include "hosts/toml/toml_file.hpp"

#include <algorithm>

#include "base/text.hpp"
#include "base/toml.hpp"
#include "hosts/common/settings.hpp"

namespace argvet {

struct TomlFile::Root {
  toml::table table;
};

TomlFile::TomlFile(std::string_view text) {
  try {
    root_ = std::make_shared<const Root>(Root{toml::parse(text)});
  } catch (const toml::parse_error& error) {
    const toml::source_position place = error.source().begin;
    throw SettingsError(
        concat({"is not valid TOML at line ", std::to_string(place.line), ", column ", std::to_string(place.column)}));
  }
}

std::string TomlFile::text_at(std::initializer_list<std::string_view> keys) const {
  toml::node_view<const toml::node> node(root_->table);
  for (const std::string_view key : keys) node = node[key];
  if (const auto* flag = node.as_boolean()) return flag->get() ? "true" : "false";
  return node.value_or(std::string());
}

std::vector<std::string> TomlFile::keys_at(std::string_view key) const {
  std::vector<std::string> keys;
  if (const toml::table* table = root_->table[key].as_table()) {
    for (const auto& [name, value] : *table) keys.emplace_back(name.str());
  }
  return keys;
}

std::vector<TomlFile::Table> TomlFile::tables_at(std::string_view key) const {
  std::vector<Table> tables;
  const toml::array* array = root_->table[key].as_array();
  if (array == nullptr) return tables;
  for (const toml::node& element : *array) {
    const toml::table* table = element.as_table();
    if (table == nullptr) continue;
    Table found{table->source().begin.line, table->source().begin.line, table->is_inline()};
    for (const auto& [name, value] : *table) {
      found.last_line = std::max<std::size_t>(found.last_line, value.source().end.line);
      found.texts.emplace(name.str(), value.value_or(std::string()));
    }
    tables.push_back(std::move(found));
  }
  return tables;
}

std::optional<TomlFile::Table> TomlFile::empty_array_at(std::string_view key) const {
  const toml::array* array = root_->table[key].as_array();
  if (array == nullptr || !array->empty()) return std::nullopt;
  return Table{array->source().begin.line, array->source().end.line, true};
}

}  // namespace argvet
