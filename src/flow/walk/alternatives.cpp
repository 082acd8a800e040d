#include <algorithm>
#include <vector>

#include "flow/walk/walker.hpp"

// Taking a variable's alternatives apart where a command uses it.
namespace argvet::flow {
namespace {

constexpr std::size_t kMostCombinations = 64;
constexpr std::size_t kMostCombinationsWhenLow = 4;
constexpr std::size_t kMostVariablesSplit = 32;

/// A variable that a command uses, with its alternatives sorted by whether they take a failure.
struct Choice {
  std::string_view name;
  bool in_doubt = false;
  std::vector<Alternative> ordinary;
  std::vector<Alternative> after_failure;
};

/// Finds the variables with alternatives that a command's words mention. One that is missed stays unknown.
class UseFinder {
 public:
  UseFinder(Walker& walker, const State& state)
      : walker_(walker),
        state_(state),
        most_(walker.budget.running_low() ? kMostCombinationsWhenLow : kMostCombinations) {}

  std::vector<Choice> find(const syntax::Node& node) {
    add_own_words(node);
    // Code whose output the command takes would choose for itself, but then its output would be unknown.
    optional_ = true;
    for (const std::string_view implicit : {"IFS", "HOME"}) add(implicit);
    if (node.kind == syntax::Node::Kind::pipeline)
      nested_.insert(nested_.end(), node.children.begin(), node.children.end() - 1);
    while (!nested_.empty()) {
      const syntax::Node& inner = *nested_.back();
      nested_.pop_back();
      add_own_words(inner);
      nested_.insert(nested_.end(), inner.children.begin(), inner.children.end());
    }
    return std::move(choices_);
  }

  bool has_too_many_combinations() const { return combinations_ > most_; }

 private:
  void add(std::string_view name) {
    const Variable* variable = state_.variables.find(name);
    if (variable == nullptr) return;
    if (variable->alternatives.empty()) {
      if (const std::string_view target = state_.target_of(name); target != name) add(target);
      return;
    }
    if (choices_.size() == kMostVariablesSplit || std::ranges::find(choices_, name, &Choice::name) != choices_.end())
      return;
    Choice choice{name, variable->in_doubt};
    for (const Alternative& each : variable->alternatives)
      (each.assumed_failure == nullptr ? choice.ordinary : choice.after_failure).push_back(each);
    const std::size_t combinations = std::min(combinations_ * choice.ordinary.size(), most_ + 1);
    if (choice.ordinary.empty() || (optional_ && combinations > most_)) return;
    combinations_ = combinations;
    choices_.push_back(std::move(choice));
  }

  void add(const syntax::Word* word) {
    if (word == nullptr) return;
    walker_.budget.spend(1 + word->pieces.size(), word->span);
    for (const syntax::Piece& piece : word->pieces) {
      if (piece.script != nullptr) nested_.push_back(piece.script);
      add(piece.expression);
      if (const syntax::Parameter* parameter = piece.parameter) {
        add(is_name(parameter->name) ? parameter->name : "@");
        for (const syntax::Word* inner : {parameter->index, parameter->operand, parameter->second}) add(inner);
      }
    }
    if (const syntax::Assignment* assignment = word->assignment) {
      if (assignment->appends || assignment->index != nullptr) add(assignment->name);
      add(assignment->index);
      if (word->pieces.empty()) add(&assignment->value);
      for (const syntax::Word& element : assignment->elements) add(&element);
    }
  }

  void add_own_words(const syntax::Node& node) {
    const bool is_simple = node.kind == syntax::Node::Kind::simple && !node.words.empty();
    const std::string_view command = is_simple ? node.words.front().source : "";
    if (node.kind == syntax::Node::Kind::for_arguments || command == "shift") add("@");
    const bool declares = is_one_of(command, "export|declare|typeset|readonly");
    for (const syntax::Word& word : node.assignments) add(&word);
    for (const syntax::Word& word : node.words) declares&& is_name(word.source) ? add(word.source) : add(&word);
    for (const syntax::Redirect* redirect : node.redirects) add(&redirect->target);
    if (node.kind == syntax::Node::Kind::case_) {
      for (const syntax::Node* item : node.children) add_own_words(*item);
    }
    const Function* function = optional_ ? state_.functions.find(command) : nullptr;
    if (function != nullptr && functions_.insert(function->definition).second) nested_.push_back(function->definition);
  }

