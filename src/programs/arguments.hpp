#pragma once

#include <cstddef>
#include <optional>
#include <span>
#include <string_view>

#include "expand/word.hpp"

namespace argvet {

/// How a program spells its options. Lists are written "-m|--message|-F".
struct Syntax {
  /// Options that take a value, attached or in the next word. One like `-name` takes only the next word.
  std::string_view valued;
  /// Options whose value is optional, and so always attached.
  std::string_view attached;
  /// Long options without a value. If there are any, a unique prefix stands for a long option, as in git and GNU tools.
  std::string_view abbreviated;
  /// Options end at this operand, counting from 1 after the subcommand. With 0 they may stand anywhere before `--`.
  std::size_t options_end_at = 0;
  /// Options after whose value all words are operands, as for `python -m`.
  std::string_view final;
  /// `-name` is one option and no cluster, as in Go programs. It is reported as `--name`, and listed so above.
  bool single_dash = false;
  /// Its subcommands take none of these options, as in git.
  bool separate = false;
  /// Other spellings of `--help`, which are reported as that.
  std::string_view help;
  /// All subcommands, for a program with too many options to list. Any other word between an option and the
  /// subcommand is that option's value.
  std::string_view commands;
};

/// `path` is the leading operands that choose it, as in "compose exec"; alternatives are written "rm|remove".
struct Subcommand {
  std::string_view path;
  Syntax syntax;
};

struct Option {
  /// "-f" or "--force", with a cluster taken apart and a prefix completed.
  std::string_view name;
  const Word* value = nullptr;
  /// The word that holds the name.
  const Word* word = nullptr;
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

  /// The last option with one of `names`, written "-f|--force".
  const Option* find(std::string_view names) const;
  bool has(std::string_view names) const { return find(names) != nullptr; }
  const Word* value(std::string_view names) const;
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
