#pragma once

#include <optional>
#include <span>
#include <string_view>

#include "programs/program.hpp"

// What many descriptions need.
namespace argvet {

/// Shell code in an argument.
inline Code shell_code(const Word& text) { return {Language::shell, Code::Form::argument, text}; }

/// Code that the program reads from standard input.
Code code_from_input(const Call& call, Language language);

/// Code in the file `path`, which must live in the arena.
inline Code code_from_file(Language language, const Word& path) { return {language, Code::Form::file, {}, &path}; }

/// Launches the operands from the one at `Skipped`.
template <std::size_t Skipped = 0>
void launch_operands(Call& call) {
  if (call.args.operands.size() > Skipped) call.launches.add({.argv = call.args.operands_from(Skipped)});
}

/// The syntax of a program whose `-h` asks for help.
constexpr Syntax with_short_help(std::string_view valued = {}) { return {.valued = valued, .help = "-h"}; }

/// Takes the leading `NAME=value` words off `words`.
std::span<const Assignment> take_assignments(Arena& arena, std::span<const Word>& words);

/// Splits at blanks, minding quotes and backslashes but expanding nothing, as `env -S` and git's aliases do.
std::span<const Word> split_quoted(Arena& arena, const Word& text);

/// `words`, then `more`.
std::span<const Word> followed_by(Arena& arena, std::span<const Word> words, std::span<const Word> more);

/// What follows `prefix` in a word that certainly starts with it.
std::optional<Word> after_prefix(Arena& arena, const Word& word, std::string_view prefix);

/// The path of `source`'s last component within `folder`.
Word path_in(Arena& arena, const Word& folder, const Word& source);

}  // namespace argvet