  Walker& walker_;
  const State& state_;
  std::size_t most_;
  std::size_t combinations_ = 1;
  bool optional_ = false;
  std::vector<Choice> choices_;
  std::vector<const syntax::Node*> nested_;
  std::unordered_set<const syntax::Node*> functions_;
};

/// `state` with each variable as `pick(choice)` gives it.
template <class Pick>
const State* with_picks(Walker& walker, const State& state, std::span<const Choice> choices, const Pick& pick) {
  Arena& arena = walker.arena;
  walker.budget.spend(cost::kSmallRecord * choices.size(), {});
  State* chosen = arena.keep(state);
  for (const Choice& choice : choices) {
    const Alternative& picked = pick(choice);
    Variable* variable = picked.variable != nullptr ? arena.keep(*picked.variable) : nullptr;
    if (variable != nullptr) variable->in_doubt = variable->in_doubt || choice.in_doubt;
    chosen->variables.restore(arena, choice.name, variable);
    if (picked.assumed_failure == nullptr || chosen->follows_wrong_guess()) continue;
    AssumedFailure* failure = arena.keep(*picked.assumed_failure);
    if (state.assumed_failure != nullptr) failure->earlier = state.assumed_failure;
    chosen->assumed_failure = failure;
  }
  return chosen;
}

/// Each failure on its own, and then all at once, as for `rm -rf "$a/$b"`.
void add_failures(Walker& walker, const State& state, std::span<const Choice> choices, List<const State*>& out) {
  std::vector<const AssumedFailure*> failures;
  for (const Choice& choice : choices) {
    for (const Alternative& each : choice.after_failure) {
      if (std::ranges::find(failures, each.assumed_failure) == failures.end()) failures.push_back(each.assumed_failure);
    }
  }
  for (const AssumedFailure* failure : failures) {
    out.add(with_picks(walker, state, choices, [&](const Choice& choice) -> const Alternative& {
      const auto own = std::ranges::find(choice.after_failure, failure, &Alternative::assumed_failure);
      return own != choice.after_failure.end() ? *own : choice.ordinary.front();
    }));
  }
  if (failures.size() < 2) return;
  out.add(with_picks(walker, state, choices, [](const Choice& choice) -> const Alternative& {
    return (choice.after_failure.empty() ? choice.ordinary : choice.after_failure).front();
  }));
}

/// Stands for the combinations with a failure that `add_failures` leaves out.
const State* with_all_unknown(Walker& walker, const State& state, std::span<const Choice> choices) {
  State* vague = walker.arena.keep(state);
  for (const Choice& choice : choices) {
    Variable variable = state.declared(choice.name);
    variable.value.reset();
    variable.alternatives = {};
    vague->variables.set(walker.arena, choice.name, variable);
  }
  vague->assume_failure(walker.arena, {AssumedFailure::Kind::guess_failed});
  return vague;
}

void add_split(Walker& walker, const syntax::Node& node, const State* state, List<const State*>& out) {
  UseFinder finder(walker, *state);
  const std::vector<Choice> choices = finder.find(node);
  if (choices.empty() || finder.has_too_many_combinations()) out.add(state);
  if (choices.empty()) return;
  // With too many combinations each value is tried once, and `state` itself, where they are unknown, stands for the
  // rest.
  const bool combines = !finder.has_too_many_combinations();
  std::size_t count = 1;
  for (const Choice& choice : choices)
    count = combines ? count * choice.ordinary.size() : std::max(count, choice.ordinary.size());
  for (std::size_t number = 0; number < count; ++number) {
    std::size_t digits = number;
    out.add(with_picks(walker, *state, choices, [&](const Choice& choice) -> const Alternative& {
      const std::size_t digit = digits % choice.ordinary.size();
      if (combines) digits /= choice.ordinary.size();
      return choice.ordinary[digit];
    }));
  }
  add_failures(walker, *state, choices, out);
  if (choices.size() > 1 &&
      !std::ranges::all_of(choices, [](const Choice& each) { return each.after_failure.empty(); }))
    out.add(with_all_unknown(walker, *state, choices));
}

}  // namespace

std::span<const State* const> split_on_uses(Walker& walker, const syntax::Node& node, const States& states) {
  if (std::ranges::none_of(states, &State::has_alternatives)) return {states.begin(), states.end()};
  List<const State*> split(walker.arena);
  for (const State* state : states) add_split(walker, node, state, split);
  return split.items();
}

}  // namespace argvet::flow
