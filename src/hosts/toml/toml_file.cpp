#include "hosts/toml/toml_file.hpp"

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

}  // namespace argvet
