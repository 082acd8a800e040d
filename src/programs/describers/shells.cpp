#include "programs/catalog.hpp"
#include "programs/describe.hpp"

namespace argvet {
namespace {

/// The options that turn something off (`+e`, `+o name`) look like operands, and are passed over.
Arguments shell_arguments(Call& call, bool& has_command, bool& reads_input) {
  for (Arguments args = call.args;;) {
    has_command = has_command || args.has("-c");
    reads_input = reads_input || args.has("-s");
    if (args.operands.empty() || args.before_dashes || !args.operands.front().text.starts_with('+')) return args;
    const bool has_value = args.operands.front().text.ends_with('o') || args.operands.front().text.ends_with('O');
    call.budget.spend(args.operands.size(), call.span);
    args = parse_arguments(call.arena, args.operands_from(has_value ? 2 : 1), find_program("sh")->syntax);
  }
}

}  // namespace

void describe_shell(Call& call) {
  if (call.args.has("-n|--version|--help")) return;
  bool has_command = false;
  bool reads_input = false;
  const Arguments args = shell_arguments(call, has_command, reads_input);
  const std::span<const Word> operands = args.operands_from(args.operand_is(0, "-") ? 1 : 0);
  if (has_command) {
    if (operands.empty()) return;
    call.launches.add({.label = call.arena.join({call.name, " -c"}),
                       .argv = operands.size() > 1 ? operands.subspan(1) : call.argv.first(1),
                       .script = shell_code(operands.front())});
  } else if (operands.empty() || reads_input) {
    call.launches.add({.argv = followed_by(call.arena, call.argv.first(1), operands),
                       .script = code_from_input(call, Language::shell),
                       .passes_input = false});
  } else {
    call.launches.add({.argv = operands, .script = code_from_file(Language::shell, operands.front())});
  }
}

void describe_eval(Call& call) {
  const std::span<const Word> words = call.argv.subspan(call.argv.size() > 1 && call.argv[1].is("--") ? 2 : 1);
  call.launches.add({.script = shell_code(join(call.arena, words, " ")), .same_shell = true});
}

void describe_source(Call& call) {
  if (call.args.operands.empty()) return;
  call.launches.add({.label = "source",
                     .argv = call.args.operands.size() > 1 ? call.args.operands : std::span<const Word>{},
                     .script = code_from_file(Language::shell, call.args.operands.front()),
                     .same_shell = true});
}

}  // namespace argvet
