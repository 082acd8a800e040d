#include "flow/flow.hpp"

#include "flow/walk/walker.hpp"
#include "parse/parse.hpp"

namespace argvet {

Path flow::Walker::resolve(const Word& word, const State& state) const {
  Path path = argvet::resolve(arena, word, state.directory->path, request.environment);
  if (!word.has(Part::Kind::pattern)) return path;
  const ShellOptions options = state.options;
  // In zsh, `**` needs a slash after it.
  const bool spans_folders = contains(word.text, options.has(ShellOption::zsh) ? "**/" : "**");
  // Among the options that are not followed are zsh's further patterns.
  path.has_unknown = path.has_unknown || (options.has(ShellOption::unmodelled) && options.has(ShellOption::zsh));
  path.globbing = {.any_depth = spans_folders && options.has(ShellOption::globstar),
                   .hidden_files = options.has(ShellOption::dotglob),
                   .any_case = options.has(ShellOption::nocaseglob)};
  return path;
}

Invocation& flow::Walker::record(std::span<const Word> argv, Span span, const State& state, const Context& context) {
  budget.spend(8 + argv.size(), span);
  Invocation* invocation = arena.keep(Invocation{.index = last_index() + 1,
                                                 .argv = argv,
                                                 .environment = context.environment,
                                                 .input = context.input,
                                                 .sink = context.sink,
                                                 .directory = state.directory->path,
                                                 .machine = context.machine,
                                                 .assumed_failure = state.assumed_failure,
                                                 .span = span,
                                                 .via = context.via,
                                                 .condition = context.condition,
                                                 .launcher = context.launcher,
                                                 .script = context.script,
                                                 .occurrence = context.occurrence,
                                                 .out_of_order = context.out_of_order,
                                                 .on_real_match = context.on_real_match,
                                                 .dormant = context.dormant || state.follows_wrong_guess()});
  trace.invocations.push_back(invocation);
  return *invocation;
}

void trace_command(const Request& request, Workspace* workspace, Arena& arena, Budget& budget, Trace& trace,
                   std::span<const NamedProgram> configured_programs) {
  const syntax::Node& script =
      parse(request.command, arena, budget, {}, {.shell = request.shell, .recovers = request.recovers});
  trace.invocations.reserve(8);
  flow::Walker walker{request, workspace, arena, budget, trace, configured_programs};
  const std::string_view cwd = request.environment.cwd;
  const State start{.directory = arena.keep(Directory{fixed_path(cwd), literal_word(arena, cwd, {})}),
                    .options = initial_options(request.shell)};
  flow::walk_shell(walker, script, start, {});
  flow::walk_uncalled_functions(walker);
}

void trace_launch(const Request& request, Workspace* workspace, Arena& arena, Budget& budget, Trace& trace,
                  std::span<const NamedProgram> configured_programs, int launcher, std::span<const Word> argv) {
  flow::Walker walker{request, workspace, arena, budget, trace, configured_programs};
  const Invocation& from = trace.at(launcher);
  flow::follow_launch(walker, {.argv = argv}, launcher, from.shell,
                      {.input = from.input,
                       .sink = from.sink,
                       .environment = from.environment,
                       .machine = from.machine,
                       .via = from.via,
                       .condition = from.condition,
                       .occurrence = from.occurrence,
                       .out_of_order = from.out_of_order});
}

}  // namespace argvet
