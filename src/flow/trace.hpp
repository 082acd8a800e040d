#pragma once

#include <cstdint>
#include <span>
#include <string_view>
#include <vector>

#include "flow/path.hpp"
#include "programs/program.hpp"

namespace argvet {

struct State;

/// One step on the way to an invocation, such as "sudo" or "bash -c". The chain leads outward.
struct Via {
  std::string_view label;
  const Via* outer = nullptr;
};

/// A file whose commands were read because the line runs it. Spans of what it holds are offsets into `text`.
struct ScriptFile {
  /// As the command named it.
  std::string_view name;
  std::string_view text;
  /// The part of the line that leads to it.
  Span call;
  /// For a task, whose `text` is put together from parts of the file: where each of its lines is in the file.
  std::span<const std::size_t> lines;
  /// For a task: the absolute paths of the files that it names and that its runner can build again.
  std::span<const std::string_view> products;

  /// The line of the file that an offset into `text` is on.
  std::size_t line_at(std::size_t offset) const;
};

/// Something that went wrong earlier on the line, in the course of events that an invocation belongs to.
struct AssumedFailure {
  enum class Kind : std::uint8_t {
    cd_failed,
    substitution_failed,
    command_failed,
    /// A likely value was not the real one, as when a file that could not be read has changed a variable.
    guess_failed,
  };

  Kind kind = Kind::cd_failed;
  /// The command or assignment, as written.
  std::string_view text;
  /// For `cd_failed`: where it meant to go, and its index among the invocations.
  Path target;
  int invocation = -1;
  const AssumedFailure* earlier = nullptr;
};

/// Something that decides whether an invocation runs: the left of `&&` or `||`, an `if`, a `case`. The chain leads
/// outward.
struct Condition {
  /// The invocations that make it up have the indices from `first` to before `end`.
  int first = 0;
  int end = 0;
  /// Whether they succeeded; `maybe` if that cannot be said of them as a whole.
  Answer succeeded = Answer::maybe;
  /// If it is a single `[[ ]]`, which is no invocation, the words between the brackets.
  std::span<const Word> test;
  const Condition* outer = nullptr;
};

/// Where standard output goes.
enum class Sink : std::uint8_t { terminal, pipe, substitution, file };

/// A simple command that may run, after expansion. The same text gives one for each course of events that reaches it.
struct Invocation {
  /// Its place in `Trace::invocations`.
  int index = -1;
  /// Empty for redirections that belong to no program.
  std::span<const Word> argv;
  /// The base name of `argv[0]`; empty if the line does not fix it.
  std::string_view name;
  /// The name of the program's family, if that is another.
  std::string_view family;
  /// Null for a program that argvet has no description of.
  const Program* program = nullptr;
  /// The way in which the program is used. Null if `program` is.
  const ProgramForm* form = nullptr;
  Arguments args;
  /// What it may change beyond its effects and the invocations that it launches.
  SideEffects side_effects = SideEffects::none;
  /// The assignments before it, and those that its launchers made.
  std::span<const Assignment> environment;
  /// What feeds standard input, or null if nothing on the line does.
  const Word* input = nullptr;
  Sink sink = Sink::terminal;
  /// The code that it executes, shell scripts included.
  std::span<const Code> code;
  /// Null unless it is an HTTP client.
  const HttpRequest* request = nullptr;

  /// The shell's directory at that point, before any option such as `git -C`.
  Path directory;
  Machine machine = Machine::local;
  const AssumedFailure* assumed_failure = nullptr;

  Span span;
  const Via* via = nullptr;
  const Condition* condition = nullptr;
  /// The index of the invocation that started it, or -1.
  int launcher = -1;
  const ScriptFile* script = nullptr;
  /// Tells apart the rounds of a `for` loop and the calls of a function.
  std::uint64_t occurrence = 0;
  /// It calls a function that the line defines; the body's invocations follow.
  bool calls_function = false;
  /// It calls a function from within that function, in a pipeline or the background.
  bool forks_itself = false;
  /// It is in a loop, a trap or the background, so what is written after it may have happened before it.
  bool out_of_order = false;
  /// It belongs to a round of a loop over a glob, with one of the files that match now. The loop is also walked with
  /// the pattern, which covers the files that are there by then.
  bool on_real_match = false;
  /// Nothing on the line reaches it, as in a function that is never called.
  bool dormant = false;

  /// Whether it stands for what another invocation becomes if a guess was wrong. It is dormant, but is listed.
  bool follows_wrong_guess() const {
    return assumed_failure != nullptr && assumed_failure->kind == AssumedFailure::Kind::guess_failed;
  }
  /// The shell that starts it. Null for redirections that belong to no program.
  const State* shell = nullptr;

  /// The value that the line puts into its environment, by an assignment or an export. Else null.
  const Word* variable(std::string_view variable_name) const;
  /// `directory` after each of the options `names` before its subcommand, as for `git -C`.
  Path directory_after(std::string_view names, Arena& arena, const Environment& outside) const;
  bool has(Trait trait) const { return form != nullptr && form->traits.has(trait); }
  /// Whether the program's name or its family's is one of `names`, written "a|b".
  bool runs(std::string_view names) const {
    return !calls_function && (is_one_of(name, names) || is_one_of(family, names));
  }
};

/// What an invocation or one of its redirections does to a file.
struct Effect {
  Access access = Access::read;
  /// For paths that a search found, the folder that was searched.
  Path path;
  /// The path as the command has it.
  Word word;
  bool recursive = false;
  /// Set if it touches what a search found below `path`, and not `path` itself.
  const Unknown* search = nullptr;
  /// See FileUse.
  const Word* content = nullptr;
  const Path* other = nullptr;
  bool by_redirection = false;
  /// Whose file it is: `local` for a container's mount. A throw-away container's own files have no effects.
  Machine machine = Machine::local;
  /// An index into `Trace::invocations`.
  int invocation = -1;
};

/// A script that the line runs, but that could not be read whole.
struct UnreadScript {
  std::string_view reason;
  int invocation = -1;
};

/// Everything that a command may do, in the order of the text.
struct Trace {
  std::vector<const Invocation*> invocations;
  std::vector<Effect> effects;
  std::vector<UnreadScript> unread_scripts;

  const Invocation& at(int index) const { return *invocations[static_cast<std::size_t>(index)]; }
  /// The invocations whose output may be in `word`, through any number of pipes and substitutions, nearest first.
  std::vector<const Invocation*> producers_of(const Word& word) const;
};

}  // namespace argvet
