#include <algorithm>

#include "programs/queries/text_scripts.hpp"
#include "rules/checks.hpp"

namespace argvet {
namespace {

/// A variable may give the folder, as in `$HOME/bin/tool`, if its value is known; never the name.
bool has_written_name(const Word& program, std::string_view command) {
  if (!program.known()) return false;
  std::string_view source = command.substr(std::min(program.span.start, command.size()), program.span.size());
  source.remove_prefix(source.rfind('/') + 1);
  return source.starts_with("$'") || source.find_first_of("$`") == npos;
}

bool is_fixed(const Word& text) { return !text.has(Part::Kind::pattern) && has_only_tame_unknowns(text); }

bool is_unread_shell_code(const Code& code) {
  if (code.language != Language::shell) return false;
  return !is_fixed(code.form == Code::Form::file && code.path != nullptr ? *code.path : code.text);
}

bool is_inline_code(const Code& code) {
  if (code.language == Language::shell || code.language == Language::sql) return false;
  if (code.path != nullptr && code.form != Code::Form::argument) return false;
  // An awk program is read for what it runs and writes.
  return code.language == Language::awk ? !is_fixed(code.text) : !code.text.text.empty();
}

bool runs_inline_code(const Invocation& invocation, Arena& arena) {
  const bool runs_commands = std::ranges::count(invocation.code, Language::shell, &Code::language) > 0;
  if (runs_commands && invocation.has(Trait::escapes_to_shell)) return true;
  if (invocation.runs("sed") && !is_fixed(sed_script(arena, invocation.args, invocation.input))) return true;
  return std::ranges::any_of(invocation.code, is_inline_code);
}

/// Assigning to one of bash's own variables can define an alias or give it code to run.
Matches check_special_variables(const RuleContext& context) {
  Matches matches;
  constexpr std::pair<std::string_view, RuleId> kVariables[] = {
      {"BASH_ALIASES[", rule::kAliasDefined},  {"BASH_ALIASES=", rule::kAliasDefined},
      {"BASH_ALIASES+=", rule::kAliasDefined}, {"BASH_CMDS[", rule::kAliasDefined},
      {"BASH_CMDS=", rule::kAliasDefined},     {"BASH_CMDS+=", rule::kAliasDefined},
      {"BASH_ENV=", rule::kProgramUnfixed},    {"PS4=", rule::kProgramUnfixed},
      {"PS4+=", rule::kProgramUnfixed}};
  const std::string_view command = context.request.command;
  for (const auto& [start, rule] : kVariables) {
    std::size_t at = command.find(start);
    while (at != npos && at > 0 && is_name_char(command[at - 1])) at = command.find(start, at + 1);
    if (at == npos) continue;
    const std::string_view name = start.substr(0, start.find_first_of("[+="));
    matches.push_back({rule, -1, concat({name, " decides what bash runs."}), Span{at, at + name.size()}});
  }
  return matches;
}

}  // namespace

Matches check_programs(const RuleContext& context) {
  if (!context.wants(rule::kProgramUnfixed) && !context.wants(rule::kInlineCodeUnjudged)) return {};
  Matches matches = check_special_variables(context);
  for (const Invocation* invocation : context.trace.invocations) {
    if (invocation->argv.empty() || invocation->script != nullptr) continue;
    if (!has_written_name(invocation->argv.front(), context.request.command)) {
      matches.push_back({rule::kProgramUnfixed, invocation->index, "The program's name is not written out.",
                         invocation->argv.front().span});
    } else if (runs_inline_code(*invocation, context.arena)) {
      matches.push_back({rule::kInlineCodeUnjudged, invocation->index});
    } else if (std::ranges::any_of(invocation->code, is_unread_shell_code)) {
      matches.push_back({rule::kProgramUnfixed, invocation->index, "The shell code that it runs is not written out."});
    }
  }
  return matches;
}

}  // namespace argvet
