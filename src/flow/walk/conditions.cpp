#include <algorithm>

#include "expand/operations.hpp"
#include "flow/walk/walker.hpp"
#include "paths/glob.hpp"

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

/// In `[ ]`, an empty one leaves no word, and so makes it another test.
bool is_unquoted_variable(const syntax::Word& word) {
  return !variable_in(word).empty() && !word.pieces.front().quoted;
}

/// Whether the test still tells an empty variable if that leaves no word: `[ $x ]`, `[ -z $x ]`, `[ $x != "" ]`.
bool allows_for_missing_word(Words test) {
  if (!test.empty() && test.front().source == "!" && test.size() < 4) test = test.subspan(1);
  return test.size() == 1 || (test.size() == 2 && test[0].source == "-z") ||
         (test.size() == 3 && test[1].source == "!=");
}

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
  name = state->target_of(name);
  if (name.empty() || (is_one_of(name, "HOME|PWD|TMPDIR|IFS") && state->variables.find(name) == nullptr)) return state;
  Variable variable = state->declared(name);
  const Word unknown = unknown_variable(walker.arena, name, {});
  Word value = !variable.value ? unknown : variable.value->empty() ? Word{} : variable.value->front();
  if (variable.in_doubt && is_empty(value) == Answer::yes) value = unknown;
  if (variable.array || is_set_by_shell(name) || is_empty(value) == Answer::no) return state;
  if (is_empty(value) == Answer::yes) return nullptr;
  variable.value = Value{walker.arena.keep(checked_word(walker.arena, value)), 1};
  variable.alternatives = {};
  State* proven = walker.arena.keep(*state);
  proven->variables.set(walker.arena, name, variable);
  return proven;
}

std::optional<bool> compare_numbers(std::string_view left, std::string_view operation, std::string_view right) {
  // A leading zero makes it octal in `[[ ]]`.
  const auto number = [](std::string_view text) {
    return text.size() > 1 && text.front() == '0' ? std::nullopt : parse_integer(text);
  };
  const std::optional<std::int64_t> one = number(left);
  const std::optional<std::int64_t> other = number(right);
  if (!one || !other) return std::nullopt;
  return is_one_of(operation, *one < *other ? "-lt|-le|-ne" : *one > *other ? "-gt|-ge|-ne" : "-eq|-le|-ge");
}

bool is_and(const syntax::Word& word) { return word.source == "&&" || word.source == "-a"; }
bool is_or(const syntax::Word& word) { return word.source == "||" || word.source == "-o"; }

}  // namespace

std::optional<bool> decide_test(std::span<const Word> test, ShellOptions options, bool has_patterns) {
  if (options.has(ShellOption::unmodelled) || !std::ranges::all_of(test, &Word::known)) return std::nullopt;
  if (test.size() < 2) return !test.empty() && !test[0].text.empty();
  if (test.size() == 2 && test[0].is("-n|-z")) return test[1].text.empty() == test[0].is("-z");
  if (test.size() != 3) return std::nullopt;
  const std::string_view left = test[0].text;
  const std::string_view right = test[2].text;
  if (test[1].is("-eq|-ne|-lt|-le|-gt|-ge")) return compare_numbers(left, test[1].text, right);
  if (!test[1].is("=|==|!=")) return std::nullopt;
  const Answer same = has_patterns ? matches_pattern(test[0], test[2], options) : answer_of(left == right);
  // Whether these characters were quoted is no longer known.
  if (same == Answer::maybe || (has_patterns && right.find_first_of("*?[(") != npos)) return std::nullopt;
  return (same == Answer::yes) != test[1].is("!=");
}

Answer matches_pattern(const Word& subject, const Word& pattern, ShellOptions options) {
  // A backslash from a variable escapes what follows it.
  if (!subject.known() || pattern.has(Part::Kind::unknown) || pattern.text.find_first_of("(\\") != npos ||
      options.has(ShellOption::unmodelled)) {
    return Answer::maybe;
  }
  const std::string glob = pattern.as_glob();
  const bool matches = glob_matches(glob, subject.text);
  if (options.has(ShellOption::nocasematch) &&
      (!is_ascii(subject.text) || glob_matches(lower_case(glob), lower_case(subject.text)) != matches)) {
    return Answer::maybe;
  }
  return answer_of(matches);
}

Outcome test_variables(Walker& walker, Words words, const State* state, bool splits) {
  // Then the test may also fail because it is malformed.
  const bool may_lack_word =
      splits && std::ranges::any_of(words, is_unquoted_variable) && !allows_for_missing_word(words);
  // All tests have held if a conjunction succeeds, and none if a disjunction fails.
  const State* if_true = state;
  const State* if_false = state;
  const bool has_and = std::ranges::any_of(words, is_and);
  const bool has_or = std::ranges::any_of(words, is_or);
  const bool has_group =
      std::ranges::any_of(words, [](const syntax::Word& word) { return word.source.ends_with('('); });
  while (!words.empty() && !has_group) {
    const auto end = std::ranges::find_if(words, [](const syntax::Word& word) { return is_and(word) || is_or(word); });
    const Proof proof = proof_in({words.begin(), end});
    const bool is_void = may_lack_word && (!proof.when || std::any_of(words.begin(), end, is_unquoted_variable));
    words = {end == words.end() ? end : end + 1, words.end()};
    const State*& side = proof.when ? if_true : if_false;
    if (!is_void && !proof.variable.empty() && side != nullptr && !(proof.when ? has_or : has_and))
      side = with_nonempty(walker, side, proof.variable);
  }
  return {if_true != nullptr ? States(if_true) : States(), if_false != nullptr ? States(if_false) : States()};
}

}  // namespace argvet::flow
