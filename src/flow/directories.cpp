#include <algorithm>

#include "base/paths.hpp"
#include "flow/step.hpp"

// `cd`, `pushd` and `popd`.
namespace argvet::flow {
namespace {

/// Whether `cd` into it cannot reasonably fail.
bool surely_exists(Walker& walker, const Path& path, const State& state) {
  const Environment& environment = walker.request.environment;
  if (!path.fixed()) return false;
  const bool is_fresh = parent_of(path.text) == environment.temp_dir && base_name(path.text).starts_with("tmp.XXXXXX");
  if (is_fresh || path.text == "/tmp" || is_within(environment.temp_dir, path.text) ||
      is_within(environment.home, path.text) || is_within(environment.cwd, path.text) ||
      is_within(state.directory->path.text, path.text)) {
    return true;
  }
  // Elsewhere, making the folder may have been refused.
  if (!is_temporary(path, environment) && !is_within(path.text, environment.cwd)) return false;
  const std::vector<Effect>& effects = walker.trace.effects;
  walker.budget.spend(effects.size() / 4, {});
  const auto last = std::find_if(effects.rbegin(), effects.rend(), [&](const Effect& effect) {
    return effect.access == Access::create ? is_within(effect.path.text, path.text)
                                           : effect.access >= Access::remove && is_within(path.text, effect.path.text);
  });
  return last != effects.rend() && last->access == Access::create;
}

/// In `cd "$(mktemp -d)"`, no assignment stands for the course of events in which `mktemp` fails.
bool follows_own_mktemp(const Walker& walker, const Word& target, const Invocation& cd) {
  const Unknown* unknown = target.leading_unknown();
  if (unknown == nullptr || unknown->source != Unknown::Source::temporary || walker.last_index() < 1) return false;
  const Invocation& before = walker.trace.at(walker.last_index() - 1);
  return before.runs("mktemp") && before.span.start > cd.span.start && before.span.end <= cd.span.end;
}

Word somewhere(Walker& walker, Span span) {
  return unknown_word(walker.arena, {.may_be_empty = false, .name = "OLDPWD"}, "$OLDPWD", span);
}

}  // namespace

const Directory* enter(Walker& walker, const State& state, const Word& target) {
  const Directory& old = *state.directory;
  walker.budget.spend(2 + (old.path.spelled.size() + target.text.size()) / 16, target.span);
  Path path = walker.resolve(target, state);
  // `cd` takes `..` off the text, without following links.
  path.spelled = path.text;
  path.trailing_slash = false;
  const bool is_absolute = target.text.starts_with('/') || target.leading_unknown() != nullptr;
  const Word word = path.fixed() && target.known() && (is_absolute || old.word.known())
                        ? literal_word(walker.arena, path.text, target.span)
                    : is_absolute ? target
                                  : join(walker.arena, std::array{old.word, target}, "/");
  return walker.arena.keep(Directory{path, word, &old, old.pushed});
}

Outcome change_directory(Walker& walker, const Invocation& invocation, const State* state, const Context& context) {
  const Directory& old = *state->directory;
  const std::span<const Word> operands = invocation.args.operands;
  const bool goes_back = invocation.name == "popd" || invocation.args.operand_is(0, "-") ||
                         (invocation.name == "pushd" && operands.empty());
  const Directory* back = invocation.name == "cd" ? old.previous : old.pushed;
  if (invocation.name == "popd" && back == nullptr) return Outcome::either(state);

  std::optional<Value> target = operands.empty() ? Step(walker, state, context).variable("HOME") : operands.first(1);
  const Word word = goes_back                    ? (back != nullptr ? back->word : somewhere(walker, invocation.span))
                    : target && !target->empty() ? target->front()
                                                 : somewhere(walker, invocation.span);
  if (word.text.empty()) return Outcome::success(state);

  Directory* directory = walker.arena.keep(*enter(walker, *state, word));
  if (invocation.name == "pushd") directory->pushed = &old;
  if (invocation.name == "popd") directory->pushed = back->pushed;
  State* moved = walker.arena.keep(*state);
  moved->directory = directory;
  const bool exists = goes_back || surely_exists(walker, directory->path, *state);
  if (exists && !follows_own_mktemp(walker, word, invocation)) {
    return Outcome::success(moved);
  }

  State* stayed = walker.arena.keep(*state);
  stayed->assumed_failure = walker.arena.keep(
      AssumedFailure{exists ? AssumedFailure::Kind::substitution_failed : AssumedFailure::Kind::cd_failed,
                     walker.arena.join({invocation.name, " ", word.text}), directory->path, walker.last_index(),
                     state->assumed_failure});
  return {States(moved), States(stayed)};
}

}  // namespace argvet::flow
