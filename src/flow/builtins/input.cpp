#include <algorithm>

#include "flow/builtins/builtin.hpp"

// `read` and `mapfile`.
namespace argvet::flow {
namespace {

// In a loop, each of so many known lines is one course of events.
constexpr std::size_t kMostLinesRead = 16;
// How far back the trace is searched for another reader of the same input.
constexpr int kMostReadersSearched = 256;

/// One line of input, of which nothing is known but where it comes from.
Word some_line(const Builtin& self, std::string_view name, bool may_be_empty, bool is_first_field = false) {
  const Unknown line{.source = Unknown::Source::output,
                     .may_be_empty = may_be_empty,
                     .filtered = is_first_field,
                     .word = self.context.input};
  return unknown_word(self.arena(), line, self.arena().join({"$", name}), self.invocation.span);
}

/// The input's lines in order, but with one empty line, first or last, for all empty ones.
std::span<const Word> lines_of_input(const Builtin& self, const Word* delimiter) {
  const Word* input = self.context.input;
  if (input == nullptr || (delimiter != nullptr && !delimiter->known())) return {};
  self.walker.budget.spend(1 + cost::match(input->text.size()), self.invocation.span);
  const char end = delimiter == nullptr ? '\n' : delimiter->text.empty() ? '\0' : delimiter->text.front();
  // What a search lists is taken to end its lines as the reader expects.
  const std::string ends = input->known() ? std::string{end} : std::string{end, '\n', '\0'};
  List<Word> lines(self.arena());
  if (input->text.starts_with(end)) lines.add({});
  lines.add_all(split(self.arena(), *input, ends));
  if (!input->text.starts_with(end) && contains(input->text, std::string{end, end})) lines.add({});
  return lines.items();
}

/// What `read` with one name makes of a line. Nothing if that takes more than trimming it.
std::optional<Word> value_of_line(const Builtin& self, const Word& line, std::string_view separators, bool raw) {
  if (const Unknown* unknown = line.leading_unknown())
    return unknown->source == Unknown::Source::found ? std::optional(line) : std::nullopt;
  std::string blanks;
  for (const char c : separators) {
    if (contains(" \t\n", c)) {
      blanks += c;
    } else if (contains(line.text, c)) {
      return std::nullopt;
    }
  }
  if (!line.known() || (!raw && contains(line.text, '\\')) || contains(line.text, '\0')) return std::nullopt;
  const std::size_t start = line.text.find_first_not_of(blanks);
  return start == npos ? Word{} : slice(self.arena(), line, start, line.text.find_last_not_of(blanks) + 1 - start);
}

std::optional<std::string_view> separators_of_read(const Builtin& self) {
  for (const Assignment& prefix : self.context.own_environment()) {
    if (prefix.name == "IFS") return prefix.value.known() ? std::optional(prefix.value.text) : std::nullopt;
  }
  return Step(self.walker, &self.state, self.context, Reading::without_guesses).expander.separators();
}

bool has_own_text(const Builtin& self) {
  return self.node != nullptr && std::ranges::any_of(self.node->redirects, [](const syntax::Redirect* redirect) {
           using enum syntax::Redirect::Kind;
           return redirect->descriptor == 0 && (redirect->kind == here_string || redirect->kind == here_document);
         });
}

/// Whether an earlier command may have taken some of the input.
bool was_read_before(const Builtin& self) {
  const Invocation& own = self.invocation;
  const int last = self.walker.last_index();
  int launcher = own.launcher;
  for (int at = last - 1; at >= std::max(0, last - kMostReadersSearched); --at) {
    self.walker.budget.spend(1, own.span);
    const Invocation& other = self.walker.trace.at(at);
    const bool is_same_command = other.span == own.span && other.occurrence == own.occurrence;
    if (at == launcher) {
      launcher = other.launcher;
    } else if (other.name == "exec" ||
               (other.input == own.input && !is_same_command && !other.runs("cd|echo|local|printf|set"))) {
      return true;
    }
  }
  return false;
}

}  // namespace

Outcome run_read(Builtin& self) {
  Arena& arena = self.arena();
  const Arguments args =
      self.parsed({.valued = self.in_zsh() ? "-d|-u" : "-a|-d|-i|-n|-N|-p|-t|-u", .options_end_at = 1});
  std::span<const Word> lines = lines_of_input(self, args.value("-d"));
  const bool has_empty_line = std::ranges::any_of(lines, [](const Word& line) { return trim(line.text).empty(); });
  const Word* array = args.has("-A") && !args.operands.empty() ? &args.operands.front() : args.value("-a");
  if (array != nullptr && array->known() && is_name(array->text)) {
    self.state.assign(self.expansion(), array->text, std::nullopt, true);
    return Outcome::either(&self.state);
  }
  if (array != nullptr) self.state.doubt_variables(self.expansion());
  if (args.operands.empty()) self.state.assign(self.expansion(), "REPLY", some_line(self, "REPLY", has_empty_line));
  for (const Word& operand : args.operands) {
    // In zsh a prompt may follow the name.
    const Word name = self.in_zsh() ? slice(arena, operand, 0, operand.text.find('?')) : operand;
    const bool is_first_field = args.operands.size() > 1 && &operand == args.operands.data();
    self.state.assign_operand(self.expansion(), name, some_line(self, name.text, has_empty_line, is_first_field));
  }

  if (args.operands.size() != 1 || lines.empty() || !args.has_only("-d|-p|-r|-s")) return Outcome::either(&self.state);
  const bool is_first = has_own_text(self);
  const bool repeats =
      !is_first && (self.context.loop != nullptr || (self.context.call != nullptr && self.context.out_of_order));
  if (is_first) lines = lines.first(1);
  const std::optional<std::string_view> separators = separators_of_read(self);
  if (!separators || lines.size() > (repeats ? kMostLinesRead : 1) ||
      (!is_first && !repeats && (self.context.input_varies || was_read_before(self))))
    return Outcome::either(&self.state);

  Outcome outcome;
  for (const Word& line : lines) {
    const std::optional<Word> value = value_of_line(self, line, *separators, args.has("-r"));
    if (!value) return Outcome::either(&self.state);
    State* read = arena.keep(self.state);
    read->assign_operand(self.expansion(), args.operands.front(), value);
    outcome.succeeded.add(read, self.walker.expansion);
  }
  outcome.failed = repeats ? States(&self.state) : outcome.succeeded;
  return outcome;
}

Outcome run_mapfile(Builtin& self) {
  Arena& arena = self.arena();
  const Arguments args = self.parsed({.valued = "-C|-c|-d|-n|-O|-s|-u"});
  const std::span<const Word> lines = lines_of_input(self, nullptr);
  const bool lists_paths = !lines.empty() && lines.front().leading_unknown(Unknown::Source::found) != nullptr;
  const Word name = args.operands.empty() ? literal_word(arena, "MAPFILE", {}) : args.operands.front();
  const Unknown some_lines{.splits = true, .name = name.text, .word = self.context.input};
  const Word all = unknown_word(arena, some_lines, arena.join({"$", name.text}), self.invocation.span);
  if (name.known() && is_name(name.text)) {
    self.state.assign(self.expansion(), name.text, lists_paths ? lines : Value{arena.keep(all), 1}, true);
  } else {
    self.state.doubt_variables(self.expansion());
  }
  Outcome outcome = Outcome::either(&self.state);
  if (const Word* callback = args.value("-C")) {
    const Word index = some_number(arena, "$index", callback->span);
    const Word code = join(arena, std::array{*callback, index, some_line(self, "line", true)}, " ");
    outcome.add(evaluate(self.walker, code, &self.state, self.context), self.walker.expansion);
  }
  return outcome;
}

}  // namespace argvet::flow
