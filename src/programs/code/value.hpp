#pragma once

#include <algorithm>

#include "expand/word.hpp"
#include "parse/embedded/tree.hpp"

namespace argvet::code {

struct Closure;

/// Past this many, the items of a list are not known.
inline constexpr std::size_t kMostItems = 256;

/// What is known of an expression's value.
struct Value {
  enum class Kind : std::uint8_t {
    unknown,
    /// Any number of values that are not known, among arguments or in a list.
    several,
    /// A string or a path: `word`.
    text,
    number,
    /// Something of the language or a library, by its full `name`: "os.path.join".
    name,
    list,
    /// `items`, each with a `key`.
    record,
    function,
  };

  Kind kind = Kind::unknown;
  /// It is one of the script's arguments, some of them, or what an option parser made of them.
  bool from_arguments = false;
  /// Whether it holds as a condition, as far as the script's arguments decide that.
  Answer truth = Answer::maybe;
  Word word;
  std::string_view name;
  std::span<const Value> items;
  Closure* closure = nullptr;
  /// Its key in a record or among arguments.
  std::string_view key;
  /// The inherited environment variables whose whole values it holds: "A|B".
  std::string_view variables;
  /// Where the code last names it.
  Span range;

  bool is_text() const { return kind == Kind::text; }
  bool is_list() const { return kind == Kind::list; }
  bool is_true() const { return kind == Kind::name ? name == "true" : kind == Kind::number && word.text != "0"; }
  /// The last of `items` whose key is one of `keys`, written "a|b". Null if there is none.
  const Value* find(std::string_view keys) const {
    const auto found = std::find_if(items.rbegin(), items.rend(),
                                    [&](const Value& item) { return !item.key.empty() && is_one_of(item.key, keys); });
    return found == items.rend() ? nullptr : &*found;
  }
};

inline Value text_value(const Word& word) { return {.kind = Value::Kind::text, .word = word}; }
inline Value name_value(std::string_view name) { return {.kind = Value::Kind::name, .name = name}; }
inline Value list_value(std::span<const Value> items) { return {.kind = Value::Kind::list, .items = items}; }

/// One call in the code.
struct CallSite {
  /// The full name of what is called.
  std::string_view callee;
  /// The arguments that have a position, without records.
  std::span<const Value> arguments;
  /// A record of the arguments that have a name, and of what the records among the arguments hold.
  Value options;
  Span range;

  /// The argument at `index`, or else the one named `keys`.
  Value argument(std::size_t index, std::string_view keys = {}) const {
    if (index < arguments.size()) return arguments[index];
    const Value* named = options.find(keys);
    return named != nullptr ? *named : Value{.range = range};
  }
  bool is_set(std::string_view keys) const {
    const Value* option = options.find(keys);
    return option != nullptr && option->is_true();
  }
};

}  // namespace argvet::code
