#include <algorithm>
#include <utility>

#include "flow/step.hpp"
#include "programs/usage.hpp"

// The builtins that change the shell.
namespace argvet::flow {
namespace {

/// One run of a builtin, with a copy of the state for it to change.
struct Builtin {
  Walker& walker;
  const Invocation& invocation;
  /// The command as written, unless a launcher ran it.
  const syntax::Node* node;
  State& state;
  const Context& context;

  Arena& arena() const { return walker.arena; }
  std::span<const Word> words() const { return invocation.argv.subspan(1); }
  Arguments parsed(const Syntax& syntax) const { return parse_arguments(walker.arena, words(), syntax); }
  std::optional<std::int64_t> count() const {
    return words().empty() ? 1 : words().front().known() ? parse_integer(words().front().text) : std::nullopt;
  }
};

Outcome run_cd(Builtin& self) { return change_directory(self.walker, self.invocation, &self.state, self.context); }

Outcome run_pwd(Builtin& self) {
  if (self.context.captures) {
    self.state.print(self.arena(), self.state.directory->word);
    self.state.print(self.arena(), literal_word(self.arena(), "\n", self.invocation.span));
  }
  return Outcome::success(&self.state);
}

/// Whether the assignment takes its value from a substitution alone.
bool assigns_substitution(const syntax::Assignment& assignment) {
  return assignment.value.pieces.size() == 1 && assignment.value.pieces.front().kind == syntax::Piece::Kind::command;
}

/// In a script that was put together, such as the value of `$'…'`, many words have the same span.
const syntax::Word* as_written(const Builtin& self, const Word& operand, std::string_view name) {
  if (self.node == nullptr) return nullptr;
  const std::span<const syntax::Word> words = self.node->words;
  auto word = std::partition_point(words.begin(), words.end(),
                                   [&](const syntax::Word& each) { return each.span.start < operand.span.start; });
  for (; word != words.end() && word->span.start == operand.span.start; ++word) {
    self.walker.budget.spend(1, operand.span);
    if (word->assignment != nullptr && word->assignment->name == name) return &*word;
  }
  return nullptr;
}

/// A new local variable has nothing to append to.
const syntax::Word* without_appending(Arena& arena, syntax::Word word) {
  syntax::Assignment* plain = arena.keep(*word.assignment);
  plain->appends = false;
  word.assignment = plain;
  return arena.keep(word);
}

Outcome run_declare(Builtin& self) {
  const Arguments args = self.parsed({.options_end_at = 1});
  if (args.has("-f|-F|-p")) return Outcome::either(&self.state);
  const bool exports = self.invocation.name == "export";
  const bool is_local =
      self.context.call != nullptr && !exports && self.invocation.name != "readonly" && !args.has("-g");
  const State* state = &self.state;
  const State* if_failed = nullptr;
  for (const Word& operand : args.operands) {
    const std::string_view name = operand.text.substr(0, operand.known_prefix().find_first_of("=+["));
    if (!is_name(name)) continue;
    Step step(self.walker, state, self.context);
    const bool is_new_local = is_local && !is_hidden_by_this_call(*state, name, self.walker.budget);
    if (is_new_local) hide(self.arena(), step.edit(), name);
    const syntax::Word* written = as_written(self, operand, name);
    if (is_new_local && written != nullptr) written = without_appending(self.arena(), *written);
    const std::string_view rest = operand.text.substr(name.size());
    if (args.has("-A|-i|-l|-u") || (args.has("-n") && !exports)) {
      step.edit().assign(self.arena(), name, std::nullopt);
    } else if (written != nullptr && (!rest.starts_with('=') || written->assignment->is_array ||
                                      assigns_substitution(*written->assignment))) {
      // The argument was flattened to one word, so the assignment is expanded again.
      step.run_assignment(*written);
    } else if (!rest.empty()) {
      const Word value = slice(self.arena(), operand, name.size() + 1);
      step.edit().assign(self.arena(), name,
                         rest.starts_with('=') ? std::optional(Value{self.arena().keep(value), 1}) : std::nullopt);
    } else if (is_new_local) {
      step.edit().assign(self.arena(), name, Value{});
    }
    if (exports || args.has("-x"))
      step.edit().variables.set(self.arena(), name, {step.variable(name), !args.has("-n")});
    if (const State* failed = step.after_failed_substitution()) if_failed = failed;
    state = step.state();
  }
  // A declaration succeeds even if its substitution failed.
  Outcome outcome = Outcome::success(state);
  if (if_failed != nullptr) outcome.succeeded.add(if_failed, self.walker.expansion);
  return outcome;
}

Outcome run_unset(Builtin& self) {
  for (const Word& operand : self.invocation.args.operands) {
    const std::string_view name = operand.text.substr(0, operand.text.find('['));
    if (self.invocation.args.has("-f")) {
      self.state.functions.set(self.arena(), name, {});
    } else if (is_name(name)) {
      self.state.variables.set(self.arena(), name, {name == operand.text ? std::optional(Value{}) : std::nullopt});
    }
  }
  return Outcome::success(&self.state);
}

Outcome run_set(Builtin& self) {
  std::span<const Word> words = self.words();
  while (!words.empty() && words.front().known() && words.front().text.size() > 1 &&
         contains("-+", words.front().text.front())) {
    const std::string_view letters = words.front().text;
    words = words.subspan(1);
    if (letters == "--") {
      self.state.assign(self.arena(), "@", words);
      return Outcome::success(&self.state);
    }
    const std::string_view name = contains(letters, 'o') && !words.empty() ? words.front().text : "";
    if (!name.empty()) words = words.subspan(1);
    if (contains(letters, 'e') || name == "errexit") self.state.exits_on_failure = letters.front() == '-';
    if (contains(letters, 'u') || name == "nounset") self.state.rejects_unset = letters.front() == '-';
  }
  if (!words.empty()) self.state.assign(self.arena(), "@", words);
  return Outcome::success(&self.state);
}

Outcome run_shift(Builtin& self) {
  const Variable* arguments = self.state.variables.find("@");
  if (arguments == nullptr || !arguments->value) return Outcome::either(&self.state);
  const Value old = *arguments->value;
  const auto count = static_cast<std::size_t>(self.count().value_or(0));
  const Value dropped = old.first(std::min(count, old.size()));
  const bool is_countable = self.count() && std::none_of(dropped.begin(), dropped.end(), is_open_ended);
  if (is_countable && count > old.size()) return {{}, States(&self.state)};
  self.state.assign(self.arena(), "@", is_countable ? std::optional(old.subspan(count)) : std::nullopt);
  return Outcome::success(&self.state);
}

/// One line of input, of which nothing is known but where it comes from.
Word some_line(const Builtin& self, std::string_view name) {
  const Unknown line{.source = Unknown::Source::output, .may_be_empty = false, .word = self.context.input};
  return unknown_word(self.arena(), line, self.arena().join({"$", name}), self.invocation.span);
}

std::span<const Word> lines_of_input(const Builtin& self) {
  if (self.context.input == nullptr) return {};
  self.walker.budget.spend_on_text(self.context.input->text.size() * 4, self.invocation.span);
  return split(self.arena(), *self.context.input, {"\n\0", 2});
}

Outcome run_read(Builtin& self) {
  constexpr std::size_t kMostLines = 6;
  const Arguments args = self.parsed({.valued = "-a|-d|-i|-n|-N|-p|-t|-u", .options_end_at = 1});
  if (const Word* array = args.value("-a")) self.state.assign(self.arena(), array->text, std::nullopt);
  for (const Word& name : args.operands) self.state.assign(self.arena(), name.text, some_line(self, name.text));

  // In a loop, each of a few known lines is one course of events.
  const std::span<const Word> lines = lines_of_input(self);
  const auto is_one_value = [](const Word& line) {
    const Unknown* unknown = line.leading_unknown();
    return unknown != nullptr ? unknown->source == Unknown::Source::found
                              : line.known() && trim(line.text) == line.text && !contains(line.text, '\\');
  };
  if (args.operands.size() != 1 || args.has("-n|-N|-u") || lines.empty() ||
      lines.size() > (self.context.loop != nullptr ? kMostLines : 1) ||
      !std::all_of(lines.begin(), lines.end(), is_one_value)) {
    return Outcome::either(&self.state);
  }
  Outcome outcome;
  for (const Word& line : lines) {
    State* read = self.arena().keep(self.state);
    read->assign(self.arena(), args.operands.front().text, line);
    outcome.succeeded.add(read, self.walker.expansion);
  }
  outcome.failed = self.context.loop != nullptr ? States(&self.state) : outcome.succeeded;
  return outcome;
}

Outcome run_mapfile(Builtin& self) {
  const Arguments args = self.parsed({.valued = "-C|-c|-d|-n|-O|-s|-u"});
  const std::span<const Word> lines = lines_of_input(self);
  const Unknown* first = lines.empty() ? nullptr : lines.front().leading_unknown();
  const bool lists_paths = first != nullptr && first->source == Unknown::Source::found;
  const std::string_view name = args.operands.empty() ? "MAPFILE" : args.operands.front().text;
  const Unknown some_lines{.splits = true, .name = name, .word = self.context.input};
  const Word all = unknown_word(self.arena(), some_lines, self.arena().join({"$", name}), self.invocation.span);
  self.state.assign(self.arena(), name, lists_paths ? lines : Value{self.arena().keep(all), 1});
  return Outcome::either(&self.state);
}

/// `let` and `getopts` set variables to what is not worked out.
Outcome run_forgetting(Builtin& self) {
  for (const Word& word : self.words()) {
    const std::string_view name = word.text.substr(0, word.text.find_first_of("=+-*/ "));
    if (is_name(name)) self.state.assign(self.arena(), name, std::nullopt);
  }
  return Outcome::either(&self.state);
}

Outcome run_trap(Builtin& self) {
  const std::span<const Word> operands = self.invocation.args.operands;
  if (operands.size() < 2 || operands.front().is("-") || operands.front().text.empty())
    return Outcome::success(&self.state);
  const Trap* earlier = self.state.traps;
  const Trap* trap = self.arena().keep(Trap{operands.front(), self.context.script, earlier,
                                            hash_of(operands.front(), earlier != nullptr ? earlier->hash : 1)});
  if (!operands[1].is("RETURN")) {
    self.state.traps = trap;
    return Outcome::success(&self.state);
  }
  // It runs while the function's variables are still there.
  Context inside = self.context;
  inside.via = self.walker.via(inside, "trap");
  inside.out_of_order = true;
  const syntax::Node& action = parse_code(self.walker, trap->action, inside);
  walk_shell(self.walker, action, self.state, inside);
  return Outcome::success(&self.state);
}

Outcome run_exit(Builtin& self) {
  Outcome* destination = self.invocation.name == "return" ? self.context.returned : self.context.exited;
  if (destination == nullptr) return Outcome::either(&self.state);
  const std::optional<std::int64_t> status = self.words().empty() ? std::nullopt : self.count();
  if (status.value_or(0) == 0) destination->succeeded.add(&self.state, self.walker.expansion);
  if (status.value_or(1) != 0) destination->failed.add(&self.state, self.walker.expansion);
  return {};
}

Outcome run_break(Builtin& self) {
  Loop* loop = self.context.loop;
  if (loop == nullptr) return Outcome::success(&self.state);
  for (std::int64_t levels = self.count().value_or(1); levels > 1 && loop->outer != nullptr; --levels)
    loop = loop->outer;
  (self.invocation.name == "break" ? loop->broken : loop->continued).add(&self.state, self.walker.expansion);
  return {};
}

Outcome run_test(Builtin& self) {
  if (self.node == nullptr) return Outcome::either(&self.state);
  std::span<const syntax::Word> words = self.node->words.subspan(1);
  std::span<const Word> values = self.invocation.argv.subspan(1);
  if (self.invocation.name == "[" && !words.empty() && !values.empty()) {
    words = words.first(words.size() - 1);
    values = values.first(values.size() - 1);
  }
  if (const std::optional<Outcome> decided = test_strings(values, &self.state)) return *decided;
  return test_variables(self.walker, words, &self.state);
}

Outcome run_printf_into(Builtin& self) {
  const Invocation& invocation = self.invocation;
  Call call{self.arena(), self.walker.budget,       invocation.name, invocation.argv, invocation.args, nullptr,
            {},           self.walker.last_index(), invocation.span, invocation.form};
  describe_call(call);
  self.state.assign(self.arena(), invocation.args.value("-v")->text, call.output.value_or(Word{}));
  return Outcome::success(&self.state);
}

struct Entry {
  std::string_view name;
  Outcome (*run)(Builtin&);
};

constexpr Entry kBuiltins[] = {
    {"cd", run_cd},
    {"pushd", run_cd},
    {"popd", run_cd},
    {"pwd", run_pwd},
    {"export", run_declare},
    {"local", run_declare},
    {"declare", run_declare},
    {"typeset", run_declare},
    {"readonly", run_declare},
    {"unset", run_unset},
    {"set", run_set},
    {"shift", run_shift},
    {"read", run_read},
    {"mapfile", run_mapfile},
    {"readarray", run_mapfile},
    {"let", run_forgetting},
    {"getopts", run_forgetting},
    {"trap", run_trap},
    {"exit", run_exit},
    {"return", run_exit},
    {"break", run_break},
    {"continue", run_break},
    {"test", run_test},
    {"[", run_test},
    {"printf", run_printf_into},
};

}  // namespace

std::optional<Outcome> run_builtin(Walker& walker, const Invocation& invocation, const syntax::Node* node,
                                   const State* state, const Context& context) {
  const Entry* entry = std::find_if(std::begin(kBuiltins), std::end(kBuiltins),
                                    [&](const Entry& each) { return each.name == invocation.argv.front().text; });
  if (entry == std::end(kBuiltins) || invocation.name != entry->name) return std::nullopt;
  if (entry->run == run_printf_into && invocation.args.value("-v") == nullptr) return std::nullopt;
  // With nothing to set, these print the variables as any program would.
  const std::span<const Word> argv = invocation.argv;
  const bool lists = argv.size() == 1 || (argv.size() == 2 && invocation.name != "set" && argv[1].is("-p|-x"));
  if (lists && is_one_of(invocation.name, "set|export|declare|typeset")) return std::nullopt;
  Builtin builtin{walker, invocation, node, *walker.arena.keep(*state), context};
  return entry->run(builtin);
}

}  // namespace argvet::flow
