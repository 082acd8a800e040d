#include "front/hook/outcome.hpp"

#include <system_error>

#include "base/budget.hpp"
#include "base/text.hpp"
#include "engine/analyze.hpp"
#include "front/common/configuration.hpp"
#include "front/common/reason.hpp"
#include "front/common/terminal.hpp"
#include "front/saves/saver_for.hpp"
#include "front/state/mailbox.hpp"
#include "front/state/redact.hpp"
#include "workspace/real_workspace.hpp"

namespace argvet {
namespace {

void add_line(std::string& text, std::string_view line) {
  if (!line.empty()) text += concat({text.empty() ? "" : "\n", line});
}

/// Work goes on, loudly.
HookOutcome unchecked(const Payload& payload, const Environment& environment, Failure failure) {
  const std::string text = concat({"argvet warn: ", failure.detail, " Nothing was checked."});
  HookOutcome outcome{payload.host->replies.warn.with(text), record_of(payload, environment)};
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

/// The agent never wrote the equivalent command, so findings show the tool and its file.
void name_the_tool(const Payload& payload, Report& report) {
  for (Finding& finding : report.findings) {
    std::vector<std::string>& argv = finding.command.argv;
    if (argv.empty()) continue;
    argv =
        payload.tool == ToolKind::patch ? std::vector{payload.tool_name} : std::vector{payload.tool_name, argv.back()};
  }
}

Report judge(const Payload& payload, const Environment& environment, const Configuration& configuration) {
  if (!payload.command) return too_long();
  const std::unique_ptr<Workspace> workspace = real_workspace();
  Request request{.command = *payload.command, .environment = environment, .shell = payload.shell()};
  if (payload.transcript.starts_with('/')) {
    request.conversation_start = [&] { return workspace->birth_of(payload.transcript); };
  }
  const auto saver = saver_for(environment, configuration.registry, payload.conversation, [&] {
    if (!payload.is_file_tool() || payload.tool == ToolKind::patch) return *payload.command;
    return concat({payload.tool_name, " ", payload.operands.front()});
  });
  request.saved_work = saver.get();
  Report report = analyze(request, configuration.registry, workspace.get());
  if (payload.is_file_tool()) name_the_tool(payload, report);
  return report;
}

/// Whether the person has let this call through. A host may put one step of a call to the hook again as a call of its
/// own, and the allowance holds for that too.
bool take_allowance(const Payload& payload, const Environment& environment, std::string_view digest) {
  const Mailbox allowances = Mailbox::allowances(environment);
  const auto key_for_step_of = [&](std::string_view call) { return "step-" + digest_of(call, payload.conversation); };
  if (!payload.parent_call.empty() && allowances.take(key_for_step_of(payload.parent_call))) return true;
  if (!allowances.take(allowance_key(digest, payload.lender))) return false;
  try {
    if (!payload.call.empty() && contains(payload.command.value_or(""), kPatchProgram))
      allowances.leave(key_for_step_of(payload.call));
  } catch (const std::system_error&) {
    // The step is then refused with a code of its own.
  }
  return true;
}

Reply warning(const Payload& payload, const Environment& environment, const std::string& text) {
  if (payload.host->replies.warn_after.exists() && payload.command) {
    try {
      Mailbox::warnings(environment).leave(digest_of(*payload.command, environment.cwd), redacted(text));
    } catch (const std::system_error&) {
      return payload.host->replies.warn.with(text + "\nargvet cannot write its state, so the agent does not see this.");
    }
  }
  return payload.host->replies.warn.with(text);
}

Reply refusal(const Host& host, const LogRecord& record, std::string text) {
  const bool asks = record.verdict == Verdict::ask && host.replies.ask.exists();
  if (record.verdict == Verdict::ask && !asks) add_line(text, "This is the user's decision: stop and ask them.");
  if (!record.digest.empty()) {
    add_line(text, concat({"The user can let exactly this command through once by typing `argvet allow-once ",
                           code_of(record.digest), "` in their own terminal."}));
  }
  return (asks ? host.replies.ask : host.replies.deny).with(text);
}

}  // namespace

LogRecord record_of(const Payload& payload, const Environment& environment) {
  return {.host = std::string(payload.host->name),
          .lender = std::string(payload.lender),
          .tool = payload.is_file_tool() ? payload.tool_name : "",
          .command = payload.command.value_or(""),
          .cwd = environment.cwd};
}

HookOutcome before_tool(const Payload& payload, const Environment& environment) {
  if (payload.tool == ToolKind::other) return {};
  if (payload.tool == ToolKind::powershell) {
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
    record.allowed_once = take_allowance(payload, environment, record.digest);
  }
  return {record.allowed_once ? Reply{} : refusal(*payload.host, record, text), record};
}

HookOutcome after_tool(const Payload& payload, const Environment& environment) {
  if (!payload.host->replies.warn_after.exists() || !payload.command) return {};
  const std::optional<std::string> text =
      Mailbox::warnings(environment).take(digest_of(*payload.command, environment.cwd));
  return {text ? payload.host->replies.warn_after.with(*text, payload.event_name) : Reply{}};
}

}  // namespace argvet
