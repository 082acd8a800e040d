#include "flow/state/state.hpp"

#include <algorithm>

namespace argvet {
namespace {

// Bash gives up on a longer chain of namerefs too.
constexpr int kMostReferences = 8;
// Deeper entries of the directory stack are taken to be the same.
constexpr int kComparedStackDepth = 8;

/// A script's arguments choose among its branches, and a file of settings hardly ever changes them.
bool may_be_changed(std::string_view name, const Variable& variable) {
  return !variable.readonly && is_name(name) && name != "BASH_SOURCE";
}

bool same_stack(const Directory* left, const Directory* right) {
  for (int depth = 0; left != right && depth < kComparedStackDepth; ++depth) {
    if (!same_place(left, right)) return false;
    left = left->pushed;
    right = right->pushed;
  }
  return true;
}

}  // namespace

std::uint64_t Function::hash() const {
  const std::uint64_t own =
      reinterpret_cast<std::uintptr_t>(definition) + (may_be_undefined ? 1 : 0) + (exported ? 2 : 0);
  return hash_of("()", own) + (other != nullptr ? other->hash() : 0);
}

std::string_view State::target_of(std::string_view name) const {
  for (int step = 0; step < kMostReferences; ++step) {
    const Variable* variable = variables.find(name);
    // A nameref without a value takes its first assignment as the name.
    if (variable == nullptr || !variable->reference || (variable->value && variable->value->empty())) return name;
    if (!variable->value || !variable->value->front().known() || !is_name(variable->value->front().text)) break;
    name = variable->value->front().text;
  }
  return {};
}

Variable State::declared(std::string_view name) const {
  const Variable* variable = variables.find(name);
  return variable != nullptr ? *variable : Variable{.exported = name == "HOME" || name == "TMPDIR"};
}

void State::assign(ExpansionContext& context, std::string_view name, std::optional<Value> value, bool makes_array) {
  Arena& arena = context.arena;
  name = target_of(name);
  if (name.empty()) return doubt_variables(context);
  Variable variable = declared(name);
  if (variable.readonly || is_set_by_shell(name)) return;
  variable.value = variable.opaque ? std::nullopt : value;
  variable.alternatives = {};
  variable.array = makes_array || (variable.array && !options.has(ShellOption::zsh));
  variable.in_doubt = false;
  variable.exported = variable.exported || (options.has(ShellOption::allexport) && is_name(name) && !variable.array);
  variables.set(arena, name, variable);
  if (name == "BASH_ARGV0") variables.erase(arena, "0");
  if (name == "GLOBIGNORE") options.set(ShellOption::dotglob);
  if (name == "POSIXLY_CORRECT" || name == "BASH_COMPAT") options.set(ShellOption::unmodelled);
}

void State::assign(ExpansionContext& context, std::string_view name, const Word& value) {
  Arena& arena = context.arena;
  const Variable* old = variables.find(target_of(name));
  if (old == nullptr || !old->array || options.has(ShellOption::zsh))
    return assign(context, name, Value{arena.keep(value), 1});
  List<Word> elements(arena);
  elements.add(value);
  if (!old->value || old->in_doubt || (!old->value->empty() && is_open_ended(old->value->front()))) {
    elements.add(some_elements(arena, name));
  } else if (!old->value->empty()) {
    elements.add_all(old->value->subspan(1));
  }
  context.budget.spend(elements.size(), value.span);
  assign(context, name, elements.items());
}

void State::assign_operand(ExpansionContext& context, const Word& name, const std::optional<Word>& value) {
  const std::string_view array = name.known_prefix().substr(0, name.text.find('['));
  if (name.known() && is_name(name.text)) {
    value ? assign(context, name.text, *value) : assign(context, name.text, std::nullopt);
  } else if (is_name(array) && name.text.substr(array.size()).starts_with('[')) {
    // The subscript is arithmetic, which may assign.
    if (std::ranges::any_of(name.text.substr(array.size()), is_name_start)) doubt_variables(context);
    assign(context, array, std::nullopt, true);
  } else if (!name.known()) {
    doubt_variables(context);
  }
}

void State::doubt_variable(Arena& arena, std::string_view name) {
  const Variable* old = variables.find(name);
  if (old == nullptr || old->in_doubt || !may_be_changed(name, *old)) return;
  Variable doubtful = *old;
  doubtful.in_doubt = true;
  variables.set(arena, name, doubtful);
}

void State::doubt_variables(ExpansionContext& context) {
  Bindings(variables).for_each([&](std::string_view name, const Variable& variable) {
    context.budget.spend(variable.in_doubt ? 1 : cost::kRecord, {});
    doubt_variable(context.arena, name);
  });
}

void State::unsettle_variables(ExpansionContext& context) {
  if (context.budget.running_low()) return doubt_variables(context);
  Arena& arena = context.arena;
  Bindings(variables).for_each([&](std::string_view name, const Variable& variable) {
    context.budget.spend(cost::kRecord, {});
    if (!may_be_changed(name, variable) || !variable.value) return;
    variables.restore(arena, name, either_variable(arena, name, &variable, with_other_value(arena, name, variable)));
  });
  has_alternatives = true;
}

void State::print(Arena& arena, const Word& text) {
  if (text.parts.empty()) return;
  output = arena.keep(Output{text, output, hash_of(text, hash_of_chain(output)), output != nullptr && output->inexact});
}

void State::blur_output(Arena& arena, const Word* instead) {
  const Word text = unknown_word(arena, {.source = Unknown::Source::output, .word = instead}, "$(…)", {});
  output = arena.keep(Output{text, output, hash_of("?", hash_of_chain(output)), true});
}

void State::mark_output_inexact(Arena& arena) {
  if (output == nullptr || !output->inexact)
    output = arena.keep(Output{{}, output, hash_of("?", hash_of_chain(output)), true});
}

void State::assume_failure(Arena& arena, AssumedFailure failure) {
  if (follows_wrong_guess()) return;
  failure.earlier = assumed_failure;
  assumed_failure = arena.keep(failure);
}

bool State::same_apart_from_variables(const State& other) const {
  // Where a failure has led back to the same place, the way there is not worth another course.
  const bool compares_previous = assumed_failure == nullptr && other.assumed_failure == nullptr;
  return hash_of_chain(output) == hash_of_chain(other.output) && options == other.options &&
         functions == other.functions && hidden == other.hidden && hash_of_chain(traps) == hash_of_chain(other.traps) &&
         same_stack(directory, other.directory) &&
         (!compares_previous || same_place(directory->previous, other.directory->previous));
}

void TemporaryVariables::restore(State& state) const {
  for (std::size_t at = saved_.size(); at-- > 0;) {
    const Saved& saved = saved_[at];
    // `export`, `readonly` and `unset` can reach through to the variable behind it.
    const bool may_last = saved.is_prefix && !state.declared(saved.name).temporary;
    if (may_last && state.declared(saved.name).readonly) {
      state.variables.set(arena_, saved.name, {.opaque = true});
      continue;
    }
    state.variables.restore(arena_, saved.name, saved.was);
    if (may_last) state.doubt_variable(arena_, saved.name);
  }
}

Likelihood likelihood(const State& state) {
  if (state.assumed_failure == nullptr) return Likelihood::ordinary;
  return state.follows_wrong_guess() ? Likelihood::after_wrong_guess : Likelihood::after_failure;
}

bool has_fewer_arguments(const State& state, const State& other) {
  const Variable* own = state.variables.find("@");
  const Variable* others = other.variables.find("@");
  return own != nullptr && others != nullptr && own->value && others->value &&
         own->value->size() < others->value->size();
}

bool same_place(const Directory* left, const Directory* right) {
  return left == right || (left != nullptr && right != nullptr && left->path.text == right->path.text &&
                           left->path.rooted == right->path.rooted);
}

const Directory* unknown_directory(Arena& arena) {
  const Word somewhere = unknown_word(arena, {.may_be_empty = false, .name = "PWD"}, "$PWD", {});
  return arena.keep(Directory{{.text = "*", .has_unknown = true, .spelled = "*"}, somewhere});
}

Word text_of(Arena& arena, const Output* output) {
  List<Word> pieces(arena);
  for (; output != nullptr; output = output->earlier) pieces.add(output->text);
  std::ranges::reverse(pieces);
  return join(arena, pieces.items(), "");
}

ShellOptions initial_options(ShellKind shell) {
  using enum ShellOption;
  ShellOptions options;
  for (const ShellOption option : {zsh, lastpipe, globstar, echo_escapes, no_word_split, inherit_traps, expand_aliases})
    options.set(option, shell == ShellKind::zsh);
  return options;
}

}  // namespace argvet
