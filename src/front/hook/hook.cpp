#include "front/hook/hook.hpp"

#include <unistd.h>

#include <csignal>
#include <memory>
#include <system_error>

#include "base/text.hpp"
#include "front/common/configuration.hpp"
#include "front/common/io.hpp"
#include "front/hook/outcome.hpp"
#include "front/hook/watchdog.hpp"
#include "front/state/folder.hpp"

namespace argvet {
namespace {

/// Reads to the end even past the limit: a host that cannot write its payload counts the hook as failed.
std::string read_input() {
  try {
    std::string text = read_all(STDIN_FILENO, "standard input", kMostPayloadBytes + 1);
    while (text.size() > kMostPayloadBytes && !read_all(STDIN_FILENO, "standard input", 1 << 16).empty()) continue;
    return text;
  } catch (const std::system_error&) {
    return {};
  }
}

int answer(const Payload& payload, Form refusal, HookOutcome (*decide)(const Payload&, const Environment&)) {
  const Environment environment = process_environment(payload.cwd);
  Watchdog watchdog(refusal, [&](std::string_view reason) {
    LogRecord record = record_of(payload, environment);
    record.verdict = refusal.exists() ? Verdict::block : Verdict::warn;
    record.failures.push_back({reason == Watchdog::kLate ? "deadline" : "crash", std::string(reason)});
    append_to_log(environment, record);
  });
  const HookOutcome outcome = decide(payload, environment);
  watchdog.send(outcome.reply);
  if (outcome.record) append_to_log(environment, *outcome.record);
  note_answer(environment, payload.host->name);
  return outcome.reply.status;
}

int run_hook(const Host* named) {
  // Writing past a limit on file size must fail as a full disk does, and not end the process.
  std::signal(SIGXFSZ, SIG_IGN);
  const Payload payload = read_payload(read_input(), named);
  switch (payload.event) {
    case Payload::Event::before_tool: return answer(payload, payload.host->deny, before_tool);
    case Payload::Event::after_tool: return answer(payload, {}, after_tool);
    case Payload::Event::permission_request: return answer(payload, kRefusePermission, permission_request);
    case Payload::Event::other: break;
  }
  return kExitPassed;
}

}  // namespace

Command hook_command() {
  const auto host = std::make_shared<std::string>();
  CommandOption option{"--host", host.get(), "Whose protocol to speak; told from the payload if left out", "NAME"};
  for (const Host& known : all_hosts()) option.choices.emplace_back(known.name);
  return {.name = "hook",
          .summary = "Answer an agent's hook payload from standard input",
          .options = {option},
          .run = [host] { return run_hook(find_host(*host)); }};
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
