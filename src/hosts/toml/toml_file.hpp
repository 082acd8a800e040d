#pragma once

#include <initializer_list>
#include <memory>
#include <string>
#include <string_view>

namespace argvet {

/// A host's settings in TOML. It has a folder of its own, since toml++ is slow to compile.
class TomlFile {
 public:
  /// Throws SettingsError.
  explicit TomlFile(std::string_view text);

  /// The string at `keys`, or a boolean as "true" or "false". Empty for anything else.
  std::string text_at(std::initializer_list<std::string_view> keys) const;

 private:
  struct Root;
  std::shared_ptr<const Root> root_;
};

}  // namespace argvet
