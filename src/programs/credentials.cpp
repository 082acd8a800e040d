#include "programs/credentials.hpp"

#include <string>

#include "programs/arguments.hpp"

namespace argvet {
namespace {

bool mark_applies(const CredentialMark& mark, const Arguments& args) {
  if (mark.when.starts_with('-')) return args.has(mark.when);
  std::size_t index = 0;
  for (const std::string_view choices : Split(mark.when, ' ')) {
    if (!args.operand_is(index++, choices)) return false;
  }
  return true;
}

}  // namespace

std::span<const Word> credentials_given(Arena& arena, const Program& program, std::span<const Word> argv,
                                        const Word* input) {
  List<Word> words(arena);
  for (const CredentialMark& mark : program.credentials) {
    std::string valued;
    for (const std::string_view flag : Split(mark.words, '|')) {
      if (flag.starts_with('-') && !is_one_of(flag, program.syntax.attached)) valued += concat({flag, "|"});
    }
    const Arguments args =
        parse_arguments(arena, argv.subspan(1), program.syntax, program.subcommands, arena.keep_text(valued));
    if (!mark_applies(mark, args)) continue;
    for (const Option& option : args.options) {
      if (option.value != nullptr && is_one_of(option.name, mark.words)) words.add(*option.value);
    }
    if (input != nullptr && is_one_of("input", mark.words)) words.add(*input);
    if (!args.operands.empty() && is_one_of("operands[-1]", mark.words)) words.add(args.operands.back());
    if (is_one_of("operands[1:]", mark.words)) words.add_all(args.operands_from(1));
  }
  return words.items();
}

}  // namespace argvet
