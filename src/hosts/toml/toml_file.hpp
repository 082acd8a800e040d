#pragma once

#include <cstddef>
#include <initializer_list>
#include <map>
#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace argvet {

/// A host's settings in TOML. It has a folder of its own, since toml++ is slow to compile.
class TomlFile {
 public:
  /// One of an array's tables. Lines count from 1.
  struct Table {
    std::size_t first_line = 0;
    std::size_t last_line = 0;
    bool is_inline = false;
    std::map<std::string, std::string> texts;
  };

  /// Throws SettingsError.
  explicit TomlFile(std::string_view text);

  /// The string at `keys`, or a boolean as "true" or "false". Empty for anything else.
  std::string text_at(std::initializer_list<std::string_view> keys) const;
  /// These give nothing unless a value of their kind is at the top under `key`.
  std::vector<std::string> keys_at(std::string_view key) const;
  std::vector<Table> tables_at(std::string_view key) const;
  /// The lines of `key = []`.
  std::optional<Table> empty_array_at(std::string_view key) const;

 private:
  struct Root;
  std::shared_ptr<const Root> root_;
};

}  // namespace argvet
