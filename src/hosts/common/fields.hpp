#pragma once

#include <string>
#include <string_view>
#include <utility>
#include <vector>

namespace argvet {

/// The strings, booleans and counts near the top of a JSON object, by dotted path: "cwd", "tool_input.command". An
/// array's elements have the empty key, as in "tool_input.edits..path"; of an array at the top only the first is kept.
/// It builds no tree, so any input takes time and memory in proportion to its size.
/// A count has `#` after its key, so that it is never taken for a text.
class PayloadFields {
 public:
  /// A command with a byte that is not UTF-8, or half a surrogate pair, still runs; so these read as U+FFFD.
  explicit PayloadFields(std::string_view json);

  /// Why the text is no JSON, or empty. The fields before the fault are there.
  const std::string& error() const { return error_; }
  const std::string* find(std::string_view path) const;
  bool has(std::string_view path) const { return find(path) != nullptr; }
  /// The value at `path`, or one for each element if it leads through an array.
  std::vector<std::string> all(std::string_view path) const;
  /// The first of `paths`, written "a|b", that is there and not empty.
  std::string_view first_of(std::string_view paths) const;

  struct Field {
    std::string path;
    std::string value;
  };

 private:
  void parse(std::string_view json);

  std::vector<Field> fields_;
  std::string error_;
};

/// Every string at any depth in the object's member `name`, or with no `name` in the whole value, after the key of the
/// nearest member that holds it. Of a text that is cut short, those before the cut.
std::vector<std::pair<std::string, std::string>> strings_within(std::string_view json, std::string_view name);

}  // namespace argvet
