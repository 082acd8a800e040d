#include "flow/state.hpp"

#include <algorithm>

namespace argvet {
namespace {

template <class Link>
std::uint64_t hash_of_chain(const Link* link) {
  return link != nullptr ? link->hash : 1;
}

bool same_place(const Directory* left, const Directory* right) {
  return left == right || (left != nullptr && right != nullptr && left->path.text == right->path.text &&
                           left->path.rooted == right->path.rooted);
}

}  // namespace

std::uint64_t hash_of(const Word& word, std::uint64_t hash) {
  for (const Part& part : word.parts) {
    hash = hash_of(part.text, hash + static_cast<std::uint64_t>(part.kind));
    if (const Unknown* unknown = part.unknown) {
      hash = hash_of(unknown->name, hash + 4 * static_cast<std::uint64_t>(unknown->source) +
                                        (unknown->may_be_empty ? 2 : 0) + (unknown->checked ? 1 : 0));
      if (unknown->source == Unknown::Source::found) hash = hash_of(unknown->word->text, hash);
    }
  }
  return hash_of("\n", hash);
}

std::uint64_t Variable::hash() const {
  std::uint64_t hash = (exported ? 1 : 0) + (value ? 2 : 0);
  for (const Word& element : value.value_or(Value{})) hash = hash_of(element, hash);
  return hash;
}

void State::assign(Arena& arena, std::string_view name, std::optional<Value> value) {
  const Variable* old = variables.find(name);
  variables.set(arena, name, {value, old != nullptr ? old->exported : name == "HOME" || name == "TMPDIR"});
}

void State::print(Arena& arena, const Word& text) {
  if (!text.parts.empty()) output = arena.keep(Output{text, output, hash_of(text, hash_of_chain(output))});
}

bool State::same_as(const State& other) const {
  return this == &other ||
         (variables == other.variables && functions == other.functions && same_place(directory, other.directory) &&
          same_place(directory->pushed, other.directory->pushed) &&
          hash_of_chain(output) == hash_of_chain(other.output) && hash_of_chain(traps) == hash_of_chain(other.traps) &&
          exits_on_failure == other.exits_on_failure && rejects_unset == other.rejects_unset);
}

Word text_of(Arena& arena, const Output* output) {
  List<Word> pieces(arena);
  for (; output != nullptr; output = output->earlier) pieces.add(output->text);
  std::reverse(pieces.begin(), pieces.end());
  return join(arena, pieces.items(), "");
}

const State* widen(Arena& arena, Budget& budget, const State& left, const State& right) {
  State* both = arena.keep(left);
  const auto forget_differences = [&](const State& one, const State& other) {
    one.variables.for_each(
        [&](std::string_view name, const Variable& variable) {
          budget.spend(2, {});
          const Variable* counterpart = other.variables.find(name);
          if (counterpart != nullptr && counterpart->hash() == variable.hash()) return;
          // A variable that is never empty stays so.
          const auto is_set = [](const Variable* each) {
            return each != nullptr && each->value && each->value->size() == 1 &&
                   is_empty(each->value->front()) == Answer::no;
          };
          const bool stays_set = name != "@" && is_set(&variable) && is_set(counterpart);
          const Unknown unknown{.may_be_empty = !stays_set, .splits = name == "@", .name = name};
          both->assign(arena, name, unknown_word(arena, unknown, arena.join({"$", name}), {}));
        },
        other.variables);
  };
  forget_differences(left, right);
  forget_differences(right, left);
  right.functions.for_each(
      [&](std::string_view name, const Function& function) { both->functions.set(arena, name, function); },
      left.functions);
  if (!same_place(left.directory, right.directory)) {
    const Word somewhere = unknown_word(arena, {.may_be_empty = false, .name = "PWD"}, "$PWD", {});
    both->directory = arena.keep(Directory{{.text = "*", .has_unknown = true, .spelled = "*"}, somewhere});
  }
  if (hash_of_chain(left.output) != hash_of_chain(right.output)) {
    const Word* either = right.output != nullptr ? &right.output->text : &left.output->text;
    both->print(arena, unknown_word(arena, {.source = Unknown::Source::output, .word = either}, "$(…)", {}));
  }
  if (hash_of_chain(left.traps) != hash_of_chain(right.traps) && right.traps != nullptr) {
    both->traps = arena.keep(Trap{right.traps->action, right.traps->script, left.traps, right.traps->hash});
  }
  both->exits_on_failure = left.exits_on_failure && right.exits_on_failure;
  both->rejects_unset = left.rejects_unset && right.rejects_unset;
  return both;
}

bool States::holds(const State& state) const {
  return std::any_of(begin(), end(), [&](const State* each) { return each->same_as(state); });
}

void States::add(const State* state, ExpansionContext& context) {
  const bool ordinary = state->assumed_failure == nullptr;
  std::size_t of_its_kind = 0;
  const State** last_of_its_kind = nullptr;
  for (const State*& each : std::span(states_.data(), size_)) {
    if (each->same_as(*state)) {
      if (ordinary) each = state;
      return;
    }
    if ((each->assumed_failure == nullptr) != ordinary) continue;
    ++of_its_kind;
    last_of_its_kind = &each;
  }
  const std::size_t cap = ordinary ? kMostOrdinary : kMostAfterFailure;
  if (of_its_kind < (context.budget.running_low() ? 1 : cap) && size_ < states_.size()) {
    states_[size_++] = state;
  } else if (ordinary) {
    *last_of_its_kind = widen(context.arena, context.budget, **last_of_its_kind, *state);
  }
}

}  // namespace argvet
