
#include "flow/walk/step.hpp"
#include "paths/paths.hpp"

namespace argvet::flow {

using Kind = syntax::Redirect::Kind;

Redirections::Redirections(Walker& walker, Step& step, std::span<const syntax::Redirect* const> redirects,
                           const Context& outer)
    : context(outer), walker_(walker) {
  for (const syntax::Redirect* redirect : redirects) {
    if (const std::string_view name = redirect->variable; !name.empty())
      step.assign(name, some_number(walker.arena, walker.arena.join({"$", name}), redirect->span));
    if (redirect->kind == Kind::here_document || redirect->kind == Kind::here_string) {
      Word text = step.expander.string(redirect->target);
      if (redirect->kind == Kind::here_string) {
        text =
            join(walker.arena, std::array{text, literal_word(walker.arena, "\n", {text.span.end, text.span.end})}, "");
      }
      if (redirect->descriptor == 0) {
        context.input = walker.arena.keep(text);
        context.input_varies = false;
      }
      continue;
    }
    for (const Word& target : step.arguments({&redirect->target, 1})) add(*redirect, target);
  }
}

void Redirections::add(const syntax::Redirect& redirect, const Word& target) {
  const bool copies = redirect.kind == Kind::copy_input || redirect.kind == Kind::copy_output;
  // `>&name` writes a file; `>&2`, `>&3-` and `>&$fd` do not.
  const bool names_descriptor =
      copies && (redirect.descriptor != 1 || target.parts.size() == 1) &&
      (target.leading_unknown() != nullptr || target.text.find_first_not_of("0123456789-") == npos);
  const bool names_file = !names_descriptor && !is_stream(target.text);
  const Unknown* unknown = target.leading_unknown(Unknown::Source::pipe);
  const bool names_pipe = unknown != nullptr;

  if (redirect.kind == Kind::read || redirect.kind == Kind::copy_input || redirect.kind == Kind::read_write) {
    if (names_file && !names_pipe) uses_.add({redirect.kind == Kind::read_write ? Access::edit : Access::read, target});
    if (redirect.descriptor != 0 || target.is("/dev/stdin|0")) return;
    const Unknown contents{.source = Unknown::Source::file, .word = &target};
    context.input_varies = names_pipe;
    context.input = names_pipe   ? unknown->word
                    : names_file ? walker_.arena.keep(unknown_word(walker_.arena, contents, target.text, target.span))
                                 : nullptr;
    return;
  }
  if (redirect.descriptor != 1 && context.captures && target.is("1|/dev/stdout") && !diverted_before_)
    diverted_before_ = walker_.diverted_outputs;
  if (redirect.descriptor == 1 && !target.is("1|/dev/stdout")) {
    if (names_descriptor || target.text == "/dev/stderr" || target.text.starts_with("/dev/fd/"))
      ++walker_.diverted_outputs;
    context.captures = names_file && !names_pipe;
    context.sink = target.is("2|/dev/stderr|/dev/tty") ? Sink::terminal : names_pipe ? Sink::pipe : Sink::file;
    written_ = context.captures ? walker_.arena.keep(Word{}) : nullptr;
  }
  if (!names_file || names_pipe) return;
  uses_.add({redirect.kind == Kind::append ? Access::edit : Access::write, target, false,
             redirect.descriptor == 1 ? written_ : nullptr});
}

void Redirections::record(const State& state, Span span, int invocation) {
  if (uses_.empty()) return;
  if (invocation < 0) invocation = walker_.record({}, span, state, context).index;
  for (const FileUse& use : uses_) add_effect(walker_, use, true, invocation, state, context);
}

const State* Redirections::enter(const State* state) {
  before_ = state;
  if (written_ == nullptr || state->output == nullptr) return state;
  State* inside = walker_.arena.keep(*state);
  inside->output = nullptr;
  return inside;
}

const Word* Redirections::fallible_file() const {
  const auto may_fail = [&](const FileUse& use) {
    if (use.access == Access::read) return true;
    if (!contains(use.path.text, '/')) return false;
    const Path path = walker_.resolve(use.path, *before_);
    return !path.fixed() || !surely_exists(walker_, fixed_path(parent_of(path.text)), *before_);
  };
  const FileUse* use = std::ranges::find_if(uses_, may_fail);
  return use != uses_.end() ? &use->path : nullptr;
}

Outcome Redirections::leave(Outcome outcome) {
  Arena& arena = walker_.arena;
  if (diverted_before_ && walker_.diverted_outputs > *diverted_before_)
    outcome = outcome.changed(walker_.expansion, [&](State& state) { state.blur_output(arena); });
  if (written_ != nullptr) {
    *written_ = all_output(walker_, outcome.succeeded.empty() ? outcome.failed : outcome.succeeded, *before_).text;
    outcome = outcome.changed(walker_.expansion, [&](State& state) { state.output = before_->output; });
  }
  const auto is_as_before = [&](const State* state) { return state->same_as(*before_); };
  if (const Word* file = std::ranges::any_of(outcome.failed, is_as_before) ? nullptr : fallible_file()) {
    State* failed = arena.keep(*before_);
    failed->assume_failure(arena, {AssumedFailure::Kind::command_failed, arena.join({"open ", file->text})});
    outcome.failed.add(failed, walker_.expansion);
  }
  return outcome;
}

}  // namespace argvet::flow
