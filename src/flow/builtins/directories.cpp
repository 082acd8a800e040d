#include <algorithm>

#include "flow/builtins/builtin.hpp"
#include "paths/glob.hpp"
#include "paths/paths.hpp"

// `cd`, `pushd` and `popd`.
namespace argvet::flow {
namespace {

// A loop that only ever descends would otherwise take quadratic time.
constexpr std::size_t kLongestDirectory = 1024;
// How far back the effects are searched for the making of a folder.
constexpr std::size_t kMostEffectsSearched = 256;
constexpr std::size_t kMostEffectsSearchedWhenLow = 16;

/// In `cd "$(mktemp -d)"`, no assignment stands for the course of events in which `mktemp` fails.
bool follows_own_mktemp(const Walker& walker, const Word& target, const Invocation& cd) {
  if (target.leading_unknown(Unknown::Source::temporary) == nullptr || walker.last_index() < 1) return false;
  const Invocation& before = walker.trace.at(walker.last_index() - 1);
  return before.runs("mktemp") && before.span.start > cd.span.start && before.span.end <= cd.span.end;
}

Word somewhere(Walker& walker, Span span) {
  return unknown_word(walker.arena, {.may_be_empty = false, .name = "OLDPWD"}, "$OLDPWD", span);
}

/// Whether it is used in a way that is not followed: with CDPATH, by position in the stack, or as zsh's `cd old new`.
bool goes_elsewhere(const Builtin& self, Step& step) {
  const Arguments& args = self.invocation.args;
  const auto picks_from_stack = [](const Word& word) {
    return word.text.size() > 1 && contains("+-", word.text.front()) && (word.text == "-n" || is_digit(word.text[1]));
  };
  if (std::ranges::any_of(self.words(), picks_from_stack) || (self.in_zsh() && args.operands.size() > 1)) return true;
  const std::optional<Word> search_path = step.value_for_command("CDPATH");
  return search_path && !search_path->text.empty() && !args.operands.empty() &&
         !matches_one_of(args.operands.front().text, "/*|.|..|./*|../*|-");
}

void move_to(Builtin& self, State& state, const Directory* directory) {
  state.directory = directory;
  for (const std::string_view name : {"PWD", "OLDPWD"}) state.variables.erase(self.arena(), name);
}

}  // namespace

bool surely_exists(Walker& walker, const Path& path, const State& state) {
  const Environment& environment = walker.request.environment;
  if (!path.fixed()) return false;
  const bool is_fresh = parent_of(path.text) == environment.temp_dir && base_name(path.text).starts_with("tmp.XXXXXX");
  if (is_fresh || path.text == "/tmp" || is_within(environment.temp_dir, path.text) ||
      is_within(environment.home, path.text) || is_within(environment.cwd, path.text) ||
      is_within(state.directory->path.text, path.text)) {
    return true;
  }
  if (walker.request.doubts_new_folders) return false;
  // Elsewhere, making the folder may have been refused.
  if (!is_temporary(path, environment) && !is_within(path.text, environment.cwd)) return false;
  const std::size_t most = walker.budget.running_low() ? kMostEffectsSearchedWhenLow : kMostEffectsSearched;
  const std::span<const Effect> effects =
      std::span(walker.trace.effects).last(std::min(most, walker.trace.effects.size()));
  const auto last = std::find_if(effects.rbegin(), effects.rend(), [&](const Effect& effect) {
    return effect.access == Access::create ? is_within(effect.path.text, path.text)
                                           : effect.access >= Access::remove && is_within(path.text, effect.path.text);
  });
  walker.budget.spend(cost::search(static_cast<std::size_t>(last - effects.rbegin())), {});
  return last != effects.rend() && last->access == Access::create;
}

const Directory* enter(Walker& walker, const State& state, const Word& target) {
  const Directory& old = *state.directory;
  const bool is_absolute = target.text.starts_with('/') || target.leading_unknown() != nullptr;
  if (!is_absolute && old.path.text.size() > kLongestDirectory) return unknown_directory(walker.arena);
  walker.budget.spend(2 + (old.path.spelled.size() + target.text.size()) / 16, target.span);
  Path path = walker.resolve(target, state);
  // `cd` takes `..` off the text, without following links.
  path.spelled = path.text;
  path.trailing_slash = false;
  const Word word = path.fixed() && target.known() && (is_absolute || old.word.known())
                        ? literal_word(walker.arena, path.text, target.span)
                    : is_absolute ? target
                                  : join(walker.arena, std::array{old.word, target}, "/");
  return walker.arena.keep(Directory{path, word, &old, old.pushed});
}

Outcome run_cd(Builtin& self) {
  Walker& walker = self.walker;
  const Invocation& invocation = self.invocation;
  const Directory& old = *self.state.directory;
  const std::span<const Word> operands = invocation.args.operands;
  const bool pushes = invocation.name == "pushd";
  const bool uses_stack = invocation.name == "popd" || (pushes && operands.empty());
  const bool goes_back = uses_stack || invocation.args.operand_is(0, "-");
  if (self.context.captures && (pushes || goes_back)) self.state.blur_output(self.arena());
  Step step(walker, &self.state, self.context);
  State* moved = self.arena().keep(self.state);
  if (goes_elsewhere(self, step)) {
    Directory* anywhere = self.arena().keep(*unknown_directory(self.arena()));
    anywhere->pushed = anywhere;
    move_to(self, *moved, anywhere);
    return {States(moved), States(&self.state)};
  }
  const Directory* back = old.pushed;
  if (uses_stack && back == nullptr) return Outcome::either(&self.state);

  const std::optional<Word> target = uses_stack         ? back->word
                                     : goes_back        ? step.value_for_command("OLDPWD")
                                     : operands.empty() ? step.value_for_command("HOME")
                                                        : operands.front();
  const Word word = target ? *target : somewhere(walker, invocation.span);
  if (word.text.empty()) return Outcome::success(&self.state);

  Directory* directory = self.arena().keep(*enter(walker, self.state, word));
  if (uses_stack) directory->pushed = back->pushed;
  if (pushes) directory->pushed = self.arena().keep(Directory{old.path, old.word, nullptr, directory->pushed});
  move_to(self, *moved, directory);
  const bool exists = goes_back || surely_exists(walker, directory->path, self.state);
  if (exists && !follows_own_mktemp(walker, word, invocation)) return Outcome::success(moved);

  self.state.assume_failure(
      self.arena(), {exists ? AssumedFailure::Kind::substitution_failed : AssumedFailure::Kind::cd_failed,
                     self.arena().join({invocation.name, " ", word.text}), directory->path, walker.last_index()});
  return {States(moved), States(&self.state)};
}

Outcome run_dirs(Builtin& self) {
  Directory* directory = self.arena().keep(*self.state.directory);
  if (self.invocation.args.has("-c")) directory->pushed = nullptr;
  self.state.directory = directory;
  if (self.context.captures) self.state.blur_output(self.arena());
  return Outcome::either(&self.state);
}

}  // namespace argvet::flow
