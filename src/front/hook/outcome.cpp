#include "front/hook/outcome.hpp"

#include <unistd.h>

#include <algorithm>
#include <cstdlib>
#include <system_error>

#include "base/budget.hpp"
#include "base/text.hpp"
#include "engine/analyze.hpp"
#include "front/common/reason.hpp"
#include "front/common/redact.hpp"
#include "front/common/terminal.hpp"
#include "front/hook/news.hpp"
#include "front/hook/refusal.hpp"
#include "front/hook/skip_prompts.hpp"
#include "front/hook/subagents.hpp"
#include "front/saves/recording.hpp"
#include "front/state/folder.hpp"
#include "front/state/mailbox.hpp"
#include "hosts/common/notice.hpp"
#include "policy/configuration.hpp"
#include "workspace/real_workspace.hpp"

namespace argvet {
namespace {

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
               .why = concat({"The hook's input passes the limit of ", std::to_string(kMostPayloadBytes), " bytes."}),
               .successor = "Put the text in a file with the file-writing tool, and run a short command on it."}}};
}

/// The agent never wrote the equivalent command, so findings show the tool and its file.
void name_the_tool(const Payload& payload, Report& report) {
  for (Finding& finding : report.findings) {
    std::vector<std::string>& argv = finding.command.argv;
    finding.fix.reset();
    if (argv.empty()) continue;
    argv =
        payload.tool == ToolKind::patch ? std::vector{payload.tool_name} : std::vector{payload.tool_name, argv.back()};
  }
}

std::unique_ptr<saves::Recorder> recorder_of(const Payload& payload, const Environment& environment,
                                             const Registry& registry) {
  if (payload.cwd_is_wrong) return nullptr;
  const auto command = [&payload] {
    if (payload.tool == ToolKind::unknown) return payload.tool_name;
    if (!payload.is_file_tool() || payload.tool == ToolKind::patch) return payload.command.value_or(payload.tool_name);
    return concat({payload.tool_name, " ", payload.operands.front()});
  };
  const std::string call = payload.call.empty()
                               ? concat({saves::kNoCallId, saves::digest_of_bytes(payload.command.value_or(""))})
                               : payload.call;
  return recorder_for(environment, registry,
                      {{payload.conversation, payload.subagent},
                       std::string(payload.sender->name),
                       payload.turn,
                       call,
                       false,
                       command});
}

HookOutcome with_news(const saves::Recorder* recorder, const Payload& payload, const Environment& environment,
                      const std::string& for_agent = {}) {
  const Tidings tidings = tidings_of(recorder != nullptr ? recorder->news() : saves::News(), payload, environment);
  if (tidings.empty() && for_agent.empty()) return {};
  return {notice(payload, trim(concat({for_agent, "\n", tidings.for_agent})), tidings.for_person)};
}

Report judge(const Payload& payload, const Environment& environment, const Configuration& configuration,
             SavedWork* saved_work) {
  if (!payload.command) return too_long();
  const std::unique_ptr<Workspace> workspace = real_workspace();
  Request request{
      .command = *payload.command, .environment = environment, .shell = payload.shell(), .saved_work = saved_work};
  Report report = analyze(request, configuration.registry, payload.cwd_is_wrong ? nullptr : workspace.get());
  if (payload.cwd_is_wrong && (report.verdict != Verdict::allow || is_news_of_worktree(payload, environment))) {
    report.verdict = std::max(report.verdict, Verdict::warn);
    report.notes.emplace_back(kUnknownWorktree);
  }
  if (payload.is_file_tool()) name_the_tool(payload, report);
  return report;
}

/// Whether the person has let this call through. A host may put one step of a call to the hook again as a call of its
/// own, and the allowance holds for that too.
bool take_allowance(const Payload& payload, const Environment& environment, std::string_view digest) {
  const Mailbox allowances = Mailbox::allowances(environment);
  const auto key_for_step_of = [&](std::string_view call) {
    return entry_key("step-" + digest_of(call, payload.conversation), payload.lender, payload.from_project);
  };
  if (!payload.parent_call.empty() && allowances.take(key_for_step_of(payload.parent_call))) return true;
  if (!allowances.take(entry_key(digest, payload.lender, payload.from_project))) return false;
  try {
    if (!payload.call.empty() && contains(payload.command.value_or(""), kPatchProgram))
      allowances.leave(key_for_step_of(payload.call));
  } catch (const std::system_error&) {
    // The step is then refused with a code of its own.
  }
  return true;
}

/// Names a call both before and after the tool has run, which may have changed the directory.
std::string call_key(const Payload& payload) {
  return entry_key(digest_of(payload.command.value_or(""), payload.conversation + payload.call), payload.lender,
                   payload.from_project);
}

Reply warning(const Payload& payload, const Environment& environment, const std::string& text,
              const Registry& registry) {
  if (payload.host->replies.warns_after && payload.command) {
    try {
      Mailbox::warnings(environment)
          .leave(call_key(payload),
                 Credentials(*payload.command, payload.shell(), registry.settings().programs).hidden_in(text));
    } catch (const std::system_error&) {
      return payload.host->replies.warn.with(text + "\nargvet cannot write its state, so the agent does not see this.");
    }
  }
  return payload.host->replies.warn.with(text);
}

Configuration configuration_for(const Payload& payload, const Environment& environment) {
  const std::string file = conversation_file(environment, payload.conversation);
  return load_configuration(environment, std::span(&file, access(file.c_str(), F_OK) == 0 ? 1 : 0));
}

