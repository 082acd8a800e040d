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

/// Launches the operands from the one at `first`.
inline void launch_operands(Call& call, std::size_t first = 0) {
  if (call.args.operands.size() > first) call.launches.add({.argv = call.args.operands_from(first)});
}

/// The value of each option with one of `names`.
std::span<const Word> option_values(const Call& call, std::string_view names);

/// The packages of a workspace that the options `including` name, or else all, and then with `!` those to leave out.
std::span<const Word> package_filters(const Call& call, std::string_view including, std::string_view excluding);

/// The script `name` of package.json, in the nearest package or in each that `packages` choose.
const TaskLaunch* package_script(Call& call, const Word& name, std::span<const Word> arguments = {},
                                 std::span<const Word> packages = {});

/// Adds what a database client is given, and follows the lines that read a file or start a shell.
void add_statements(Call& call, const Word& text, Code::Form form);

/// For an interpreter whose language is not read: adds its code, which is in `-e`, in a script or on its input.
void describe_other_interpreter(Call& call);

/// `argv`, which is not empty, without the version in "prisma@5" or "ruff==0.4".
std::span<const Word> unversioned(Arena& arena, std::span<const Word> argv);

/// Whether `argv[0]` is a bare name or lies in a system folder, and so is no script of a project.
bool names_installed_program(const Word& word);

/// Whether the number of arguments that it stands for is unknown, as for a glob, or the list that `xargs` appends.
bool may_be_several(const Word& word);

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
