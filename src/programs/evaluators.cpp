#include "programs/catalog.hpp"
#include "programs/describe.hpp"

// Rarer interpreters, and tools with a language of their own. Their code is found, and not read.
namespace argvet {
namespace {

/// Adds the value of each option with one of `names`. False if there is none.
bool add_option_code(Call& call, std::string_view names) {
  bool found = false;
  for (const Option& option : call.args.options) {
    if (option.value == nullptr || !is_one_of(option.name, names)) continue;
    call.code.add({Language::other, Code::Form::argument, *option.value});
    found = true;
  }
  return found;
}

/// With neither code nor an operand, it runs its input.
void describe_evaluator(Call& call) {
  if (add_option_code(call, "-c|-e|--eval|--execute") || call.input == nullptr) return;
  if (call.args.operands.empty() || call.args.operand_is(0, "-")) call.code.add(code_from_input(call, Language::other));
}

void describe_powershell(Call& call) {
  if (!add_option_code(call, "--c|--Command|--command|--e|--ec|--EncodedCommand")) describe_evaluator(call);
}

void describe_debugger(Call& call) {
  if (!add_option_code(call, "--ex|--iex|--eval-command|--init-eval-command|--o|--one-line") && call.input != nullptr)
    call.code.add(code_from_input(call, Language::other));
}

/// For `python -m timeit`.
void describe_timeit(Call& call) {
  add_option_code(call, "-s|--setup");
  for (const Word& statement : call.args.operands) call.code.add({Language::other, Code::Form::argument, statement});
}

void describe_pdb(Call& call) { add_option_code(call, "-c|--command"); }

constexpr Program kEvaluators[] = {
    {"gdb|lldb|rust-gdb|gdb-multiarch",
     {.valued = "--ex|--iex|--eval-command|--init-eval-command|--o|--one-line", .final = "--args", .single_dash = true},
     describe_debugger},
    {"timeit", {"-s|--setup|-n|--number|-r|--repeat|-u|--unit"}, describe_timeit},
    {"pdb", {.valued = "-c|--command", .options_end_at = 1}, describe_pdb},
    {"R|racket|scala|swift|clojure|clj|ghc|raku|crystal|jshell|tclsh|wish", {"-e|--eval"}, describe_evaluator},
    {"guile|expect", {.valued = "-c", .options_end_at = 1}, describe_evaluator},
    {"erl|emacs|emacsclient|sbcl|octave", {.valued = "--eval|--execute", .single_dash = true}, describe_evaluator},
    {"pwsh|powershell|pwsh.exe|powershell.exe",
     {.valued = "--c|--Command|--command|--e|--ec|--EncodedCommand", .single_dash = true},
     describe_powershell},
};

}  // namespace

ProgramTable evaluator_programs() { return table_of<kEvaluators>(); }

}  // namespace argvet
