#include "proof/proof.hpp"

#include <algorithm>
#include <set>

#include "flow/flow.hpp"
#include "parse/parse.hpp"
#include "paths/classes.hpp"
#include "paths/paths.hpp"
#include "proof/line.hpp"

namespace argvet::proof {
namespace {

/// With one of these, the shell or a program runs code or takes options that the line does not show.
constexpr std::string_view kUnseenSettings = "BASH_ENV|SHELLOPTS|BASHOPTS|GREP_OPTIONS";

void check_setting(const Claim& claim) {
  const std::string_view home = claim.environment.home;
  require(!is_within(home, claim.project) && !is_shared_folder(claim.project, home), {"it runs in no project"});
  require(claim.permissions.unread_file.empty(), {claim.permissions.unread_file, " cannot be read"});
  for (const std::string_view name : Split(kUnseenSettings, '|'))
    require(!claim.variables.contains(name), {name, " is set"});
}

/// The programs' own checks cover the files that they read.
void check_effect(Line& line, const Effect& effect) {
  const Invocation& invocation = line.trace.at(effect.invocation);
  if (effect.access == Access::create && invocation.runs("mkdir|touch")) return;
  require(effect.access <= Access::print, {"it changes a file"});
  if (effect.by_redirection) check_operand(line, invocation, effect.word, Use::contents);
}

void check_line(const Claim& claim) {
  check_setting(claim);
  Arena arena;
  Budget parsing{Limits()};
  const Syntax syntax = check_syntax(claim, parse(claim.command, arena, parsing, {}, {.shell = claim.shell}));

  // Without a workspace the trace follows no script and keeps each glob, and without a configuration it has only the
  // built-in descriptions.
  Budget budget{Limits()};
  Trace trace;
  trace_command(
      {.command = claim.command, .environment = claim.environment, .shell = claim.shell, .doubts_new_folders = true},
      nullptr, arena, budget, trace);
  require(trace.unread_scripts.empty() && !budget.running_low(), {"it was not read whole"});

  const PermissionMatcher permissions(claim.permissions, claim.environment.home);
  ProjectFiles files(claim, permissions);
  Line line{claim, syntax, trace, arena, files};
  std::set<std::string_view> directories{claim.environment.cwd};
  for (const Invocation* invocation : trace.invocations) {
    require(invocation->directory.fixed(), {"it runs in a folder that is not known in advance"});
    directories.insert(invocation->directory.text);
  }
  for (const std::string_view directory : directories) files.real_path_inside(directory);
  for (const Effect& effect : trace.effects) check_effect(line, effect);
  for (int index = 0; index < static_cast<int>(trace.invocations.size()); ++index) check_program(line, index);
  for (const std::string& pattern : syntax.loop_patterns) {
    for (const std::string_view directory : directories)
      files.matches_of(pattern.starts_with('/') ? pattern : concat({escape_glob(directory), "/", pattern}));
  }
  for (const std::string& path : syntax.tested_paths) {
    for (const std::string_view directory : directories)
      files.check(path.starts_with('/') ? path : concat({directory, "/", path}), Use::name);
  }
  if (const PermissionRule* rule = permissions.for_commands(claim.command, trace))
    throw Gap(concat({"the rule ", rule->text, " may apply"}));
}

}  // namespace

std::optional<std::string> find_gap(const Claim& claim) {
  try {
    check_line(claim);
    return std::nullopt;
  } catch (const Unreadable&) {
    return "it was not read whole";
  } catch (const std::exception& error) {
    return error.what();
  }
}

}  // namespace argvet::proof
