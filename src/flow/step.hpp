#pragma once

#include "flow/walker.hpp"

namespace argvet::flow {

/// The expansions of one command in one course of events, which may change the state as they go.
class Step final : public Shell {
 public:
  Step(Walker& walker, const State* state, const Context& context, bool takes_defaults = false)
      : expander(walker.expansion, *this, takes_defaults), walker_(walker), context_(context), state_(state) {}

  std::optional<Value> variable(std::string_view name) override;
  void assign(std::string_view name, const Word& value) override { edit().assign(walker_.arena, name, value); }
  Word substitute(const syntax::Piece& piece) override;
  bool rejects_unset() override { return state_->rejects_unset; }
  void abort() override { aborted_ = true; }

  const State* state() const { return state_; }
  /// A copy of the state that takes its place.
  State& edit();
  bool aborted() const { return aborted_; }

  std::span<const Word> arguments(std::span<const syntax::Word> words);
  /// Carries out `name=value` in any of its forms.
  void run_assignment(const syntax::Word& word);

  bool ran_substitution() const { return ran_substitution_; }
  /// The state if the last assignment's substitution failed and so gave nothing, as `mktemp` may. Null if it cannot.
  const State* after_failed_substitution();

  /// Walks each `>(…)` that was met, now that it is known what the command at `producer` may send there.
  void walk_readers(int producer);

  Expander expander;

 private:
  Word output_of(const Outcome& outcome, Span span);
  std::optional<Value> array_value(const syntax::Assignment& assignment, std::optional<Value> old);

  Walker& walker_;
  const Context& context_;
  const State* state_;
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
  /// Notes what the command wrote into its file.
  Outcome leave(const Outcome& outcome);

 private:
  void add(const syntax::Redirect& redirect, const Word& target);

  Walker& walker_;
  List<FileUse> uses_{walker_.arena};
  /// What standard output writes into a file. It is filled in by `leave`.
  Word* written_ = nullptr;
  const Output* outer_output_ = nullptr;
};

}  // namespace argvet::flow
