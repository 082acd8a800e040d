#include <algorithm>

#include "flow/builtins/builtin.hpp"
#include "programs/usage.hpp"

// The table of builtins that change the shell, and the small ones among them.
namespace argvet::flow {
namespace {

Outcome run_pwd(Builtin& self) {
  if (self.context.captures) {
    self.state.print(self.arena(), self.state.directory->word);
    self.state.print(self.arena(), literal_word(self.arena(), "\n", self.invocation.span));
  }
  return Outcome::success(&self.state);
}

Outcome run_shift(Builtin& self) {
  const Variable* arguments = self.state.variables.find("@");
  if (arguments == nullptr) return Outcome::either(&self.state);
  const Value old = arguments->value.value_or(Value{});
  const auto count = static_cast<std::size_t>(self.count().value_or(0));
  const Value dropped = old.first(std::min(count, old.size()));
  if (!arguments->value || !self.count() || std::ranges::any_of(dropped, is_open_ended)) {
    self.state.assign(self.expansion(), "@", std::nullopt);
    return Outcome::either(&self.state);
  }
  if (count > old.size()) return Outcome::failure(&self.state);
  self.state.assign(self.expansion(), "@", old.subspan(count));
  return Outcome::success(&self.state);
}

Outcome run_let(Builtin& self) {
  Step step(self.walker, &self.state, self.context);
  for (const Word& word : self.words()) {
    step.expander.forget_assigned(word);
    if (word.leading_unknown() != nullptr) step.edit().doubt_variables(self.expansion());
  }
  return Outcome::either(step.state());
}

Outcome run_getopts(Builtin& self) {
  const std::span<const Word> operands =
      self.words().subspan(!self.words().empty() && self.words().front().is("--") ? 1 : 0);
  if (operands.size() > 1) self.state.assign_operand(self.expansion(), operands[1], std::nullopt);
  self.state.assign(self.expansion(), "OPTARG", std::nullopt);
  self.state.assign(self.expansion(), "OPTIND", some_number(self.arena(), "$OPTIND", self.invocation.span));
  return Outcome::either(&self.state);
}

Outcome run_exit(Builtin& self) {
  Outcome* destination = self.invocation.name == "return" ? self.context.returned : self.context.exited;
  if (destination == nullptr) return Outcome::either(&self.state);
  const std::optional<std::int64_t> status = self.words().empty() ? std::nullopt : self.count();
  if (status.value_or(0) % 256 == 0) destination->succeeded.add(&self.state, self.expansion());
  if (status.value_or(1) % 256 != 0) destination->failed.add(&self.state, self.expansion());
  return {};
}

Outcome run_break(Builtin& self) {
  if (self.context.loop == nullptr) return Outcome::success(&self.state);
  const std::optional<std::int64_t> count = self.count();
  std::int64_t level = 1;
  for (Loop* loop = self.context.loop; loop != nullptr; loop = loop->outer, ++level) {
    const bool is_last = loop->outer == nullptr || (count && level >= *count);
    if (!count || is_last)
      (self.invocation.name == "break" ? loop->broken : loop->continued).add(&self.state, self.expansion());
    if (is_last) break;
  }
  return {};
}

Outcome run_test(Builtin& self) {
  if (self.node == nullptr) return Outcome::either(&self.state);
  std::span<const syntax::Word> words = self.node->words.subspan(1);
  std::span<const Word> values = self.words();
  if (self.invocation.name == "[") {
    if (words.empty() || values.empty() || !values.back().is("]")) return Outcome::either(&self.state);
    words = words.first(words.size() - 1);
    values = values.first(values.size() - 1);
  }
  if (self.context.guessed_words) return test_variables(self.walker, words, &self.state, true);
  if (const std::optional<bool> holds = decide_test(values, self.state.options, false))
    return *holds ? Outcome::success(&self.state) : Outcome::failure(&self.state);
  return test_variables(self.walker, words, &self.state, true);
}

/// For `printf -v` and `%n`.
Outcome run_printf(Builtin& self) {
  const Invocation& invocation = self.invocation;
  Call call{self.arena(), self.walker.budget,       invocation.name, invocation.argv, invocation.args, nullptr,
            {},           self.walker.last_index(), invocation.span, invocation.form};
  describe_call(call);
  const Word* target = invocation.args.value("-v");
  if (target != nullptr) self.state.assign_operand(self.expansion(), *target, call.output);
  if (target == nullptr && self.context.captures) self.state.blur_output(self.arena());
  if (!invocation.args.operands.empty() && contains(invocation.args.operands.front().text, "%n")) {
    for (const Word& name : invocation.args.operands_from(1))
      self.state.assign_operand(self.expansion(), name, std::nullopt);
  }
  const bool is_assignable = target != nullptr && is_name(target->text) && !self.state.declared(target->text).readonly;
  return is_assignable ? Outcome::success(&self.state) : Outcome::either(&self.state);
}

/// zsh's `print`.
Outcome run_print(Builtin& self) {
  const Arguments args = self.parsed({.valued = "-C|-f|-u|-v|-x|-X", .options_end_at = 1});
  const std::string_view between = args.has("-N") ? std::string_view("\0", 1) : args.has("-l") ? "\n" : " ";
  const Word line = join(self.arena(), args.operands_from(args.operand_is(0, "-") ? 1 : 0), between);
  const Word text = args.has("-r") ? line : with_escapes_decoded(self.arena(), line);
  const bool is_known = args.has_only("-l|-n|-N|-r|-v");
  if (const Word* target = args.value("-v")) {
    self.state.assign_operand(self.expansion(), *target,
                              is_known && between == " " ? std::optional(text) : std::nullopt);
  } else if (self.context.captures) {
    self.state.print(self.arena(), text);
    if (!args.has("-n"))
      self.state.print(self.arena(), literal_word(self.arena(), args.has("-N") ? between : "\n", {}));
    if (!is_known) self.state.blur_output(self.arena());
  }
  return Outcome::success(&self.state);
}

/// `jobs -x command`, and zsh's `- command`.
Outcome run_command_after(Builtin& self) {
  const Launch launch{.argv = self.words().subspan(self.invocation.name == "jobs" ? 1 : 0), .same_shell = true};
  return follow_launch(self.walker, launch, self.walker.last_index(), &self.state, self.context);
}

Outcome run_unmodelled(Builtin& self) {
  self.state.doubt_variables(self.expansion());
  if (self.context.captures) self.state.blur_output(self.arena());
  return Outcome::either(&self.state);
}

/// For a builtin after which other commands may mean something else.
Outcome run_unmodelled_setting(Builtin& self) {
  self.state.options.set(ShellOption::unmodelled);
  return run_unmodelled(self);
}

bool has_arguments(const Invocation& invocation) { return invocation.argv.size() > 1; }

/// With nothing to set, a declaration prints the variables as any program would.
bool declares(const Invocation& invocation) {
  return invocation.argv.size() > 2 || (has_arguments(invocation) && !invocation.argv[1].is("-p|-x"));
}

bool printf_assigns(const Invocation& invocation) {
  const Arguments& args = invocation.args;
  return args.value("-v") != nullptr || (!args.operands.empty() && contains(args.operands.front().text, "%n"));
}

bool jobs_runs_command(const Invocation& invocation) {
  return has_arguments(invocation) && invocation.argv[1].is("-x");
}

/// `wait -p`, `compgen -F` or `-V`, `hash -p`.
bool has_unfollowed_option(const Invocation& invocation) {
  return std::ranges::any_of(invocation.argv, [](const Word& word) {
    return word.text.starts_with('-') && word.text.find_first_of("pFV") != npos;
  });
}

struct BuiltinEntry {
  std::string_view names;
  Outcome (*run)(Builtin&);
  /// Whether this use changes the shell. Null if any does.
  bool (*applies)(const Invocation&) = nullptr;
  bool only_in_zsh = false;
};

// Bash's other builtins, such as `kill` and `umask`, change nothing that an argument or a test depends on.
constexpr BuiltinEntry kBuiltins[] = {
    {"cd|pushd|popd", run_cd},
    {"dirs", run_dirs, has_arguments},
    {"pwd", run_pwd},
    {"export|declare|typeset|local|readonly", run_declare, declares},
    {"unset", run_unset},
    {"set", run_set, has_arguments},
    {"shopt", run_shopt},
    {"shift", run_shift},
    {"read", run_read},
    {"mapfile|readarray", run_mapfile},
    {"let", run_let},
    {"getopts", run_getopts},
    {"trap", run_trap},
    {"alias", run_alias},
    {"exit|return", run_exit},
    {"break|continue", run_break},
    {"test|[", run_test},
    {"printf", run_printf, printf_assigns},
    {"jobs", run_command_after, jobs_runs_command},
    {"wait|compgen", run_unmodelled, has_unfollowed_option},
    {"hash", run_unmodelled_setting, has_unfollowed_option},
    {"fc", run_unmodelled},
    {"enable", run_unmodelled_setting, has_arguments},
    {"chdir", run_cd, nullptr, true},
    {"integer|float", run_declare, declares, true},
    {"unfunction", run_unset, nullptr, true},
    {"setopt|unsetopt", run_setopt, has_arguments, true},
    {"print", run_print, nullptr, true},
    {"-", run_command_after, nullptr, true},
    {"getln|private|r|vared|zformat|zparseopts|zregexparse|zstat|zstyle|strftime|sysread", run_unmodelled, nullptr,
     true},
    {"disable|emulate", run_unmodelled_setting, has_arguments, true},
};

}  // namespace

std::optional<Outcome> run_builtin(Walker& walker, const Invocation& invocation, const syntax::Node* node,
                                   const State* state, const Context& context) {
  static const auto kByName = [] {
    std::unordered_map<std::string_view, const BuiltinEntry*> by_name;
    for (const BuiltinEntry& entry : kBuiltins) {
      for (const std::string_view name : Split(entry.names, '|')) by_name.emplace(name, &entry);
    }
    return by_name;
  }();
  const auto found = kByName.find(invocation.argv.front().text);
  if (found == kByName.end() || invocation.name != found->first) return std::nullopt;
  const BuiltinEntry& entry = *found->second;
  if (entry.only_in_zsh && state->shell() != ShellKind::zsh) return std::nullopt;
  if (entry.applies != nullptr && !entry.applies(invocation)) return std::nullopt;
  Builtin builtin{walker, invocation, node, *walker.arena.keep(*state), context};
  return entry.run(builtin);
}

}  // namespace argvet::flow
