#include <algorithm>
#include <optional>
#include <string>

#include "paths/glob.hpp"
#include "rules/checks.hpp"

namespace argvet {
namespace {

/// In lower case: the settings that name a program, a folder of hooks or a further file of settings.
constexpr std::string_view kProgramKeys =
    "alias.*|pager.*|filter.*|hook.*|include.*|includeif.*|*command|*cmd|*.program|*.helper|*.textconv|*.driver|"
    "*.editor|*.pager|*.askpass|*.browser|*.tool|*.guitool|*.uploadpack|*.receivepack|*.vcs|*hook|*.tunnel|"
    "core.fsmonitor|core.hookspath|core.gitproxy|core.worktree|diff.external|interactive.difffilter|init.templatedir|"
    "difftool.*.path|mergetool.*.path|browser.*.path|man.*|instaweb.*|protocol.*allow|submodule.*.update|"
    "sendemail.*smtpserver";
constexpr std::string_view kProgramVariables =
    "GIT_SSH|GIT_SSH_COMMAND|GIT_EDITOR|GIT_SEQUENCE_EDITOR|GIT_PAGER|GIT_ASKPASS|GIT_EXTERNAL_DIFF|GIT_PROXY_COMMAND|"
    "GIT_EXEC_PATH|GIT_TEMPLATE_DIR|GIT_ALLOW_PROTOCOL|GIT_CONFIG|GIT_CONFIG_GLOBAL|GIT_CONFIG_SYSTEM|"
    "GIT_CONFIG_PARAMETERS";
/// git falls back on these, so they count when they are set for git itself.
constexpr std::string_view kFallbackVariables = "EDITOR|VISUAL|PAGER|SSH_ASKPASS";
constexpr std::string_view kProgramOptions = "--upload-pack|--receive-pack|--extcmd|--open-files-in-pager";

/// The usual ways to switch a pager, an editor or a helper off.
bool does_nothing(std::string_view program) {
  return program.empty() || is_one_of(program, "true|false|:|cat|/dev/null");
}

bool is_program_key(std::string_view key) {
  const std::string lower = lower_case(key);
  return matches_one_of(lower, kProgramKeys);
}

/// For `key=value`, as `-c` takes it.
bool setting_starts_program(const Word& setting) {
  const std::size_t equals = setting.known_prefix().find('=');
  if (equals == npos) return !setting.known();
  const std::string_view key = setting.text.substr(0, equals);
  return is_program_key(key) &&
         (matches_one_of(key, "*[Pp]ath|*[Dd]ir") || !does_nothing(setting.text.substr(equals + 1)));
}

bool variable_starts_program(std::string_view name, std::string_view value) {
  if (name.starts_with("GIT_CONFIG_KEY_")) return is_program_key(value) || contains(value, '$') || contains(value, '`');
  return is_one_of(name, kProgramVariables) && !does_nothing(value);
}

bool environment_starts_program(const Invocation& invocation) {
  for (const auto& [name, value] : invocation.environment) {
    if (variable_starts_program(name, value.text)) return true;
    if (invocation.runs("git") && is_one_of(name, kFallbackVariables) && !does_nothing(value.text)) return true;
  }
  if (!invocation.has(Trait::declares_variables)) return false;
  return std::ranges::any_of(invocation.argv, [](const Word& word) {
    const std::size_t equals = word.text.find('=');
    return variable_starts_program(word.text.substr(0, equals),
                                   equals == npos ? word.text : word.text.substr(equals + 1));
  });
}

bool options_start_program(const Arguments& args) {
  for (const Option& option : args.globals) {
    if (option.value == nullptr) continue;
    if (option.name == "--exec-path") return true;
    if (option.name == "-c" && setting_starts_program(*option.value)) return true;
    const std::string_view key = *Split(option.value->text, '=');
    if (option.name == "--config-env" && (!option.value->known() || is_program_key(key))) return true;
  }
  if (args.has(kProgramOptions) || (args.operand_is(0, "clone|init") && args.has("--template"))) return true;
  if (args.operand_is(0, "push|archive") && args.has("--exec")) return true;
  if ((args.operand_is(0, "grep") && args.has("-O")) || (args.operand_is(0, "difftool") && args.has("-x"))) return true;
  return args.operand_is(0, "clone") && std::ranges::any_of(args.options, [](const Option& option) {
           if (!is_one_of(option.name, "-c|--config")) return option.name == "-u";
           return option.value == nullptr || setting_starts_program(*option.value);
         });
}

/// The rule that a `git config` breaks, if any.
std::optional<RuleId> judge_config(const Arguments& args) {
  if (args.has("-e|--edit") || args.operand_is(1, "edit")) return rule::kGitConfigStartsProgram;
  const bool removes = args.has("--unset|--unset-all|--remove-section") || args.operand_is(1, "unset|remove-section");
  const bool renames = args.has("--rename-section") || args.operand_is(1, "rename-section");
  const auto operands = args.operands_from(args.operand_is(1, "set|rename-section") ? 2 : 1);
  const bool reads = args.has("--get|--get-all|--get-regexp|--get-urlmatch|--get-color|--get-colorbool|-l|--list") ||
                     args.operand_is(1, "get|list") ||
                     (!removes && operands.size() < 2 && std::ranges::all_of(operands, &Word::known));
  if (reads) return std::nullopt;
  const Word* file = args.value("-f|--file");
  if (args.has("--global|--system") || (file != nullptr && !file->is(".gitmodules"))) return rule::kGitConfigGlobal;
  if (removes) return std::nullopt;
  const bool harmless = !renames && operands.front().known() && !is_program_key(operands.front().text);
  return harmless ? std::nullopt : std::optional(rule::kGitConfigStartsProgram);
}

}  // namespace

Matches check_git_settings(const RuleContext& context) {
  Matches matches;
  if (!context.wants(rule::kGitConfigStartsProgram) && !context.wants(rule::kGitConfigGlobal)) return matches;
  for (const Invocation* invocation : context.trace.invocations) {
    if (invocation->script != nullptr) continue;
    const bool is_git = invocation->runs("git");
    if (environment_starts_program(*invocation) || (is_git && options_start_program(invocation->args))) {
      matches.push_back({rule::kGitConfigStartsProgram, invocation->index});
    } else if (is_git && invocation->args.operand_is(0, "config")) {
      if (const auto broken = judge_config(invocation->args)) matches.push_back({*broken, invocation->index});
    }
  }
  return matches;
}

}  // namespace argvet
