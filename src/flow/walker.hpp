#pragma once

#include <unordered_set>
#include <vector>

#include "flow/flow.hpp"
#include "flow/state.hpp"

// The inside of flow. Its functions are spread over this folder's files by subject.
namespace argvet::flow {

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
};

struct ResolvedMount {
  Path host;
  Path inside;
};

/// What surrounds a command, and is the same in every course of events.
struct Context {
  const Word* input = nullptr;
  Sink sink = Sink::terminal;
  /// Whether what is printed is kept in the state.
  bool captures = false;
  std::span<const Assignment> environment;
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
  bool dormant = false;
  /// Its status is tested, so `set -e` does not apply.
  bool tested = false;

  Loop* loop = nullptr;
  const ActiveCall* call = nullptr;
  /// Where `return` and `exit` lead.
  Outcome* returned = nullptr;
  Outcome* exited = nullptr;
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

  Path resolve(const Word& word, const State& state) const {
    return argvet::resolve(arena, word, state.directory->path, request.environment);
  }
  const Via* via(const Context& context, std::string_view label) const { return arena.keep(Via{label, context.via}); }
  /// Adds an invocation to the trace, with all that `context` and `state` say of it.
  Invocation& record(std::span<const Word> argv, Span span, const State& state, const Context& context);
  int last_index() const { return static_cast<int>(trace.invocations.size()) - 1; }
};

// control.cpp
Outcome walk(Walker& walker, const syntax::Node& node, const States& states, const Context& context);
/// Walks a node that nothing reaches from `states`.
void walk_dormant(Walker& walker, const syntax::Node& node, const States& states, Context context);

// loops.cpp
Outcome walk_for(Walker& walker, const syntax::Node& node, const State* state, const Context& context);
Outcome walk_while(Walker& walker, const syntax::Node& node, const States& states, const Context& context);

// subshells.cpp
/// Walks `node` in a shell of its own, through its traps. The outcome is that shell's.
Outcome walk_shell(Walker& walker, const syntax::Node& node, State state, Context context,
                   bool ignore_background = false);
/// `state`, with only what the other shell printed.
Outcome back_in(Walker& walker, const State* state, const Outcome& inner, const Context& context);
Outcome walk_pipeline(Walker& walker, const syntax::Node& node, const State* state, const Context& context);
/// Everything that any of `states` has printed, as one text.
Word all_output(Walker& walker, const States& states);
/// Walks `node` itself, whether or not it is in the background.
Outcome walk_here(Walker& walker, const syntax::Node& node, const States& states, const Context& context);

// commands.cpp
Outcome walk_simple(Walker& walker, const syntax::Node& node, const State* state, const Context& context);
/// Records the program and follows what it launches. Builtins change the state.
Outcome invoke(Walker& walker, std::span<const Word> argv, Span span, const State* state, const Context& context,
               const syntax::Node* node = nullptr);
/// The value that a program finds in its environment.
std::optional<Word> inherited_value(Walker& walker, std::string_view name, const State& state, const Context& context);

// functions.cpp
Outcome define_function(Walker& walker, const syntax::Node& node, const States& states, const Context& context);
Outcome call_function(Walker& walker, const Function& function, std::span<const Word> argv, Span span, State state,
                      Context context);
void walk_uncalled_functions(Walker& walker);
/// Hides a variable until `unhide`.
void hide(Arena& arena, State& state, std::string_view name);
bool is_hidden_by_this_call(const State& state, std::string_view name, Budget& budget);
void unhide(Arena& arena, State& state, const Hidden* down_to);

// builtins.cpp
/// Nothing if `invocation` is no builtin that changes the shell.
std::optional<Outcome> run_builtin(Walker& walker, const Invocation& invocation, const syntax::Node* node,
                                   const State* state, const Context& context);

// directories.cpp
const Directory* enter(Walker& walker, const State& state, const Word& target);
Outcome change_directory(Walker& walker, const Invocation& invocation, const State* state, const Context& context);

// conditions.cpp
/// What `[ words ]` or `[[ words ]]` tells about variables being empty.
Outcome test_variables(Walker& walker, std::span<const syntax::Word> words, const State* state);
/// The outcome of a test that compares known strings, given its expanded words. Nothing for any other test.
std::optional<Outcome> test_strings(std::span<const Word> test, const State* state);

// launches.cpp
Outcome follow_launch(Walker& walker, const Launch& launch, int launcher, const State* state, Context context);
/// Parses shell code that a program or a trap runs.
const syntax::Node& parse_code(Walker& walker, const Word& text, Context& context);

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

// effects.cpp
void add_effect(Walker& walker, const FileUse& use, bool by_redirection, int invocation, const State& state,
                const Context& context);
/// Whether the path is `/dev/null` or another that holds no file.
bool is_stream(std::string_view path);

}  // namespace argvet::flow
