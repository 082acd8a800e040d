#pragma once

#include <algorithm>
#include <unordered_map>
#include <unordered_set>
#include <vector>

#include "flow/flow.hpp"
#include "flow/state/courses.hpp"

// The inside of flow. Its functions are spread over this folder's files by subject.
namespace argvet::flow {

class Step;

/// Where `break` and `continue` lead.
struct Loop {
  States broken;
  States continued;
  Loop* outer = nullptr;
};

struct ActiveCall {
  const syntax::Node* function = nullptr;
  /// How many pipelines and background jobs enclosed the call.
  int forks = 0;
  const ActiveCall* outer = nullptr;
  /// The state in which the body started.
  const State* entry = nullptr;
};

struct ResolvedMount {
  Path host;
  Path inside;
};

/// What surrounds a command, and is the same in every course of events.
struct Context {
  const Word* input = nullptr;
  /// `input` joins the texts of several courses of events.
  bool input_varies = false;
  Sink sink = Sink::terminal;
  /// Whether what is printed is kept in the state.
  bool captures = false;
  std::span<const Assignment> environment;
  /// So many of `environment` have become variables of the shell, which may have changed them since.
  std::size_t settled_assignments = 0;
  Machine machine = Machine::local;
  std::span<const ResolvedMount> mounts;

  const Via* via = nullptr;
  const Condition* condition = nullptr;
  int launcher = -1;
  const ScriptFile* script = nullptr;
  std::size_t shell_depth = 0;
  std::uint64_t occurrence = 1;
  int forks = 0;
  bool out_of_order = false;
  bool on_real_match = false;
  bool dormant = false;
  /// Its status is tested, so `set -e` does not apply.
  bool tested = false;
  /// The traps that are running, one bit for each TrapEvent.
  unsigned running_traps = 0;
  /// The simple command's words rest on a guess.
  bool guessed_words = false;

  Loop* loop = nullptr;
  const ActiveCall* call = nullptr;
  /// Where `return` and `exit` lead.
  Outcome* returned = nullptr;
  Outcome* exited = nullptr;

  /// The assignments before this very command, and those of its launchers.
  std::span<const Assignment> own_environment() const {
    return environment.subspan(std::min(settled_assignments, environment.size()));
  }
};

/// One request's walk.
struct Walker {
  const Request& request;
  Workspace* workspace;
  Arena& arena;
  Budget& budget;
  Trace& trace;
  std::span<const NamedProgram> configured_programs;
  ExpansionContext expansion{arena, budget};

  /// Shared by all script files, so that a long script cannot get the line refused.
  std::optional<Budget> script_budget;
  bool in_script_file = false;
  /// The words of the latest `[[ ]]`.
  std::span<const Word> last_test;

  struct Definition {
    Function function;
    const State* state;
    Context context;
  };
  std::vector<Definition> definitions;
  std::unordered_set<const syntax::Node*> defined;
  std::unordered_set<const syntax::Node*> called;

  /// By the address of their text.
  std::unordered_map<const char*, const syntax::Node*> trap_actions;
  /// Hashes of a trap and a state in which it has been walked and has changed nothing.
  std::unordered_set<std::uint64_t> idle_traps;
  /// How often standard output has been sent to another descriptor, as by `>&2`.
  std::size_t diverted_outputs = 0;

  /// How many rounds of loops have been walked with a real file.
  std::size_t real_rounds = 0;
  /// The paths that are missing now, and that a `mkdir` on the line has made folders.
  std::unordered_set<std::string_view> new_folders;

