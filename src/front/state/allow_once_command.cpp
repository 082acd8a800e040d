#include <memory>
#include <set>

#include "base/text.hpp"
#include "front/common/configuration.hpp"
#include "front/common/io.hpp"
#include "front/common/terminal.hpp"
#include "front/state/commands.hpp"
#include "front/state/log.hpp"
#include "front/state/mailbox.hpp"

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
  const Log log = read_log(environment);
  const LogRecord* latest = nullptr;
  std::set<std::string> keys;
  for (const LogRecord& record : log.records) {
    if (record.digest.empty() || !equal_ignoring_case(code_of(record.digest), code)) continue;
    if (latest != nullptr && latest->digest != record.digest) keys.clear();
    latest = &record;
    keys.insert(allowance_key(record.digest, record.lender));
  }
  if (latest == nullptr) {
    throw UsageError(concat({"no refusal has the code '", code, "'; `argvet log` shows the codes"}));
  }
  for (const std::string& key : keys) Mailbox::allowances(environment).leave(key);
  print(describe(*latest));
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
