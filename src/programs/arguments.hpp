#pragma once

#include <cstddef>
#include <optional>
#include <span>
#include <string_view>

#include "expand/word.hpp"
#include "programs/format/spec.hpp"

namespace argvet {

struct Option {
  /// "-f" or "--force", with a cluster taken apart and a prefix completed.
  std::string_view name;
  const Word* value = nullptr;
  /// The word that holds the name.
  const Word* word = nullptr;
  /// The program's syntax lists it.
  bool is_listed = false;
};

/// An argv without its program, sorted into options and operands.
struct Arguments {
  std::span<const Option> options;
  /// The options before the subcommand, for a program whose syntax is `separate`.
  std::span<const Option> globals;
  /// Subcommands are operands too.
  std::span<const Word> operands;
  /// How many operands stand before `--`, if there is one.
  std::optional<std::size_t> before_dashes;
  /// How many operands stand where an option could.
  std::size_t among_options = 0;
  /// A word was passed over, or an option's name was cut short, because the line does not fix it.
  bool has_unread_word = false;

  /// The last option with one of `names`, written "-f|--force".
  const Option* find(std::string_view names) const;
  bool has(std::string_view names) const { return find(names) != nullptr; }
  /// Whether no other option is given.
  bool has_only(std::string_view names) const;
  const Word* value(std::string_view names) const;
  /// `globals`, to be asked in the same way.
  Arguments global_options() const { return {.options = globals}; }
  /// Whether the operand at `index` certainly is one of `choices`.
  bool operand_is(std::size_t index, std::string_view choices) const {
    return index < operands.size() && operands[index].is(choices);
  }
  std::span<const Word> operands_from(std::size_t index) const {
    return operands.subspan(index < operands.size() ? index : operands.size());
  }
};

/// The one option parser. `words` excludes the program. An option that no list names takes no value, unless it is
/// written `--name=value`. `also_valued` adds to every `valued` list.
Arguments parse_arguments(Arena& arena, std::span<const Word> words, const Syntax& syntax,
                          std::span<const Subcommand> subcommands = {}, std::string_view also_valued = {});

}  // namespace argvet
