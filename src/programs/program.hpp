#pragma once

#include <cstdint>
#include <optional>
#include <span>
#include <string_view>

#include "base/budget.hpp"
#include "expand/word.hpp"
#include "parse/tasks/options.hpp"
#include "programs/arguments.hpp"
#include "programs/http_request.hpp"

namespace argvet {

struct FileUse {
  Access access = Access::read;
  Word path;
  bool recursive = false;
  /// For `write` and `edit`: the text that is written or appended, if anything can be said of it.
  const Word* content = nullptr;
  /// For `move`, where it goes. For a `write` by copying, moving or linking, where it comes from. For a `remove` by
  /// mirroring, the folder whose contents stay.
  const Word* other = nullptr;
};

struct Assignment {
  std::string_view name;
  Word value;
};

/// A folder of this machine that a container sees at `inside`.
struct Mount {
  Word host;
  Word inside;
};

/// Text that a program executes.
struct Code {
  enum class Form : std::uint8_t { argument, input, file };

  Language language = Language::other;
  Form form = Form::argument;
  /// For `file`, a description leaves this empty and flow fills in what is known.
  Word text;
  const Word* path = nullptr;
  /// It is in another language than the shell's, and was read from disk. Its spans are offsets into the file.
  bool is_on_disk = false;
  /// The program's describer has listed what it starts.
  bool is_read = false;
};

/// Tasks that a runner finds in a project's files. The lists are those of `tasks::TaskCall`.
struct TaskLaunch {
  enum class Runner : std::uint8_t { package_script, make, just, taskfile, mise, turbo };

  Runner runner = Runner::package_script;
  std::span<const Word> files;
  std::span<const Word> operands;
  std::span<const Word> forwarded;
  std::span<const Word> packages;
  const Word* working_directory = nullptr;
  tasks::TaskOptions options;
};

/// Something that a program starts: `argv`, or else the shell code `script`, or else `tasks`.
struct Launch {
  /// How it shows in `via`: "sudo", "bash -c". The program's name if empty.
  std::string_view label;
  /// With a script, these are `$0`, `$1` and so on.
  std::span<const Word> argv;
  std::optional<Code> script;
  const TaskLaunch* tasks = nullptr;
  const Word* directory = nullptr;
  std::span<const Assignment> environment;
  /// It runs in the calling shell and can change its state, as with `eval`.
  bool same_shell = false;
  /// It reads the launcher's standard input.
  bool passes_input = true;
  /// It gets the variables that the line exported.
  bool passes_variables = true;
  /// `local` means the launcher's own machine.
  Machine machine = Machine::local;
  std::span<const Mount> mounts;
  /// The file on disk whose code starts it, if one does.
  const Code* source = nullptr;
};

/// One run of a program: what its description is given, and what it answers. A description states facts about the
/// program and never recurses; flow follows the launches and rules judge.
struct Call {
  Arena& arena;
  Budget& budget;
  /// The program's base name.
  std::string_view name;
  std::span<const Word> argv;
  const Arguments& args;
  /// What feeds standard input, or null if nothing on the line does.
  const Word* input;
  /// The home directory, for code that names it.
  Word home;
  /// This call's index among the invocations, for `Unknown::producer`.
  int index;
  Span span;
  /// Null for an unknown program.
  const ProgramForm* form = nullptr;
  SideEffects side_effects = SideEffects::any;
  /// The shell's `echo` decodes escapes without `-e`.
  bool echo_decodes = false;
  /// See Environment.
  bool has_bsd_tools = false;
  /// The last operand is a folder that the line has made.
  bool ends_in_new_folder = false;

  List<Launch> launches{arena};
  List<FileUse> files{arena};
  List<Code> code{arena};
  /// A sentence for each piece of its code that names a dangerous call and could not be read.
  List<std::string_view> unread{arena};
  /// Null unless it is an HTTP client.
  const HttpRequest* request = nullptr;
  /// What it prints, if more can be said than that it came from this call.
  std::optional<Word> output;

  /// How many operands name the form's subcommand.
  std::size_t depth() const;
  std::span<const Word> own_operands() const { return args.operands_from(depth()); }
  /// Its name and first `count` operands, as in "docker compose exec".
  std::string_view label(std::size_t count) const;
  void may_also_change(SideEffects more) { side_effects = more > side_effects ? more : side_effects; }

  Word literal(std::string_view text) const { return literal_word(arena, text, span); }
  /// Stands for what this call prints or computes.
  Word unknown_output() const {
    return unknown_word(arena, {.source = Unknown::Source::output, .producer = index}, arena.join({"$(", name, ")"}),
                        span);
  }
  void use_all(Access access, std::span<const Word> paths, bool recursive = false) {
    for (const Word& path : paths) files.add({access, path, recursive});
  }
};

}  // namespace argvet
