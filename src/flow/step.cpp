#include "flow/step.hpp"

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
  return std::any_of(word.parts.begin(), word.parts.end(), [](const Part& part) {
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
  if (name == "PWD") return Value{&state_->directory->word, 1};
  if (name == "OLDPWD" && state_->directory->previous != nullptr) return Value{&state_->directory->previous->word, 1};
  if (const Variable* variable = state_->variables.find(name)) return variable->value;
  if (name != "HOME" && name != "TMPDIR") return std::nullopt;
  Arena& arena = walker_.arena;
  const Environment& environment = walker_.request.environment;
  const bool local = context_.machine == Machine::local;
  const Word word = name == "TMPDIR" ? literal_word(arena, local ? environment.temp_dir : std::string_view("/tmp"), {})
                    : local          ? literal_word(arena, environment.home, {})
                            : unknown_word(arena, {.source = Unknown::Source::home, .may_be_empty = false}, "~", {});
  return Value{arena.keep(word), 1};
}

std::span<const Word> Step::arguments(std::span<const syntax::Word> words) {
  List<Word> argv(walker_.arena);
  argv.reserve(words.size());
  for (const syntax::Word& word : words) {
    if (word.assignment == nullptr) {
      expander.add_arguments(word, argv);
    } else if (word.assignment->is_array) {
      argv.add(literal_word(walker_.arena, walker_.expansion.held.shown(word.source), word.span));
      array_value(*word.assignment, std::nullopt);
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
  start.exits_on_failure = start.exits_on_failure && is_pipe;
  const Outcome outcome = walk_shell(walker_, *piece.script, start, inside);
  if (is_pipe) {
    const Word* text = arena.keep(all_output(walker_, outcome.all(walker_.expansion)));
    return unknown_word(arena, {.source = Unknown::Source::pipe, .may_be_empty = false, .word = text}, source,
                        piece.span);
  }
  ran_substitution_ = true;
  return output_of(outcome, piece.span);
}

Word Step::output_of(const Outcome& outcome, Span span) {
  Arena& arena = walker_.arena;
  std::optional<Word> text;
  bool varies = false;
  const States& likely = outcome.succeeded.empty() ? outcome.failed : outcome.succeeded;
  for (const State* end : likely) {
    if (end->assumed_failure != state_->assumed_failure && text) continue;
    const Word printed = substituted(arena, text_of(arena, end->output));
    walker_.budget.spend(printed.parts.size() + printed.text.size() / 16, span);
    varies = varies || (text && !same_value(*text, printed) && !(is_temporary(*text) && is_temporary(printed)));
    if (!text) text = printed;
  }
  if (!text || varies ||
      (text->parts.size() > 1 && holds_unknown_output(*text) && text->leading_unknown() != nullptr)) {
    const Word* any = arena.keep(all_output(walker_, likely));
    return unknown_word(arena, {.source = Unknown::Source::output, .word = any}, "$(…)", span);
  }
  substitution_may_fail_ = is_empty(*text) == Answer::no && !holds_unknown_output(*text) &&
                           std::any_of(outcome.failed.begin(), outcome.failed.end(),
                                       [](const State* end) { return end->output == nullptr; });
  return *text;
}

std::optional<Value> Step::array_value(const syntax::Assignment& assignment, std::optional<Value> old) {
  List<Word> elements(walker_.arena);
  if (assignment.appends) {
    // Elements that are appended to an array from elsewhere still count.
    const Word earlier = unknown_word(walker_.arena, {.splits = true, .name = assignment.name},
                                      walker_.arena.join({"${", assignment.name, "[@]}"}), assignment.value.span);
    elements.add_all(old.value_or(Value{&earlier, 1}));
  }
  bool in_order = true;
  for (const syntax::Word& element : assignment.elements) {
    if (element.assignment == nullptr) {
      expander.add_array_words(element, elements);
      continue;
    }
    const Word key = expander.string(*element.assignment->index);
    in_order = in_order && key.is(std::to_string(elements.size())) && !element.assignment->appends;
    elements.add(expander.assigned(element.assignment->value));
  }
  walker_.budget.spend(elements.size(), assignment.value.span);
  return in_order ? std::optional<Value>(elements.items()) : std::nullopt;
}

void Step::run_assignment(const syntax::Word& word) {
  Arena& arena = walker_.arena;
  const syntax::Assignment& assignment = *word.assignment;
  const std::optional<Value> old = variable(assignment.name);
  substitution_may_fail_ = false;
  const Word index = assignment.index != nullptr ? expander.arithmetic(*assignment.index) : Word{};
  Word value = expander.assigned(assignment.value);
  if (assignment.is_array) {
    const std::optional<Value> elements = array_value(assignment, old);
    return edit().assign(arena, assignment.name, elements);
  }
  const std::optional<std::int64_t> at = assignment.index == nullptr ? 0
                                         : index.known()             ? parse_integer(index.text)
                                                                     : std::nullopt;
  const auto position = static_cast<std::size_t>(at.value_or(-1));
  List<Word> elements(arena);
  elements.add_all(old.value_or(Value{}));
  walker_.budget.spend(elements.size(), word.span);
  if (position > elements.size() || (!old && assignment.index != nullptr))
    return edit().assign(arena, assignment.name, std::nullopt);
  if (position == elements.size()) {
    elements.add(old || !assignment.appends
                     ? Word{}
                     : unknown_word(arena, {.name = assignment.name}, arena.join({"$", assignment.name}), word.span));
  }
  if (assignment.appends) value = join(arena, std::array{elements[position], value}, "");
  walker_.budget.spend(value.parts.size() + value.text.size() / 16, word.span);
  elements[position] = value;
  edit().assign(arena, assignment.name, elements.items());
  if (substitution_may_fail_ && assignment.value.pieces.size() == 1 && !assignment.appends)
    fallible_assignment_ = &word;
}

const State* Step::after_failed_substitution() {
  if (fallible_assignment_ == nullptr) return nullptr;
  State* failed = walker_.arena.keep(*state_);
  failed->assign(walker_.arena, fallible_assignment_->assignment->name, Word{});
  failed->assumed_failure =
      walker_.arena.keep(AssumedFailure{.kind = AssumedFailure::Kind::substitution_failed,
                                        .text = walker_.expansion.held.shown(fallible_assignment_->source),
                                        .earlier = failed->assumed_failure});
  return failed;
}

void Step::walk_readers(int producer) {
  for (const syntax::Node* reader : readers_.take()) {
    Context inside = context_;
    inside.via = walker_.via(context_, ">(…)");
    inside.input = walker_.arena.keep(
        unknown_word(walker_.arena, {.source = Unknown::Source::output, .producer = producer}, ">(…)", reader->span));
    inside.captures = false;
    walk_shell(walker_, *reader, *state_, inside);
  }
}

}  // namespace argvet::flow