bool is_unattended(const Payload& payload, Unattended setting) {
  const char* variable = std::getenv("ARGVET_UNATTENDED");
  return (variable != nullptr && is_one_of(lower_case(variable), "1|true|yes")) || setting == Unattended::always ||
         (setting == Unattended::bypassed && payload.bypasses_permissions);
}

/// With nobody to ask, what `argvet undo` can bring back is not worth a stop.
void warn_of_recoverable(Report& report) {
  report.verdict = Verdict::warn;
  for (Finding& finding : report.findings) {
    if (finding.recoverable) {
      finding.verdict = std::min(finding.verdict, Verdict::warn);
      finding.successor = kUndoAdvice;
    }
    report.verdict = std::max(report.verdict, finding.verdict);
  }
}

/// The answer to a call that does not pass in silence.
HookOutcome objection(const Payload& payload, const Environment& environment, const Configuration& configuration,
                      Report report, const saves::Recorder* recorder) {
  LogRecord record = record_of(payload, environment);
  if (recorder != nullptr && !recorder->news().problem.empty())
    report.notes.push_back(concat({"Saving failed: ", recorder->news().problem, "."}));
  record.unattended =
      report.verdict == Verdict::ask && is_unattended(payload, configuration.registry.settings().unattended);
  if (record.unattended) warn_of_recoverable(report);
  add_findings(record, report);
  std::string notes;
  for (const std::string& note : report.notes) notes += "\nargvet note: " + printable(note);
  for (const std::string& error : configuration.errors) {
    notes += "\nargvet warn: This configuration was left out, and the other rules stay in force: " + printable(error);
    record.failures.push_back({"configuration", error});
  }
  if (!stops(report.verdict))
    return {warning(payload, environment, std::string(trim(reason_for(report) + notes)), configuration.registry),
            record, configuration.registry};

  if (payload.command) {
    record.digest = digest_of(*payload.command, environment.cwd);
    record.allowed_once = take_allowance(payload, environment, record.digest);
  }
  if (is_question(*payload.host, record) && payload.host->reports_runs()) record.ran = false;
  return {record.allowed_once ? Reply{} : question_or_denial(*payload.host, report, record, notes, environment), record,
          configuration.registry};
}

}  // namespace

LogRecord record_of(const Payload& payload, const Environment& environment) {
  return {.host = std::string(payload.host->name),
          .lender = std::string(payload.lender),
          .from_project = payload.from_project,
          .conversation = payload.conversation,
          .tool = payload.is_file_tool() || payload.tool == ToolKind::unknown ? payload.tool_name : "",
          .command = payload.command.value_or(""),
          .cwd = environment.cwd,
          .shell = payload.shell()};
}

HookOutcome before_tool(const Payload& payload, const Environment& environment) {
  if (payload.tool == ToolKind::harmless) return {};
  if (!payload.fault.empty()) {
    return unchecked(payload, environment, {"payload", concat({"The hook's input ", payload.fault, "."})});
  }
  const Configuration configuration = configuration_for(payload, environment);
  const std::unique_ptr<saves::Recorder> recorder = recorder_of(payload, environment, configuration.registry);
  Report report = judge(payload, environment, configuration, recorder.get());
  const bool is_silent = report.verdict == Verdict::allow && configuration.errors.empty();
  HookOutcome outcome = is_silent ? HookOutcome{approval_if_harmless(payload, environment, configuration)}
                                  : objection(payload, environment, configuration, std::move(report), recorder.get());
  if (!recorder) return outcome;
  using enum saves::Recorder::Answer;
  const bool is_refused = outcome.record && stops(outcome.record->verdict) && !outcome.record->allowed_once &&
                          !is_question(*payload.host, *outcome.record);
  recorder->conclude(is_silent ? silent : is_refused ? refused : spoken);
  const saves::News& news = recorder->news();
  const Tidings tidings = tidings_of(news, payload, environment, !is_silent || !outcome.reply.out.empty());
  if (!tidings.empty()) outcome.reply = notice(payload, tidings.for_agent, tidings.for_person);
  if (news.problem.empty()) return outcome;
  if (!outcome.record) outcome.record = record_of(payload, environment);
  outcome.record->failures.push_back({"saving", news.problem});
  outcome.registry = configuration.registry;
  return outcome;
}

HookOutcome after_tool(const Payload& payload, const Environment& environment) {
  if (!payload.command) return {};
  const std::string key = call_key(payload);
  if (const std::optional<std::string> line = Mailbox::questions(environment).take(key))
    note_that_it_ran(environment, *line);
  const std::string warning =
      payload.host->replies.warns_after ? Mailbox::warnings(environment).take(key).value_or("") : "";
  const auto recorder = saves::may_have_open_calls(environment, {payload.conversation, payload.subagent})
                            ? recorder_of(payload, environment, configuration_for(payload, environment).registry)
                            : nullptr;
  if (recorder) recorder->end_call(contains(payload.event_name, "Failure"));
  return with_news(recorder.get(), payload, environment, warning);
}

HookOutcome between_calls(const Payload& payload, const Environment& environment) {
  const auto recorder = recorder_of(payload, environment, configuration_for(payload, environment).registry);
  if (recorder)
    payload.event == Payload::Event::prompt ? recorder->begin_turn(headline_of_prompt(payload.prompt))
                                            : recorder->end_turn();
  return with_news(recorder.get(), payload, environment);
}

void keep_record(const Payload& payload, const Environment& environment, const HookOutcome& outcome) {
  if (!outcome.record) return;
  const std::string line = append_to_log(environment, *outcome.record, outcome.registry.settings().programs);
  try {
    if (outcome.record->ran) Mailbox::questions(environment).leave(call_key(payload), line);
  } catch (const std::system_error&) {
    // The record then stays as it is.
  }
}

}  // namespace argvet
