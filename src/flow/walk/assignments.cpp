#include <algorithm>
#include <utility>

#include "flow/walk/step.hpp"

// The part of Step that carries out `name=value`.
namespace argvet::flow {

std::optional<Value> Step::listed_elements(const syntax::Assignment& assignment) {
  List<Word> elements(walker_.arena);
  bool in_order = true;
  for (const syntax::Word& element : assignment.elements) {
    if (element.assignment == nullptr) {
      expander.add_array_words(element, elements);
      continue;
    }
    const Word key = expander.arithmetic(*element.assignment->index);
    in_order = in_order && key.is(std::to_string(elements.size())) && !element.assignment->appends &&
               !assignment.appends && (elements.empty() || !is_open_ended(elements.back()));
    elements.add(expander.assigned(element.assignment->value));
  }
  walker_.budget.spend(elements.size(), assignment.value.span);
  return in_order ? std::optional<Value>(elements.items()) : std::nullopt;
}

void Step::append_elements(std::string_view name, std::optional<Value> added) {
  if (!added) return forget_array(name);
  // Elements that are appended to an array from elsewhere still count.
  const Word earlier = some_elements(walker_.arena, name);
  List<Word> elements(walker_.arena);
  elements.add_all(variable(name).value_or(Value{&earlier, 1}));
  elements.add_all(*added);
  walker_.budget.spend(elements.size(), {});
  edit().assign(walker_.expansion, name, elements.items(), true);
}

void Step::assign_element(const syntax::Assignment& assignment, const Word& index, const Word& value) {
  const bool in_zsh = options().has(ShellOption::zsh);
  const std::optional<Value> old = variable(assignment.name);
  const std::optional<std::int64_t> number = index.known() ? parse_integer(index.text) : std::nullopt;
  const auto position = static_cast<std::size_t>(number.value_or(-1) - (in_zsh ? 1 : 0));
  if (!old || position > old->size() || std::ranges::any_of(*old, is_open_ended) ||
      (in_zsh && kind_of(assignment.name) != VariableKind::array)) {
    return forget_array(assignment.name);
  }
  walker_.budget.spend(old->size(), index.span);
  List<Word> elements(walker_.arena);
  elements.add_all(*old);
  Word& element = position < elements.size() ? elements[position] : elements.add({});
  element = assignment.appends ? appended(element, value) : value;
  edit().assign(walker_.expansion, assignment.name, elements.items(), true);
}

Word Step::appended(const Word& old, const Word& added) {
  const Word both = join(walker_.arena, std::array{old, added}, "");
  walker_.budget.spend(both.parts.size() + cost::copy(both.text.size()), added.span);
  return both;
}

void Step::append_text(std::string_view name, const Word& added) {
  if (options().has(ShellOption::zsh) && kind_of(name) == VariableKind::array)
    return append_elements(name, Value{&added, 1});
  const std::optional<Value> old = variable(name);
  const Word start = !old ? unknown_variable(walker_.arena, name, added.span) : old->empty() ? Word{} : old->front();
  assign(name, appended(start, added));
}

void Step::assign_scalar(std::string_view name, const Word& value) {
  // After `declare -i`, the value is arithmetic.
  if (state_->declared(state_->target_of(name)).opaque) expander.forget_assigned(value);
  assign(name, value);
}

void Step::run_assignment(const syntax::Word& word, const State* reads_from) {
  const syntax::Assignment& assignment = *word.assignment;
  const std::string_view name = assignment.name;
  const bool guessed_before = std::exchange(guessed_, false);
  const State* target = reads_from != nullptr ? std::exchange(state_, reads_from) : nullptr;
  substitution_may_fail_ = false;
  const Word value = expander.assigned(assignment.value);
  const Word index = assignment.index != nullptr ? expander.arithmetic(*assignment.index) : Word{};
  const std::optional<Value> elements = assignment.is_array ? listed_elements(assignment) : std::nullopt;
  if (target != nullptr) state_ = target;

  if (assignment.is_array) {
    assignment.appends ? append_elements(name, elements) : edit().assign(walker_.expansion, name, elements, true);
  } else if (assignment.index != nullptr) {
    assign_element(assignment, index, value);
  } else if (assignment.appends) {
    append_text(name, value);
  } else {
    assign_scalar(name, value);
    if (substitution_may_fail_ && assignment.value.pieces.size() == 1) fallible_assignment_ = &word;
  }
  // The variable carries the doubt from here on.
  if (std::exchange(guessed_, guessed_before)) edit().doubt_variable(walker_.arena, state_->target_of(name));
}

const State* Step::after_failed_substitution() {
  if (fallible_assignment_ == nullptr) return nullptr;
  Arena& arena = walker_.arena;
  State* failed = arena.keep(*state_);
  const std::string_view name = failed->target_of(fallible_assignment_->assignment->name);
  Variable emptied = failed->declared(name);
  if (emptied.value && emptied.value->size() == 1) {
    emptied.value = arena.array<Word>(1);
    emptied.alternatives = {};
    failed->variables.set(arena, name, emptied);
  }
  failed->assume_failure(arena, {.kind = AssumedFailure::Kind::substitution_failed,
                                 .text = walker_.expansion.held.shown(fallible_assignment_->source)});
  return failed;
}

}  // namespace argvet::flow
