#include <memory>
#include <set>

#include "base/text.hpp"
#include "front/common/environment.hpp"
#include "front/common/io.hpp"
#include "front/common/subcommands.hpp"
#include "front/common/terminal.hpp"
#include "front/state/log.hpp"
#include "front/state/mailbox.hpp"
#include "policy/configuration.hpp"

namespace argvet {
namespace {

std::string describe(const LogRecord& refusal) {
  std::string text = concat({"Allowed once, in ", printable(refusal.cwd), ", for the next ten minutes:\n\n"});
  if (!refusal.tool.empty()) text += concat({"The tool ", printable(refusal.tool), ", which does the same as\n"});
  for (const std::string_view line : Split(refusal.command, '\n')) text += concat({"    ", printable(line), "\n"});
  text += '\n';
  for (const LoggedFinding& finding : refusal.findings) {
    if (stops(finding.verdict)) text += concat({printable(finding.rule), ": ", printable(finding.why), "\n"});
  }
  return text + "Tell the agent to run exactly that command again.\n";
}

int allow_once(std::string_view code) {
  const Environment environment = process_environment();
  const std::vector<LogRecord> refusals = refusals_with_code(environment, code);
  std::set<std::string> keys;
  for (const LogRecord& record : refusals) keys.insert(entry_key(record.digest, record.lender, record.from_project));
  for (const std::string& key : keys) Mailbox::allowances(environment).leave(key);
  print(describe(refusals.back()));
  return kExitPassed;
}

}  // namespace

Command allow_once_command() {
  const auto code = std::make_shared<std::string>();
  return {.name = "allow-once",
          .summary = "Let a refused command through once, within ten minutes",
          .options = {{.names = "CODE", .target = code.get(), .help = "The code in the refusal", .required = true}},
          .run = [code] { return allow_once(*code); }};
}

}  // namespace argvet
