#include "front/hook/refusal.hpp"

#include <unistd.h>

#include <cstdlib>

#include "base/process.hpp"
#include "base/text.hpp"
#include "front/common/reason.hpp"
#include "front/common/terminal.hpp"
#include "front/state/mailbox.hpp"
#include "hosts/common/marketplace.hpp"
#include "paths/paths.hpp"

namespace argvet {
namespace {

std::string offer_of_allowance(const Host& host, const LogRecord& record, const Environment& environment) {
  if (record.digest.empty()) return {};
  const std::string_view prefix = record.lender.empty() && !record.unattended ? host.replies.shell_prefix : "";
  return concat({"The user can type `", prefix, program_to_type(environment), " allow-once ", code_of(record.digest),
                 prefix.empty() ? "` in a terminal." : "`."});
}

std::string_view what_the_agent_does(const LogRecord& record) {
  if (record.verdict != Verdict::ask) return {};
  return record.unattended
             ? "\nThis needs the user's consent, and nobody is there to ask. Do not wait, and do not reach the same "
               "end in another way: go on with other work, and report this step at the end."
             : "\nThis is the user's decision: stop and ask them.";
}

}  // namespace

std::string program_to_type(const Environment& environment) {
  if (find_on_path("argvet")) return "argvet";
  if (const char* plugin = std::getenv(kPluginVariable))
    return printable_argv({normal_path(normal_path(environment.cwd, plugin), "bin/argvet")});
  const std::string kept = normal_path(environment.data_home, kKeptProgram);
  return access(kept.c_str(), X_OK) == 0 ? printable_argv({kept}) : "argvet";
}

bool is_question(const Host& host, const LogRecord& record) {
  return record.verdict == Verdict::ask && host.replies.ask.exists() && !record.unattended && !record.allowed_once;
}

Reply question_or_denial(const Host& host, const Report& report, const LogRecord& record, std::string_view notes,
                         const Environment& environment) {
  const std::string offer = offer_of_allowance(host, record, environment);
  if (!is_question(host, record)) {
    return host.replies.deny.with(
        concat({headline_for(report, offer), "\n", reason_for(report), notes, what_the_agent_does(record)}));
  }
  // With nobody there the host denies, and gives the question to the model.
  const std::string advice = "argvet's advice to the agent, if this is not approved: " + advice_for(report);
  if (!contains(host.replies.ask.json, '%'))
    return host.replies.ask.with(concat({question_for(report), notes, "\n", advice}));
  return host.replies.ask.with(concat({question_for(report), notes}), concat({advice, "\n", offer}));
}

}  // namespace argvet
