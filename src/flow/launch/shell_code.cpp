#include <algorithm>
#include <utility>

#include "flow/walk/walker.hpp"
#include "parse/parse.hpp"
#include "parse/shebang.hpp"
#include "paths/paths.hpp"

// Code that a command hands to a shell: this one, as with `eval`, or a new one.
namespace argvet::flow {
namespace {

// So many unknown parts are tried as the end of a quote.
constexpr int kMostPartsTried = 4;

/// Whether the part may hold shell syntax.
bool is_free_text(const Part& part) {
  using enum Unknown::Source;
  const Unknown* unknown = part.unknown;
  return unknown != nullptr && (unknown->source == variable || unknown->source == output || unknown->source == file);
}

const syntax::Node& parse_word_as_code(Walker& walker, const Word& text, ShellKind shell) {
  SourceMap map;
  const std::string_view script = walker.expansion.held.as_script(text, map);
  return parse(script, walker.arena, walker.budget, map, {.shell = shell});
}

/// Null if the text does not parse with a quote at the end of one of its unknown parts either.
const syntax::Node* parse_with_added_quote(Walker& walker, const Word& text, ShellKind shell) {
  std::size_t end = text.text.size();
  int tried = 0;
  for (auto part = text.parts.rbegin(); part != text.parts.rend(); end -= (part++)->text.size()) {
    if (!is_free_text(*part) || ++tried > kMostPartsTried) continue;
    for (const std::string_view quote : {"'", "\""}) {
      const std::array pieces{slice(walker.arena, text, 0, end), literal_word(walker.arena, quote, part->span),
                              slice(walker.arena, text, end)};
      try {
        return &parse_word_as_code(walker, join(walker.arena, pieces, ""), shell);
      } catch (const Unreadable& error) {
        if (error.rule != Unreadable::kUnparsable) throw;
      }
    }
  }
  return nullptr;
}

/// A new shell knows only what is exported.
State in_new_shell(Walker& walker, const State& parent, const Context& context) {
  Arena& arena = walker.arena;
  State child{.directory = parent.directory,
              .output = parent.output,
              .assumed_failure = parent.assumed_failure,
              .has_alternatives = parent.has_alternatives};
  parent.variables.for_each([&](std::string_view name, const Variable& variable) {
    walker.budget.spend(cost::kLookup, {});
    if (const Variable* inherited = name != "IFS" ? as_inherited(arena, name, variable) : nullptr)
      child.variables.set(arena, name, *inherited);
  });
  parent.functions.for_each([&](std::string_view name, Function function) {
    walker.budget.spend(cost::kLookup, {});
    // `set -a` may have exported it.
    function.may_be_undefined = function.may_be_undefined || !function.exported;
    child.functions.set(arena, name, function);
  });
  for (const Assignment& assignment : context.own_environment()) {
    if (assignment.name != "IFS")
      child.variables.set(arena, assignment.name, {.value = Value{&assignment.value, 1}, .exported = true});
  }
  return child;
}

Outcome run_in_same_shell(Walker& walker, const syntax::Node& script, const Launch& launch, const State& state,
                          Context context) {
  State* start = walker.arena.keep(state);
  TemporaryVariables temporary(walker.arena);
  if (!launch.argv.empty()) temporary.set(*start, "@", {.value = launch.argv.subspan(1)});
  set_own_environment(*start, context, temporary);
  const bool is_sourced = launch.script->form == Code::Form::file;
  Outcome returned;
  if (is_sourced) context.returned = &returned;
  Outcome outcome = walk(walker, script, States(start), context);
  outcome.add(std::exchange(returned, {}), walker.expansion);
  if (is_sourced) after_return(walker, state, outcome, context);
  const bool is_partly_unknown = std::ranges::any_of(launch.script->text.parts, is_free_text);
  if (temporary.empty() && !is_partly_unknown) return outcome;
  return outcome.changed(walker.expansion, [&](State& each) {
    temporary.restore(each);
    if (is_partly_unknown) each.doubt_variables(walker.expansion);
  });
}

/// Whether nothing on the line says what the code is for, as in `source "$CONF"` or `eval "$x"`. By contrast
/// `source venv/bin/activate` and `eval "$(ssh-agent)"` set variables of their own.
bool is_anonymous(const Code& code) {
  const Word& name = code.path != nullptr ? *code.path : code.text;
  const Unknown* last = name.parts.empty() ? nullptr : name.parts.back().unknown;
  return last != nullptr && last->source == Unknown::Source::variable;
}

}  // namespace

void go_deeper(Walker& walker, Context& context, Span where) {
  const std::size_t most = walker.budget.limits().shell_depth;
  if (++context.shell_depth > most) throw past_limit(most, "levels of shell strings", "shell_depth", where);
}

const syntax::Node& parse_code(Walker& walker, const Word& text, ShellKind shell, Context& context) {
  go_deeper(walker, context, text.span);
  try {
    return parse_word_as_code(walker, text, shell);
  } catch (const Unreadable& error) {
    const syntax::Node* script =
        error.rule == Unreadable::kUnparsable ? parse_with_added_quote(walker, text, shell) : nullptr;
    if (script == nullptr) throw;
    return *script;
  }
}

ShellKind shell_of(const Walker& walker, const Launch& launch, const State& state, const Context& context) {
  if (launch.same_shell) return state.shell();
  const Invocation& launcher = walker.trace.at(context.launcher);
  if (launcher.runs("sh")) return launcher.name == "zsh" ? ShellKind::zsh : ShellKind::bash;
  const std::string_view text = launch.script ? launch.script->text.text : "";
  return text.starts_with("#!") && interpreter_of(text) == "zsh" ? ShellKind::zsh : ShellKind::bash;
}

Outcome run_script(Walker& walker, const Launch& launch, const syntax::Node& script, const State& state,
                   Context context) {
  if (launch.same_shell) return run_in_same_shell(walker, script, launch, state, context);
  State child = in_new_shell(walker, state, context);
  const Invocation& launcher = walker.trace.at(context.launcher);
  child.options = options_of_shell(shell_of(walker, launch, state, context),
                                   launcher.runs("sh") ? launcher.argv : launcher.argv.first(1));
  if (!launch.argv.empty()) {
    child.assign(walker.expansion, "0", launch.argv.front());
    if (context.script != nullptr) child.assign(walker.expansion, "BASH_SOURCE", launch.argv.front());
  }
  child.assign(walker.expansion, "@", launch.argv.subspan(launch.argv.empty() ? 0 : 1));
  context.settled_assignments = context.environment.size();
  context.returned = nullptr;
  context.tested = false;
  context.running_traps = 0;
  return walk_shell(walker, script, child, context);
}

Outcome evaluate(Walker& walker, const Word& code, const State* state, Context context) {
  const syntax::Node& script = parse_code(walker, code, state->shell(), context);
  return walk(walker, script, States(state), context);
}

const State* after_unread_code(Walker& walker, const Code& code, const State& state) {
  State* changed = walker.arena.keep(state);
  is_anonymous(code) ? changed->unsettle_variables(walker.expansion) : changed->doubt_variables(walker.expansion);
  return changed;
}

}  // namespace argvet::flow
