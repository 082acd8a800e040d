#pragma once

#include <nlohmann/json.hpp>
#include <string>
#include <string_view>
#include <vector>

#include "base/span.hpp"
#include "hosts/common/settings.hpp"

namespace argvet {

/// A JSON file that is changed by splicing, so that every other byte stays: order, layout, line ends and the spelling
/// of numbers. What is added follows the file's own layout.
class JsonText {
 public:
  using Pointer = Json::json_pointer;

  /// Throws SettingsError.
  explicit JsonText(std::string text);

  const std::string& text() const { return text_; }
  const Json& value() const { return value_; }

  /// Adds a last member to an object, or with an empty `key` a last element to an array.
  void append(const Pointer& container, std::string_view key, const Json& item);
  /// Adds a member to the top object, unless it has one of that name.
  void ensure(std::string_view key, const Json& item);
  void replace(const Pointer& place, const Json& item);
  void remove(const Pointer& place);

 private:
  struct Child {
    /// For an element, its index.
    std::string key;
    /// Where the key starts, or the element.
    std::size_t start = 0;
    Span value;
  };

  Span span_of(const Pointer& place) const;
  std::vector<Child> children_of(Span container) const;
  std::size_t end_of_value(std::size_t start) const;
  std::size_t skip(std::string_view characters, std::size_t from) const;
  std::string_view indent_of_line(std::size_t offset) const;
  std::string laid_out(const Json& item, std::string_view line_start) const;
  std::string_view indent_step() const;
  void splice(Span span, std::string_view text);

  std::string text_;
  Json value_;
};

}  // namespace argvet
