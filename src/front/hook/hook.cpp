#include "front/hook/hook.hpp"

#include <unistd.h>

#include <csignal>
#include <memory>

#include "base/text.hpp"
#include "front/common/environment.hpp"
#include "front/common/io.hpp"
#include "front/common/shell_flag.hpp"
#include "front/hook/foreign_tools.hpp"
#include "front/hook/input.hpp"
#include "front/hook/outcome.hpp"
#include "front/hook/watchdog.hpp"
#include "front/state/folder.hpp"
#include "policy/configuration.hpp"

namespace argvet {
namespace {

/// A write past a limit on file size, or to a host that has gone, must fail as on a full disk and not end the process.
/// Unlike SIG_IGN, a handler is not handed down to git.
void survive_failed_writes() {
  for (const int number : {SIGXFSZ, SIGPIPE}) std::signal(number, [](int) {});
}

int answer(Payload payload, Form refusal, HookOutcome (*decide)(const Payload&, const Environment&)) {
  const Environment environment = process_environment(payload.cwd);
  add_equivalent_command(payload, environment);
  add_foreign_tools_command(payload);
  Watchdog watchdog(refusal, [&](std::string_view reason, bool again) {
    LogRecord record = record_of(payload, environment);
    // Redacting reads the command, which may be what has failed.
    if (again) record.command.clear();
    record.verdict = refusal.exists() ? Verdict::block : Verdict::warn;
    record.failures.push_back({reason == Watchdog::kLate ? "deadline" : "crash", std::string(reason)});
    append_to_log(environment, record);
  });
  HookOutcome outcome = decide(payload, environment);
  if (outcome.reply.out.empty() && outcome.reply.err.empty()) outcome.reply = payload.host->replies.pass.with("");
  watchdog.send(outcome.reply);
  keep_record(payload, environment, outcome);
  note_answer(environment, payload.host->name);
  return outcome.reply.status;
}

int run_hook(const Host* named, std::optional<ShellKind> shell = std::nullopt) {
  survive_failed_writes();
  Payload payload = receive_payload(named);
  payload.named_shell = shell;
  switch (payload.event) {
    case Payload::Event::before_tool: return answer(payload, payload.host->replies.deny, before_tool);
    case Payload::Event::after_tool: return answer(payload, {}, after_tool);
    case Payload::Event::permission_request: return answer(payload, kPermissionRequestDeny, permission_request);
    case Payload::Event::prompt:
    case Payload::Event::turn_end:
    case Payload::Event::subagent_end: return answer(payload, {}, between_calls);
    case Payload::Event::other: break;
  }
  write_all(STDOUT_FILENO, payload.host->replies.pass.with("").out);
  return kExitPassed;
}

}  // namespace

Command hook_command() {
  const auto host = std::make_shared<std::string>();
  CommandOption option{"--host", host.get(), "The agent that calls the hook; if left out, it is told from the input",
                       "NAME"};
  for (const Host* known : all_hosts()) option.choices.emplace_back(known->name);
  const auto shell = std::make_shared<ShellFlag>();
  return {.name = "hook",
          .summary = "Answer an agent's hook event, which comes on standard input",
          .options = {option, shell->option()},
          .run = [host, shell] { return run_hook(find_host(*host), shell->if_given()); }};
}

std::optional<int> run_hook_directly(int argc, const char* const* argv) {
  constexpr std::string_view kAttached = "--host=";
  const auto word = [&](int index) { return std::string_view(argv[index]); };
  if (argc < 2 || word(1) != "hook") return std::nullopt;
  const Host* named = nullptr;
  if (argc == 3 && word(2).starts_with(kAttached)) named = find_host(word(2).substr(kAttached.size()));
  if (argc == 4 && word(2) == "--host") named = find_host(word(3));
  return argc == 2 || named != nullptr ? std::optional(run_hook(named)) : std::nullopt;
}

}  // namespace argvet
