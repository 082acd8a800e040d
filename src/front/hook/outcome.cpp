#include "front/hook/outcome.hpp"

#include <system_error>

#include "base/budget.hpp"
#include "base/text.hpp"
#include "engine/analyze.hpp"
#include "front/common/configuration.hpp"
#include "front/common/reason.hpp"
#include "front/common/terminal.hpp"
#include "front/state/redact.hpp"
#include "front/state/slips.hpp"
#include "workspace/real_workspace.hpp"

namespace argvet {
namespace {

void add_line(std::string& text, std::string_view line) {
  if (!line.empty()) text += concat({text.empty() ? "" : "\n", line});
}

/// Work goes on, loudly.
HookOutcome unchecked(const Payload& payload, const Environment& environment, Failure failure) {
  const std::string text = concat({"argvet warn: ", failure.detail, " Nothing was checked."});
  HookOutcome outcome{payload.host->warn.with(text), record_of(payload, environment)};
  outcome.reply.err = text + '\n';
  outcome.record->verdict = Verdict::warn;
  outcome.record->failures.push_back(std::move(failure));
  return outcome;
}

Report too_long() {
  return {.verdict = Verdict::block,
          .findings = {
              {.rule = std::string(Unreadable::kTooLong),
               .why = concat({"The hook's payload passes the limit of ", std::to_string(kMostPayloadBytes), " bytes."}),
               .successor = "Put the text in a file with the file-writing tool, and run a short command on it."}}};
}

Report judge(const Payload& payload, const Environment& environment, const Configuration& configuration) {
  if (!payload.command) return too_long();
  const std::unique_ptr<Workspace> workspace = real_workspace();
  Request request{.command = *payload.command, .environment = environment};
  if (payload.transcript.starts_with('/')) {
    request.conversation_start = [&] { return workspace->birth_of(payload.transcript); };
  }
  return analyze(request, configuration.registry, workspace.get());
}

Reply warning(const Payload& payload, const Environment& environment, const std::string& text) {
  if (payload.host->warn_after.exists() && payload.command) {
    try {
      Slips::warnings(environment).leave(digest_of(*payload.command, environment.cwd), redacted(text));
    } catch (const std::system_error&) {
      return payload.host->warn.with(text + "\nargvet cannot write its state, so the agent does not see this.");
    }
  }
  return payload.host->warn.with(text);
}

Reply refusal(const Host& host, const LogRecord& record, std::string text) {
  const bool asks = record.verdict == Verdict::ask && host.ask.exists();
  if (record.verdict == Verdict::ask && !asks) add_line(text, "This is the user's decision: stop and ask them.");
  if (!record.digest.empty()) {
    add_line(text, concat({"The user can let exactly this command through once by typing `argvet allow-once ",
                           code_of(record.digest), "` in their own terminal."}));
  }
  return (asks ? host.ask : host.deny).with(text);
}

}  // namespace

LogRecord record_of(const Payload& payload, const Environment& environment) {
  return {.host = std::string(payload.host->name),
          .lender = std::string(payload.lender),
          .command = payload.command.value_or(""),
          .cwd = environment.cwd};
}

HookOutcome before_tool(const Payload& payload, const Environment& environment) {
  if (payload.tool == Payload::Tool::other) return {};
  if (payload.tool == Payload::Tool::powershell) {
    return unchecked(payload, environment, {"powershell", "This is PowerShell, and argvet reads only bash."});
  }
  if (!payload.fault.empty()) {
    return unchecked(payload, environment, {"payload", concat({"The hook's payload ", payload.fault, "."})});
  }
  const Configuration configuration = load_configuration(environment);
  const Report report = judge(payload, environment, configuration);
  if (report.verdict == Verdict::allow && configuration.errors.empty()) return {};

  LogRecord record = record_of(payload, environment);
  add_findings(record, report);
  std::string text = reason_for(report);
  for (const std::string& note : report.notes) add_line(text, "argvet note: " + printable(note));
  for (const std::string& error : configuration.errors) {
    add_line(text,
             "argvet warn: This configuration was left out, and the other rules stay in force: " + printable(error));
    record.failures.push_back({"configuration", error});
  }
  if (!stops(report.verdict)) return {warning(payload, environment, text), record};

  if (payload.command) {
    record.digest = digest_of(*payload.command, environment.cwd);
    record.allowed_once = Slips::allowances(environment).take(allowance_key(record.digest, payload.lender)).has_value();
  }
  return {record.allowed_once ? Reply{} : refusal(*payload.host, record, text), record};
}

HookOutcome after_tool(const Payload& payload, const Environment& environment) {
  if (!payload.host->warn_after.exists() || !payload.command) return {};
  const std::optional<std::string> text =
      Slips::warnings(environment).take(digest_of(*payload.command, environment.cwd));
  return {text ? payload.host->warn_after.with(*text, payload.event_name) : Reply{}};
}

}  // namespace argvet
