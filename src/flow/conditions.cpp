#include <algorithm>

#include "flow/walker.hpp"

namespace argvet::flow {
namespace {

using Words = std::span<const syntax::Word>;

/// The variable, if the word is nothing but its value: `$x`, `"${x}"`, `"${x:-}"`.
std::string_view variable_in(const syntax::Word& word) {
  if (word.pieces.size() != 1 || word.pieces.front().parameter == nullptr) return {};
  const syntax::Parameter& parameter = *word.pieces.front().parameter;
  const bool plain =
      parameter.operand == nullptr || (parameter.operation.ends_with('-') && parameter.operand->source.empty());
  return plain && parameter.prefix == 0 && parameter.index == nullptr && is_name(parameter.name) ? parameter.name : "";
}

/// A test that has the result `when` only if the variable is not empty.
struct Proof {
  std::string_view variable;
  bool when = true;
};

Proof proof_in(Words test) {
  if (!test.empty() && test.front().source == "!") {
    const Proof proof = test.size() > 4 ? Proof{} : proof_in(test.subspan(1));
    return {proof.variable, !proof.when};
  }
  if (test.size() == 1) return {variable_in(test[0]), true};
  if (test.size() == 2 && is_one_of(test[0].source, "-n|-z|-d|-e|-f|-r|-s|-w|-x"))
    return {variable_in(test[1]), test[0].source != "-z"};
  if (test.size() == 3 && is_one_of(test[1].source, "=|==|!=") && is_one_of(test[2].source, "\"\"|''")) {
    return {variable_in(test[0]), test[1].source == "!="};
  }
  return {};
}

/// Null if the variable is known to be empty.
const State* with_nonempty(Walker& walker, const State* state, std::string_view name) {
  const Variable* variable = state->variables.find(name);
  if (is_one_of(name, "HOME|PWD|TMPDIR") && variable == nullptr) return state;
  const Word value = variable == nullptr || !variable->value
                         ? unknown_word(walker.arena, {.name = name}, walker.arena.join({"$", name}), {})
                     : variable->value->empty() ? Word{}
                                                : variable->value->front();
  const Answer empty = is_empty(value);
  if (empty != Answer::maybe) return empty == Answer::yes ? nullptr : state;
  State* proven = walker.arena.keep(*state);
  proven->assign(walker.arena, name, checked_word(walker.arena, value));
  return proven;
}

bool is_and(const syntax::Word& word) { return word.source == "&&" || word.source == "-a"; }
bool is_or(const syntax::Word& word) { return word.source == "||" || word.source == "-o"; }

}  // namespace

std::optional<Outcome> test_strings(std::span<const Word> test, const State* state) {
  // In `[[ ]]`, these characters make a pattern.
  const auto is_plain = [](const Word& word) { return word.known() && word.text.find_first_of("*?[(") == npos; };
  const bool unary = test.size() == 2 && test[0].is("-n|-z");
  if ((!unary && (test.size() != 3 || !test[1].is("=|==|!="))) || !std::ranges::all_of(test, is_plain))
    return std::nullopt;
  const bool holds =
      unary ? test[1].text.empty() == test[0].is("-z") : (test[0].text == test[2].text) != test[1].is("!=");
  return holds ? Outcome::success(state) : Outcome{{}, States(state)};
}

Outcome test_variables(Walker& walker, Words words, const State* state) {
  // All tests have held if a conjunction succeeds, and none if a disjunction fails.
  const State* if_true = state;
  const State* if_false = state;
  const bool has_and = std::any_of(words.begin(), words.end(), is_and);
  const bool has_or = std::any_of(words.begin(), words.end(), is_or);
  const bool has_group =
      std::any_of(words.begin(), words.end(), [](const syntax::Word& word) { return word.source.ends_with('('); });
  while (!words.empty() && !has_group) {
    const auto end =
        std::find_if(words.begin(), words.end(), [](const syntax::Word& word) { return is_and(word) || is_or(word); });
    const Proof proof = proof_in({words.begin(), end});
    words = {end == words.end() ? end : end + 1, words.end()};
    const State*& side = proof.when ? if_true : if_false;
    if (!proof.variable.empty() && side != nullptr && !(proof.when ? has_or : has_and))
      side = with_nonempty(walker, side, proof.variable);
  }
  return {if_true != nullptr ? States(if_true) : States(), if_false != nullptr ? States(if_false) : States()};
}

}  // namespace argvet::flow
