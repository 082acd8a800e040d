#pragma once

#include "flow/walk/walker.hpp"

namespace argvet::flow {

/// How a command's words are expanded where the line leaves a value open.
enum class Reading {
  /// A value in doubt is taken as it is, and the step notes that it has guessed.
  likely,
  /// The same, and `${name:-default}` gives the default.
  with_defaults,
  /// A value in doubt is unknown.
  without_guesses,
};

/// The expansions of one command in one course of events, which may change the state as they go.
class Step final : public Shell {
 public:
  Step(Walker& walker, const State* state, const Context& context, Reading reading = Reading::likely)
      : expander(walker.expansion, *this, reading == Reading::with_defaults),
        walker_(walker),
        context_(context),
        state_(state),
        guesses_(reading != Reading::without_guesses && !state->follows_wrong_guess()) {}

  std::optional<Value> variable(std::string_view name) override;
  Value possible_elements(std::string_view name) override;
  VariableKind kind_of(std::string_view name) override;
  void assign(std::string_view name, const Word& value) override { edit().assign(walker_.expansion, name, value); }
  void forget_array(std::string_view name) override { edit().assign(walker_.expansion, name, std::nullopt, true); }
  Word substitute(const syntax::Piece& piece) override;
  ShellOptions options() override { return state_->options; }
  bool may_guess() override { return guessed_ = guesses_; }
  void abort() override { aborted_ = true; }
  void may_abort() override;

  const State* state() const { return state_; }
  /// A copy of the state that takes its place.
  State& edit();
  bool aborted() const { return aborted_; }
  bool guessed() const { return guessed_; }

  std::span<const Word> arguments(std::span<const syntax::Word> words);
  /// The value that the command itself finds, which may be assigned just before its name.
  std::optional<Word> value_for_command(std::string_view name);

  /// Carries out `name=value` in any of its forms. `reads_from`, if set, holds the variables that the value uses.
  void run_assignment(const syntax::Word& word, const State* reads_from = nullptr);
  void assign_scalar(std::string_view name, const Word& value);

  bool ran_substitution() const { return ran_substitution_; }
  /// The state if the last assignment's substitution failed and so gave nothing, as `mktemp` may. Null if it cannot.
  const State* after_failed_substitution();

  /// Walks each `>(…)` that was met, now that it is known what the command at `producer` may send there.
  void walk_readers(int producer);

  Expander expander;

 private:
  std::optional<Value> initial_value(std::string_view name);
  Word output_of(const Outcome& outcome, Span span);

  // In assignments.cpp.
  std::optional<Value> listed_elements(const syntax::Assignment& assignment);
  void append_elements(std::string_view name, std::optional<Value> added);
  void assign_element(const syntax::Assignment& assignment, const Word& index, const Word& value);
  void append_text(std::string_view name, const Word& added);
  Word appended(const Word& old, const Word& added);

  Walker& walker_;
  const Context& context_;
  const State* state_;
  bool guesses_;
  bool guessed_ = false;
  bool aborted_ = false;
  bool ran_substitution_ = false;
  bool substitution_may_fail_ = false;
  const syntax::Word* fallible_assignment_ = nullptr;
  List<const syntax::Node*> readers_{walker_.arena};
};

/// A command's redirections, expanded.
class Redirections {
 public:
  Redirections(Walker& walker, Step& step, std::span<const syntax::Redirect* const> redirects, const Context& outer);

  /// The context inside the command.
  Context context;

  /// Records the effects, as those of an invocation of their own unless `invocation` is given.
  void record(const State& state, Span span, int invocation);
  /// The state in which the command starts.
  const State* enter(const State* state);
  /// Notes what the command wrote into its file, and that it may not have started.
  Outcome leave(Outcome outcome);

 private:
  void add(const syntax::Redirect& redirect, const Word& target);
  /// A file that may be impossible to open, or null.
  const Word* fallible_file() const;

  Walker& walker_;
  List<FileUse> uses_{walker_.arena};
  /// What standard output writes into a file. It is filled in by `leave`.
  Word* written_ = nullptr;
  const State* before_ = nullptr;
  /// Set once another descriptor leads to captured output, as after `2>&1`: `Walker::diverted_outputs` at that point.
  std::optional<std::size_t> diverted_before_;
};

}  // namespace argvet::flow