  Path resolve(const Word& word, const State& state) const;
  const Via* via(const Context& context, std::string_view label) const { return arena.keep(Via{label, context.via}); }
  /// Adds an invocation to the trace, with all that `context` and `state` say of it.
  Invocation& record(std::span<const Word> argv, Span span, const State& state, const Context& context);
  bool is_in_file(const Context& context) const { return context.script != nullptr || request.mode == Mode::file; }
  int last_index() const { return static_cast<int>(trace.invocations.size()) - 1; }
};

// control.cpp
Outcome walk(Walker& walker, const syntax::Node& node, const States& states, const Context& context);
/// Walks a node that nothing reaches from `states`.
void walk_dormant(Walker& walker, const syntax::Node& node, const States& states, Context context);

// alternatives.cpp
/// `states`, with one for each combination of the alternatives of the variables that the command itself uses.
std::span<const State* const> split_on_uses(Walker& walker, const syntax::Node& node, const States& states);

// loops.cpp
Outcome walk_for(Walker& walker, const syntax::Node& node, Step& step, const Context& context);
Outcome walk_while(Walker& walker, const syntax::Node& node, const States& states, const Context& context);

// real_matches.cpp
inline constexpr std::size_t kMostRealRounds = 2000;
/// The words that the glob gives now. None if they cannot be told.
std::span<const Word> real_matches(Walker& walker, const Word& glob, const State& state);
/// If `output` is that of a plain `ls`, the names that it gives now. With `splits`, only those without a blank.
std::span<const Word> real_listing(Walker& walker, const Word& output, bool splits);
/// `argv`, with the globs of a `mv` replaced by their matches.
std::span<const Word> with_real_sources(Walker& walker, std::span<const Word> argv, const State& state);
/// What a filter such as `sed` makes of a file's name on its input. Nothing if that is not worked out.
std::optional<Word> rewritten_name(Walker& walker, const Invocation& filter);
/// Whether the effects from `first` on would say more with real names, and those can be had.
bool needs_real_names(const Walker& walker, std::size_t first, const Context& context);
/// Of the rounds whose effects start at `starts`, keeps those effects that are worth a look. `first_of_loop` is the
/// index of the loop's first invocation.
void keep_harmful_rounds(Walker& walker, std::span<const std::size_t> starts, int first_of_loop);

// subshells.cpp
/// Walks `node` in a shell of its own, through its traps. The outcome is that shell's.
Outcome walk_shell(Walker& walker, const syntax::Node& node, State state, Context context,
                   bool ignore_background = false);
/// `state`, with only what the other shell printed.
Outcome back_in(Walker& walker, const State* state, const Outcome& inner, const Context& context);
Outcome walk_pipeline(Walker& walker, const syntax::Node& node, Step& step, const Context& context);
struct Printed {
  /// All that was printed in any of the courses of events, as one text.
  Word text;
  /// In some of them it is less.
  bool varies = false;
  /// It is something else if a guess is wrong.
  bool is_guess = false;
};
/// What `ends` have printed, which all come from `start`.
Printed all_output(Walker& walker, const States& ends, const State& start);
/// Walks `node` itself, whether or not it is in the background.
Outcome walk_here(Walker& walker, const syntax::Node& node, const States& states, const Context& context);

// commands.cpp
Outcome walk_simple(Walker& walker, const syntax::Node& node, Step& step, const Context& context);
/// Records the program and follows what it launches. Builtins change the state.
Outcome invoke(Walker& walker, std::span<const Word> argv, Span span, const State* state, const Context& context,
               const syntax::Node* node = nullptr);
/// The value that a program finds in its environment.
std::optional<Word> inherited_value(Walker& walker, std::string_view name, const State& state, const Context& context);

// functions.cpp
Outcome define_function(Walker& walker, const syntax::Node& node, const States& states, const Context& context);
Outcome call_function(Walker& walker, const Function& function, std::span<const Word> argv, Span span,
                      const State& state, Context context);
void walk_uncalled_functions(Walker& walker);
/// Makes variables of the assignments before a function or `eval`.
void set_own_environment(State& state, Context& context, TemporaryVariables& temporary);

// declarations.cpp
/// Drops the local variables of the function that returns. `outer` is what its caller has hidden.
void leave_scope(Walker& walker, State& state, const Bindings<Hidden>& outer);

// aliases.cpp
/// The outcome if the command's name is an alias. It is empty if there is none.
Outcome walk_alias(Walker& walker, const syntax::Node& node, std::span<const Word> argv, const State& state,
                   Context context);

// builtins.cpp
/// Nothing if `invocation` is no builtin that changes the shell.
std::optional<Outcome> run_builtin(Walker& walker, const Invocation& invocation, const syntax::Node* node,
                                   const State* state, const Context& context);

// options.cpp
/// The options of a shell that is started with `argv`.
ShellOptions options_of_shell(ShellKind shell, std::span<const Word> argv);

// traps.cpp. Each walks the traps that may go off at that point, and adds the states that they lead to.
States before_command(Walker& walker, const syntax::Node& node, States states, const Context& context);
void after_command(Walker& walker, const syntax::Node& node, Outcome& outcome, const Context& context);
void after_return(Walker& walker, const State& entry, Outcome& outcome, const Context& context);
Outcome at_exit(Walker& walker, const Outcome& outcome, Context context);
const Trap* traps_of_subshell(Walker& walker, const State& state);

// directories.cpp
const Directory* enter(Walker& walker, const State& state, const Word& target);
/// Whether the folder cannot reasonably be missing.
bool surely_exists(Walker& walker, const Path& path, const State& state);

// conditions.cpp
/// What `[[ words ]]`, or with `splits` `[ words ]`, tells about variables being empty.
Outcome test_variables(Walker& walker, std::span<const syntax::Word> words, const State* state, bool splits);
/// The result of a test that compares known strings or numbers, given its expanded words. Nothing for any other test.
std::optional<bool> decide_test(std::span<const Word> test, ShellOptions options, bool has_patterns);
/// Whether the pattern of a `case` item matches.
Answer matches_pattern(const Word& subject, const Word& pattern, ShellOptions options);

// launches.cpp
Outcome follow_launch(Walker& walker, const Launch& launch, int launcher, const State* state, Context context);

// shell_code.cpp
/// Counts one more level of code within code.
void go_deeper(Walker& walker, Context& context, Span where);
/// Parses shell code that a program or a trap runs.
const syntax::Node& parse_code(Walker& walker, const Word& text, ShellKind shell, Context& context);
/// The shell that reads the launch's script.
ShellKind shell_of(const Walker& walker, const Launch& launch, const State& state, const Context& context);
/// The outcome is that of the shell in which the script ran.
Outcome run_script(Walker& walker, const Launch& launch, const syntax::Node& script, const State& state,
                   Context context);
/// Parses and walks `code` in this shell.
Outcome evaluate(Walker& walker, const Word& code, const State* state, Context context);
/// The state after this shell has run code that could not be read.
const State* after_unread_code(Walker& walker, const Code& code, const State& state);

// scripts.cpp
/// Fills in what is known of code in a file or on standard input, and sets `path` if a file holds it.
Code with_known_text(Walker& walker, Code code, const State& state, const Context& context);
/// For a program that is named by a path: how to run it, if it is a shell script or the line wrote it. A script in
/// another language is added to the call's code.
std::optional<Launch> as_script(Walker& walker, Call& call, const State& state, const Context& context);
/// The text on disk of code that `with_known_text` left as the unknown contents of a file.
std::optional<std::string_view> stored_text(Walker& walker, const Code& code, const State& state,
                                            const Context& context);

// tasks.cpp
/// One script that a task runner gives to a shell, and how it starts that shell.
struct TaskScript {
  Word text;
  ScriptFile file;
  Word directory;
  std::span<const Assignment> environment;
  std::span<const Word> argv;
};
std::vector<TaskScript> find_task_scripts(Walker& walker, const TaskLaunch& launch, const State& state,
                                          const Context& context);

// git_aliases.cpp
/// If the subcommand is an alias, launches what it stands for.
void follow_git_alias(Walker& walker, const Invocation& git, Call& call);

// effects.cpp
void add_effect(Walker& walker, const FileUse& use, bool by_redirection, int invocation, const State& state,
                const Context& context);
/// Whether the path is `/dev/null` or another that holds no file.
bool is_stream(std::string_view path);

}  // namespace argvet::flow
