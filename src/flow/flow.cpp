#include "flow/flow.hpp"

#include "flow/walker.hpp"
#include "parse/parse.hpp"

namespace argvet {

Invocation& flow::Walker::record(std::span<const Word> argv, Span span, const State& state, const Context& context) {
  budget.spend(8 + argv.size(), span);
  Invocation* invocation = arena.keep(Invocation{.argv = argv,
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
                                                 .dormant = context.dormant});
  trace.invocations.push_back(invocation);
  return *invocation;
}

void trace_command(const Request& request, Workspace* workspace, Arena& arena, Budget& budget, Trace& trace,
                   std::span<const NamedProgram> configured_programs) {
  const syntax::Node& script = parse(request.command, arena, budget);
  flow::Walker walker{request, workspace, arena, budget, trace, configured_programs};
  const std::string_view cwd = request.environment.cwd;
  const State start{.directory = arena.keep(Directory{fixed_path(cwd), literal_word(arena, cwd, {})})};
  flow::walk_shell(walker, script, start, {});
  flow::walk_uncalled_functions(walker);
}

}  // namespace argvet
