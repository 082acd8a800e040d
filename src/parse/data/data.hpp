#pragma once

#include <cstdint>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "base/budget.hpp"
#include "parse/data/mapped_text.hpp"

namespace argvet {

/// A value in a JSON, YAML or TOML file. Numbers and booleans are scalars too.
struct DataNode {
  enum class Kind : std::uint8_t { none, scalar, list, table };

  Kind kind = Kind::none;
  /// Its name in the table that holds it.
  std::string key;
  MappedText scalar;
  /// The elements of a list, or the entries of a table.
  std::vector<DataNode> items;

  explicit operator bool() const { return kind != Kind::none; }
  bool is_scalar() const { return kind == Kind::scalar; }
  /// Empty unless it is a scalar.
  std::string_view text() const { return scalar.text; }
  /// The last entry with that key; a node of kind `none` if there is no such entry, or this is no table.
  const DataNode& operator[](std::string_view name) const;
  /// The elements of a list. Any other value counts as a list of one.
  std::span<const DataNode> as_list() const;
};

// Each throws Unreadable: `kUnparsable` for a syntax error, and as the budget does.

/// Takes comments, as turbo.json has them.
DataNode read_json(std::string_view text, Budget& budget);
/// The first document, with its aliases and `<<` merges resolved. White space at the end of a block is dropped.
DataNode read_yaml(std::string_view text, Budget& budget);
/// A scalar's map leads only to the starts of its lines.
DataNode read_toml(std::string_view text, Budget& budget);

}  // namespace argvet
