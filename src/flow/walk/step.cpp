#include "flow/walk/step.hpp"

#include <algorithm>

namespace argvet::flow {
namespace {

/// As a substitution gives it: without NUL bytes and final newlines.
Word substituted(Arena& arena, Word text) {
  if (contains(text.text, '\0')) text = replace(arena, text, {"\0", 1}, {});
  return slice(arena, text, 0, text.text.find_last_not_of('\n') + 1);
}

bool is_temporary(const Word& word) {
  return word.parts.size() == 1 && word.leading_unknown() != nullptr &&
         word.leading_unknown()->source == Unknown::Source::temporary;
}

bool holds_unknown_output(const Word& word) {
  return std::ranges::any_of(word.parts, [](const Part& part) {
    return part.unknown != nullptr && part.unknown->source == Unknown::Source::output;
  });
}

}  // namespace

State& Step::edit() {
  State* copy = walker_.arena.keep(*state_);
  state_ = copy;
  return *copy;
}

std::optional<Value> Step::variable(std::string_view name) {
  name = state_->target_of(name);
  const Variable* variable = state_->variables.find(name);
  if (variable == nullptr) return initial_value(name);
  return variable->in_doubt && variable->value && !may_guess() ? std::nullopt : variable->value;
}

Value Step::possible_elements(std::string_view name) {
  const Variable* variable = state_->variables.find(state_->target_of(name));
  if (variable == nullptr) return {};
  if (variable->alternatives.empty()) return variable->value.value_or(Value{});
  List<Word> elements(walker_.arena);
  for (const Alternative& each : variable->alternatives) {
    if (each.variable != nullptr) elements.add_all(each.variable->value.value_or(Value{}));
  }
  return elements.items();
}

void Step::may_abort() {
  // Elsewhere it only means that less is run.
  if (!context_.captures) return;
  State* cut_short = walker_.arena.keep(*state_);
  cut_short->assume_failure(walker_.arena, {AssumedFailure::Kind::guess_failed});
  context_.exited->failed.add(cut_short, walker_.expansion);
}

std::optional<Value> Step::initial_value(std::string_view name) {
  static constexpr Part kSeparators{Part::Kind::literal, kDefaultSeparators};
  static constexpr Word kInitialIfs{kDefaultSeparators, {&kSeparators, 1}};
  if (name == "IFS") return Value{&kInitialIfs, 1};
  if (name == "PWD") return Value{&state_->directory->word, 1};
  if (name == "OLDPWD" && state_->directory->previous != nullptr) return Value{&state_->directory->previous->word, 1};
  if (name != "HOME" && name != "TMPDIR") return std::nullopt;
  Arena& arena = walker_.arena;
  const Environment& environment = walker_.request.environment;
  const bool local = context_.machine == Machine::local;
  const Word word = name == "TMPDIR" ? literal_word(arena, local ? environment.temp_dir : std::string_view("/tmp"), {})
                    : local          ? literal_word(arena, environment.home, {})
                            : unknown_word(arena, {.source = Unknown::Source::home, .may_be_empty = false}, "~", {});
  return Value{arena.keep(word), 1};
}

Shell::VariableKind Step::kind_of(std::string_view name) {
  const Variable variable = state_->declared(name);
  return variable.reference ? VariableKind::reference : variable.array ? VariableKind::array : VariableKind::scalar;
}

std::optional<Word> Step::value_for_command(std::string_view name) {
  const std::span<const Assignment> own = context_.own_environment();
  const auto last = std::ranges::find(own.rbegin(), own.rend(), name, &Assignment::name);
  if (last != own.rend()) return last->value;
  const std::optional<Value> value = variable(name);
  return value && !value->empty() ? std::optional(value->front()) : std::nullopt;
}

std::span<const Word> Step::arguments(std::span<const syntax::Word> words) {
  List<Word> argv(walker_.arena);
  argv.reserve(words.size());
  for (const syntax::Word& word : words) {
    if (word.assignment == nullptr) {
      expander.add_arguments(word, argv);
    } else if (word.assignment->is_array) {
      argv.add(literal_word(walker_.arena, walker_.expansion.held.shown(word.source), word.span));
      listed_elements(*word.assignment);
    } else {
      argv.add(expander.declared(word));
    }
  }
  return argv.items();
}

Word Step::substitute(const syntax::Piece& piece) {
  Arena& arena = walker_.arena;
  const std::string_view source = walker_.expansion.held.shown(piece.text);
  if (piece.kind == syntax::Piece::Kind::process_output) {
    readers_.add(piece.script);
    return unknown_word(arena, {.source = Unknown::Source::pipe, .may_be_empty = false}, source, piece.span);
  }
  const bool is_pipe = piece.kind == syntax::Piece::Kind::process_input;
  Context inside = context_;
  inside.sink = is_pipe ? Sink::pipe : Sink::substitution;
  inside.captures = true;
  inside.via = walker_.via(context_, is_pipe ? "<(…)" : "$(…)");
  State start = *state_;
  start.output = nullptr;
  if (!is_pipe && !options().has(ShellOption::zsh)) start.options.set(ShellOption::errexit, false);
  const Outcome outcome = walk_shell(walker_, *piece.script, start, inside);
  if (is_pipe) {
    const Printed printed = all_output(walker_, outcome.all(walker_.expansion), *state_);
    if (printed.is_guess) may_guess();
    const Word* text = arena.keep(printed.text);
    return unknown_word(arena, {.source = Unknown::Source::pipe, .may_be_empty = false, .word = text}, source,
                        piece.span);
  }
  ran_substitution_ = true;
  return output_of(outcome, piece.span);
}

Word Step::output_of(const Outcome& outcome, Span span) {
  Arena& arena = walker_.arena;
  const auto text_at = [&](const State* end) {
    const Word printed = substituted(arena, text_of(arena, end->output));
    walker_.budget.spend(printed.parts.size() + cost::copy(printed.text.size()), span);
    return printed;
  };
  const States& likely = outcome.succeeded.empty() ? outcome.failed : outcome.succeeded;
  std::optional<Word> text;
  bool varies = false;
  bool is_guess = false;
  // What it prints when it succeeds and nothing within it has failed is the best guess.
  for (const States* ends : {&likely, &outcome.failed}) {
    for (const State* end : *ends) {
      const bool is_new_course = end->assumed_failure != state_->assumed_failure;
      if (text && is_new_course && !end->follows_wrong_guess()) continue;
      const Word printed = text_at(end);
      const bool differs = (end->output != nullptr && end->output->inexact) ||
                           (text && !same_value(*text, printed) && !(is_temporary(*text) && is_temporary(printed)));
      if (differs) (ends == &likely && !(text && is_new_course) ? varies : is_guess) = true;
      if (!text) text = printed;
    }
  }
  if (!text || varies || (is_guess && text->known() && !may_guess()) ||
      (text->parts.size() > 1 && holds_unknown_output(*text) && text->leading_unknown() != nullptr)) {
    const Word* any = arena.keep(all_output(walker_, likely, *state_).text);
    return unknown_word(arena, {.source = Unknown::Source::output, .word = any}, "$(…)", span);
  }
  const auto fails_silently = [&](const State* end) {
    return end->output == nullptr && end->follows_wrong_guess() == state_->follows_wrong_guess();
  };
  substitution_may_fail_ = is_empty(*text) == Answer::no && !holds_unknown_output(*text) &&
                           std::ranges::any_of(outcome.failed, fails_silently);
  return *text;
}

void Step::walk_readers(int producer) {
  for (const syntax::Node* reader : readers_.take()) {
    Context inside = context_;
    inside.via = walker_.via(context_, ">(…)");
    inside.input = walker_.arena.keep(
        unknown_word(walker_.arena, {.source = Unknown::Source::output, .producer = producer}, ">(…)", reader->span));
    inside.captures = false;
    inside.input_varies = false;
    walk_shell(walker_, *reader, *state_, inside);
  }
}

}  // namespace argvet::flow
