#include <algorithm>

#include "flow/builtins/builtin.hpp"

// `declare` and its kin, `unset`, and the scope of local variables.
namespace argvet::flow {
namespace {

/// The name under which `declare -g` keeps a value while a local variable hides the global one.
std::string_view global_behind(Arena& arena, std::string_view name) { return arena.join({"global ", name}); }

/// What a declaration's name and options ask for.
struct Declaration {
  std::string added;
  std::string removed;
  std::span<const Word> operands;

  bool adds(std::string_view letters) const { return added.find_first_of(letters) != npos; }
  /// Whether it gives an attribute that is not followed.
  bool makes_opaque() const { return added.find_first_not_of("agnrtx") != npos || contains(removed, 'n'); }
};

Declaration read_declaration(const Builtin& self) {
  Declaration declaration{.operands = self.words()};
  for (std::span<const Word>& rest = declaration.operands; !rest.empty() && rest.front().known();) {
    const std::string_view option = rest.front().text;
    if (!option.starts_with('-') && !option.starts_with('+')) break;
    rest = rest.subspan(1);
    if (option == "--") break;
    (option.starts_with('-') ? declaration.added : declaration.removed) += option.substr(1);
  }
  const std::string_view name = self.invocation.name;
  if (name == "export") (std::erase(declaration.added, 'n') > 0 ? declaration.removed : declaration.added) += 'x';
  if (name == "readonly") declaration.added += 'r';
  if (name == "integer" || name == "float") declaration.added += 'i';
  return declaration;
}

bool assigns_substitution(const syntax::Assignment& assignment) {
  return assignment.value.pieces.size() == 1 && assignment.value.pieces.front().kind == syntax::Piece::Kind::command;
}

/// The assignment in the text that became `operand`. In a script that was put together, such as the value of `$'…'`,
/// many words have the same span.
const syntax::Word* as_written(const Builtin& self, const Word& operand, std::string_view name) {
  if (self.node == nullptr) return nullptr;
  const std::span<const syntax::Word> words = self.node->words;
  auto word = std::partition_point(words.begin(), words.end(),
                                   [&](const syntax::Word& each) { return each.span.start < operand.span.start; });
  for (; word != words.end() && word->span.start == operand.span.start; ++word) {
    self.walker.budget.spend(1, operand.span);
    if (word->assignment != nullptr && word->assignment->name == name) return &*word;
  }
  return nullptr;
}

/// Sets the attributes that bear on the value which is about to be assigned.
void set_attributes(Arena& arena, State& state, std::string_view name, const Declaration& declaration) {
  if (!declaration.adds("an") && !declaration.makes_opaque()) return;
  Variable variable = state.declared(name);
  variable.array = variable.array || declaration.adds("aA");
  variable.opaque = variable.opaque || declaration.makes_opaque();
  variable.alternatives = {};
  if (variable.opaque) variable.value.reset();
  state.variables.set(arena, name, variable);
}

/// Sets the attributes that take effect after the assignment.
void export_or_protect(Step& step, Arena& arena, std::string_view name, const Declaration& declaration) {
  if (!declaration.adds("rx") && !contains(declaration.removed, 'x')) return;
  Variable variable = step.state()->declared(name);
  if (step.state()->variables.find(name) == nullptr) variable.value = step.variable(name);
  variable.exported = (variable.exported || declaration.adds("x")) && !contains(declaration.removed, 'x');
  variable.readonly = variable.readonly || declaration.adds("r");
  variable.temporary = false;
  variable.alternatives = {};
  step.edit().variables.set(arena, name, variable);
}

/// Carries out what follows the name in `operand`.
void assign_declared(const Builtin& self, Step& step, const Word& operand, std::string_view name) {
  const std::string_view rest = operand.text.substr(name.size());
  const syntax::Word* written = as_written(self, operand, name);
  if (written != nullptr &&
      (!rest.starts_with('=') || written->assignment->is_array || assigns_substitution(*written->assignment))) {
    // The argument was flattened to one word, so the assignment is expanded again, with the variables as they were.
    return step.run_assignment(*written, &self.state);
  }
  const bool is_array = step.state()->declared(step.state()->target_of(name)).array;
  if (rest.starts_with('=') && !(is_array && rest.starts_with("=("))) {
    step.assign_scalar(name, slice(self.arena(), operand, name.size() + 1));
  } else if (!rest.empty()) {
    step.edit().assign(self.expansion(), name, std::nullopt, is_array || rest.starts_with('['));
  }
}

void declare_one(const Builtin& self, Step& step, const Word& operand, const Declaration& declaration, bool is_local) {
  Arena& arena = self.arena();
  const std::string_view name = operand.text.substr(0, operand.known_prefix().find_first_of("=+["));
  if (!is_name(name) || name.size() > operand.known_prefix().size()) {
    if (!operand.known()) step.edit().doubt_variables(self.expansion());
    if (operand.is("-")) step.edit().options.set(ShellOption::unmodelled);
    return;
  }
  const Variable old = step.state()->declared(name);
  // What `name=value function` has set may outlast the function once it is declared.
  if (old.temporary) {
    step.edit().variables.set(
        arena, name,
        {.exported = true, .readonly = is_local && declaration.adds("r"), .opaque = old.opaque, .local = true});
  }
  const State& before = *step.state();
  if (old.readonly && (is_local || operand.text != name)) return;
  if (declaration.adds("g") && old.local) {
    const Word value = slice(arena, operand, name.size() + 1);
    const bool is_plain = operand.text.substr(name.size()).starts_with('=') && !value.text.starts_with('(');
    Variable global{.opaque = declaration.added != "g"};
    if (is_plain && !global.opaque) global.value = Value{arena.keep(value), 1};
    return step.edit().variables.set(arena, global_behind(arena, name), global);
  }
  if (is_local && before.hidden.find(name) == nullptr) {
    State& state = step.edit();
    state.hidden.set(arena, name, {before.variables.find(name)});
    state.variables.set(
        arena, name,
        {.value = old.temporary ? std::nullopt : std::optional(Value{}), .exported = old.exported, .local = true});
  }
  // `name=value export name`
  for (const Assignment& prefix : self.context.own_environment()) {
    if (prefix.name == name) step.assign_scalar(name, prefix.value);
  }
  if (declaration.adds("n")) {
    Variable reference = step.state()->declared(name);
    if (operand.text != name) reference.value = Value{arena.keep(slice(arena, operand, name.size() + 1)), 1};
    if (step.state()->variables.find(name) == nullptr && operand.text == name) reference.value = Value{};
    reference.reference = true;
    reference.alternatives = {};
    return step.edit().variables.set(arena, name, reference);
  }
  const std::string_view target = step.state()->target_of(name);
  if (target.empty()) return step.edit().doubt_variables(self.expansion());
  if (contains(declaration.removed, 'n')) {
    step.edit().variables.set(arena, name, {.local = old.local});
    return step.edit().doubt_variables(self.expansion());
  }
  set_attributes(arena, step.edit(), target, declaration);
  assign_declared(self, step, operand, name);
  if (!is_set_by_shell(target)) export_or_protect(step, arena, target, declaration);
}

/// Whether bash refuses to make it a nameref: it is an array, or holds no other variable's name.
bool is_invalid_reference(const State& state, std::string_view name) {
  const Variable variable = state.declared(name);
  if (variable.array) return true;
  if (!variable.value || variable.value->empty() || !variable.value->front().known()) return false;
  const std::string_view target = variable.value->front().text;
  return !is_name(target.substr(0, target.find('['))) || (target == name && !variable.local);
}

Outcome declare_functions(Builtin& self, const Declaration& declaration) {
  for (const Word& name : declaration.adds("x") ? declaration.operands : std::span<const Word>{}) {
    const Function* function = self.state.functions.find(name.text);
    if (function == nullptr) continue;
    Function exported = *function;
    exported.exported = true;
    self.state.functions.set(self.arena(), name.text, exported);
  }
  if (self.context.captures) self.state.blur_output(self.arena());
  return Outcome::either(&self.state);
}

void unset_variable(Builtin& self, std::string_view name) {
  State& state = self.state;
  const Variable old = state.declared(name);
  if (old.readonly || is_set_by_shell(name)) return;
  // Unsetting a caller's local variable uncovers the one that it hid.
  const bool uncovers = old.local && state.hidden.find(name) == nullptr;
  state.variables.set(
      self.arena(), name,
      {.value = uncovers ? std::nullopt : std::optional(Value{}), .opaque = uncovers, .local = old.local});
}

}  // namespace

Outcome run_declare(Builtin& self) {
  const Declaration declaration = read_declaration(self);
  if (declaration.adds("fFp")) return declare_functions(self, declaration);
  const std::string_view command = self.invocation.name;
  const bool is_local =
      self.context.call != nullptr && !is_one_of(command, "export|readonly") && !declaration.adds("g");
  Outcome outcome;
  // In bash, `local` fails outside a function.
  if (command == "local" && self.context.call == nullptr && !self.in_zsh()) outcome.failed = States(&self.state);
  const State* state = &self.state;
  const State* if_failed = nullptr;
  for (const Word& operand : declaration.operands) {
    Step step(self.walker, state, self.context);
    const std::string_view name = operand.text.substr(0, operand.text.find('='));
    declare_one(self, step, operand, declaration, is_local);
    if (state->declared(name).readonly || (declaration.adds("n") && is_invalid_reference(*step.state(), name)))
      outcome.failed = States(state);
    if (const State* failed = step.after_failed_substitution()) if_failed = failed;
    state = step.state();
  }
  outcome.succeeded = States(state);
  // A declaration succeeds even if its substitution failed.
  if (if_failed != nullptr) outcome.succeeded.add(if_failed, self.walker.expansion);
  return outcome;
}

Outcome run_unset(Builtin& self) {
  const Arguments args = self.parsed({.options_end_at = 1});
  State& state = self.state;
  const bool may_fail = std::ranges::any_of(args.operands, [&](const Word& operand) {
    return !is_name(operand.text) || state.declared(operand.text).readonly;
  });
  for (const Word& operand : args.operands) {
    const Function* function = state.functions.find(operand.text);
    if (args.has("-f") || self.invocation.name == "unfunction") {
      state.functions.erase(self.arena(), operand.text);
      continue;
    }
    if (function != nullptr && !args.has("-v|-n")) {
      Function doubtful = *function;
      doubtful.may_be_undefined = true;
      state.functions.set(self.arena(), operand.text, doubtful);
    }
    if (!operand.known() || !is_name(operand.text)) {
      state.assign_operand(self.expansion(), operand, std::nullopt);
    } else if (args.has("-n")) {
      if (state.declared(operand.text).reference) unset_variable(self, operand.text);
    } else if (const std::string_view target = state.target_of(operand.text); !target.empty()) {
      unset_variable(self, target);
    } else {
      state.doubt_variables(self.expansion());
    }
  }
  return may_fail ? Outcome::either(&state) : Outcome::success(&state);
}

void leave_scope(Walker& walker, State& state, const Bindings<Hidden>& outer) {
  Arena& arena = walker.arena;
  state.hidden.for_each([&](std::string_view name, const Hidden& hidden) {
    walker.budget.spend(cost::kLookup, {});
    const Variable* variable = hidden.variable;
    const std::string_view behind = global_behind(arena, name);
    const Variable* global = variable == nullptr || !variable->local ? state.variables.find(behind) : nullptr;
    if (global != nullptr) {
      variable = either_variable(arena, name, variable, global);
      state.variables.erase(arena, behind);
      state.has_alternatives = true;
    }
    state.variables.restore(arena, name, variable);
  });
  state.hidden = outer;
}

}  // namespace argvet::flow
