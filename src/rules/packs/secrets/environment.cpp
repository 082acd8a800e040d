#include <algorithm>
#include <array>

#include "evidence/secrets/values.hpp"
#include "flow/state/state.hpp"
#include "paths/glob.hpp"
#include "rules/pack_names.hpp"
#include "rules/packs/secrets/leaks.hpp"
#include "rules/packs/secrets/spread.hpp"

namespace argvet {
namespace {

/// A variable of the agent's environment, and the part of its value that is secret.
struct InheritedSecret {
  std::string_view name;
  std::string_view value;
  std::string_view secret;
};

/// Those whose names match `pattern`.
std::vector<InheritedSecret> inherited_secrets(const RuleContext& context, Span span, std::string_view pattern) {
  std::vector<InheritedSecret> secrets;
  const std::vector<std::string_view> variables = context.workspace->variables();
  context.budget.spend(cost::search(variables.size()), span);
  for (std::string_view value : variables) {
    const std::string_view name = take_field(value, '=');
    if (!glob_matches(pattern, name)) continue;
    const std::string_view secret = evidence::secret_of_variable(name, value);
    if (!secret.empty()) secrets.push_back({name, value, secret});
  }
  return secrets;
}

void add_line(const RuleContext& context, SecretText& text, std::string_view before, const InheritedSecret& variable,
              std::string_view after) {
  const std::string_view line = context.arena.join({before, variable.value, after});
  const auto start = before.size() + static_cast<std::size_t>(variable.secret.data() - variable.value.data());
  text.add(line, {{variable.name, line.substr(start, variable.secret.size())}});
}

/// Whether the invocation still has the inherited value, which the line or a launcher may have replaced or dropped.
bool inherits(const RuleContext& context, const Invocation& invocation, std::string_view name) {
  const auto is_inherited = [&](const Word& value) {
    return std::ranges::any_of(value.parts,
                               [&](const Part& part) { return part.unknown && part.unknown->name == name; });
  };
  for (const Invocation* each = &invocation;; each = &context.trace.at(each->launcher)) {
    if (const Word* value = each->variable(name)) return is_inherited(*value);
    const Variable* own = each->shell != nullptr ? each->shell->variables.find(name) : nullptr;
    if (own != nullptr && own->value && own->alternatives.empty())
      return std::ranges::any_of(*own->value, is_inherited);
    const auto unsets = [&](const Option& option) {
      return is_one_of(option.name, "-u|--unset") ? option.value != nullptr && option.value->text == name
                                                  : is_one_of(option.name, "-i|--ignore-environment");
    };
    if (each->runs("env") && std::ranges::any_of(each->args.options, unsets)) return false;
    if (each->launcher < 0) return true;
  }
}

/// The inherited variable whose value `part` shows, or an empty text. `${NAME:+set}` and `${NAME:0:4}` show none.
std::string_view shown_variable(const Invocation& printer, const Part& part) {
  const Unknown* unknown = part.unknown;
  if (unknown == nullptr || unknown->source != Unknown::Source::variable || !is_name(unknown->name)) return {};
  if (const Word* origin = unknown->word)
    return origin->parts.size() == 1 ? shown_variable(printer, origin->parts.front()) : std::string_view();
  const std::size_t at = part.text.find(unknown->name);
  const std::string_view operation = at == npos ? "" : part.text.substr(at + unknown->name.size());
  if (matches_one_of(operation, ":+*|+*|:0:[0-4]}|::[0-4]}|: -[0-4]}|//[?*]/*")) return {};
  if (!part.text.starts_with("${!")) return unknown->name;
  const Variable* pointer = printer.shell != nullptr ? printer.shell->variables.find(unknown->name) : nullptr;
  const bool is_known = pointer != nullptr && pointer->value && pointer->value->size() == 1;
  return is_known && is_name(pointer->value->front().text) ? pointer->value->front().text : std::string_view();
}

/// Whether the expansion is like `${URL##*@}`, and cuts off all of the secret.
bool trims_secret(const Part& part, const InheritedSecret& variable) {
  constexpr std::size_t kMostTrimmedBytes = 512;
  const std::string_view value = variable.value;
  if (!part.text.starts_with(concat({"${", variable.name})) || value.size() > kMostTrimmedBytes) return false;
  std::string_view pattern = part.text.substr(2 + variable.name.size());
  const std::string_view operation = pattern.substr(0, std::min<std::size_t>(pattern.find_first_not_of("#%"), 3));
  if (!is_one_of(operation, "#|##|%|%%") || pattern.find_first_of("$`'\"") != npos) return false;
  pattern = pattern.substr(operation.size(), pattern.size() - operation.size() - 1);
  const bool from_start = operation.front() == '#';
  const auto start = static_cast<std::size_t>(variable.secret.data() - value.data());
  for (std::size_t step = 0; step <= value.size(); ++step) {
    const std::size_t cut = operation.size() == 2 ? value.size() - step : step;
    if (glob_matches(pattern, from_start ? value.substr(0, cut) : value.substr(value.size() - cut)))
      return cut >= (from_start ? start + variable.secret.size() : value.size() - start);
  }
  return false;
}

std::optional<Match> leak_of(const RuleContext& context, int index, SecretText text, bool filters,
                             const Word* file = nullptr) {
  text.text.is_numbered = false;
  Spread spread(context, std::move(text), file);
  if (spread.from(index, filters) != Fate::printed) return std::nullopt;
  const std::string names = spread.escaped_names();
  return Match{.rule = rule::kSecretEnvironmentPrint,
               .invocation = index,
               .detail = concat({"It would print ", names.empty() ? "a secret" : names, " from the environment."})};
}

/// `echo "$TOKEN"`, and the same in a here-document.
std::optional<Match> check_expansions(const RuleContext& context, int index, std::span<const Word> words,
                                      bool filters) {
  const Invocation& printer = context.trace.at(index);
  SecretText text;
  Fix fix{"Show only whether it is set", {}};
  bool can_fix = true;
  std::string before;
  for (const Word& word : words) {
    for (const Part& part : word.parts) {
      const std::string_view name = shown_variable(printer, part);
      for (const InheritedSecret& variable :
           name.empty() ? std::vector<InheritedSecret>() : inherited_secrets(context, part.span, name)) {
        if (trims_secret(part, variable)) continue;
        // Flow hands the expansion on through a pipe as it is written.
        text.known_value = part.text;
        // Text may follow, by which a filter picks the line.
        add_line(context, text, before, variable,
                 word.text.substr(std::min(word.text.find(part.text) + part.text.size(), word.text.size())));
        can_fix = can_fix && context.is_written(printer, part.span, part.text) &&
                  printer.span.start <= part.span.start &&
                  (fix.edits.empty() || fix.edits.back().span.end <= part.span.start);
        fix.edits.push_back(
            {part.span, concat({"${", part.text.starts_with("${!") ? "!" : "", part.unknown->name, ":+set}"})});
      }
      before = concat({before, part.text}).substr(0, 200);
      before.erase(0, before.rfind('\n') + 1);
    }
    before += ' ';
  }
  if (!text.holds_secret()) return std::nullopt;
  // What `printf` makes of its arguments is not worked out.
  text.text.is_sample = printer.runs("printf");
  std::optional<Match> match = leak_of(context, index, std::move(text), filters);
  if (match && can_fix) match->fix = std::move(fix);
  return match;
}

/// `curl -v` prints the headers that it sends, to standard error. If it writes a file, that may be where they go.
std::optional<Match> check_sent_headers(const RuleContext& context, const Invocation& curl) {
  const auto redirects = [&](const Effect& effect) { return effect.invocation == curl.index && effect.by_redirection; };
  context.budget.spend(cost::search(context.trace.effects.size()), curl.span);
  if (curl.args.has("--stderr") || std::ranges::any_of(context.trace.effects, redirects)) return std::nullopt;
  for (const Option& option : curl.args.options) {
    if (!is_one_of(option.name, "-H|--header|--oauth2-bearer|-b|--cookie") || option.value == nullptr) continue;
    const std::array line{literal_word(context.arena, ">", curl.span), *option.value};
    if (std::optional<Match> match = check_expansions(context, curl.index, line, false)) {
      match->fix.reset();
      match->successor = "Use `-i` in place of `-v`, which shows only the response's headers.";
      return match;
    }
  }
  return std::nullopt;
}

/// The operands that name the variables to print: none for all of them. Nothing if it prints no variable.
std::optional<std::span<const Word>> printed_names(const RuleContext& context, int index) {
  const Invocation& dump = context.trace.at(index);
  const Arguments& args = dump.args;
  if (dump.runs("printenv")) return args.has("--help|--version") ? std::nullopt : std::optional(args.operands);
  if (dump.runs("set")) return dump.argv.size() == 1 ? std::optional(args.operands) : std::nullopt;
  if (dump.runs("env")) {
    const auto& all = context.trace.invocations;
    const auto next = static_cast<std::size_t>(index) + 1;
    const bool launches = next < all.size() && all[next]->launcher == index;
    const auto assigns = [](const Word& word) { return contains(word.text, '='); };
    const bool prints = !launches && std::ranges::all_of(args.operands, assigns) && !args.has("--help|--version|-S");
    return prints ? std::optional(std::span<const Word>()) : std::nullopt;
  }
  const bool prints =
      args.operands.empty() ? !args.has("-f|-F|-a|-A|-i|-r|-n") : args.has("-p") && !dump.runs("export");
  return prints ? std::optional(args.operands) : std::nullopt;
}

/// `printenv`, `env`, `set`, `export -p` and `declare -p`.
std::optional<Match> check_listing(const RuleContext& context, int index, std::span<const Word> names) {
  const Invocation& dump = context.trace.at(index);
  const bool declares = dump.has(Trait::declares_variables);
  const bool only_values = !declares && !names.empty();
  SecretText text;
  bool has_line_breaks = false;
  for (const InheritedSecret& variable : inherited_secrets(context, dump.span, "*")) {
    const auto names_it = [&](const Word& word) { return word.text == variable.name; };
    if ((!names.empty() && std::ranges::none_of(names, names_it)) || !inherits(context, dump, variable.name)) continue;
    const std::string before = concat({declares ? "declare -x " : "", variable.name, declares ? "=\"" : "="});
    add_line(context, text, only_values ? "" : before, variable, declares ? "\"" : "");
    has_line_breaks = has_line_breaks || contains(variable.value, '\n');
  }
  std::optional<Match> match = leak_of(context, index, std::move(text), false);
  const Word& program = dump.argv.front();
  if (!match || dump.launcher >= 0 || !context.is_written(dump, program.span, program.text)) return match;
  const Span whole{program.span.start, dump.argv.back().span.end};
  if (!names.empty()) {
    std::string test = "echo";
    for (const Word& name : names) {
      if (!is_name(name.text) || !context.is_written(dump, name.span, name.text)) return match;
      test += concat({" \"${", name.text, ":+set}\""});
    }
    match->fix = Fix{"Show only whether it is set", {{whole, std::move(test)}}};
  } else if (!has_line_breaks && dump.args.options.size() == (dump.args.has("-p|-x") ? 1U : 0U)) {
    match->fix = Fix{"Show only which variables are set", {{{whole.end, whole.end}, " | sed 's/=.*/=set/'"}}};
  }
  return match;
}

}  // namespace

std::optional<Match> check_inherited_secrets(const RuleContext& context, int index) {
  const Invocation& printer = context.trace.at(index);
  if (printer.machine != Machine::local || printer.argv.empty() || printer.calls_function) return std::nullopt;
  if (printer.has(Trait::prints_arguments)) return check_expansions(context, index, printer.argv.subspan(1), false);
  if (printer.runs("curl") && printer.args.has("-v|--verbose")) return check_sent_headers(context, printer);
  if (printer.has(Trait::prints_environment)) {
    const std::optional<std::span<const Word>> names = printed_names(context, index);
    return names ? check_listing(context, index, *names) : std::nullopt;
  }
  if (!printer.has(Trait::relays_input)) return std::nullopt;
  // What comes through a pipe is followed from the command that printed it.
  const bool is_piped = index > 0 && context.trace.at(index - 1).sink == Sink::pipe;
  return printer.input != nullptr && !is_piped ? check_expansions(context, index, {printer.input, 1}, true)
                                               : std::nullopt;
}

std::optional<Match> check_process_environment(const RuleContext& context, const Effect& effect) {
  const bool is_own = is_one_of(effect.word.text, "/proc/self/environ|/proc/$$/environ|/proc/$PPID/environ");
  const bool prints = effect.access == Access::print || context.trace.at(effect.invocation).has(Trait::relays_input);
  if (!is_own || !prints || effect.machine != Machine::local) return std::nullopt;
  SecretText text;
  for (const InheritedSecret& variable : inherited_secrets(context, effect.word.span, "*"))
    add_line(context, text, concat({variable.name, "="}), variable, "");
  return leak_of(context, effect.invocation, std::move(text), true, &effect.word);
}

}  // namespace argvet
