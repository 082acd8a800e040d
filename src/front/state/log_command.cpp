#include <unistd.h>

#include <algorithm>
#include <climits>
#include <memory>
#include <nlohmann/json.hpp>
#include <span>

#include "base/text.hpp"
#include "front/common/environment.hpp"
#include "front/common/io.hpp"
#include "front/common/subcommands.hpp"
#include "front/common/terminal.hpp"
#include "front/state/log.hpp"
#include "front/state/log_filter.hpp"
#include "front/state/log_stats.hpp"
#include "front/state/mailbox.hpp"
#include "policy/configuration.hpp"

namespace argvet {
namespace {

constexpr std::size_t kMostShownBytes = 400;

struct LogOptions {
  bool json = false;
  bool stats = false;
  int last = INT_MAX;
  LogFilter filter;
};

std::string describe(const LogRecord& record, const Palette& palette) {
  std::string text =
      concat({palette.dim(printable(record.time)), "  ", palette.verdict(record.verdict, name_of(record.verdict)), "  ",
              printable(record.host), "  ", printable(record.cwd)});
  if (record.allowed_once) {
    text += "  (allowed once)";
  } else if (!record.digest.empty()) {
    text += concat({"  code ", printable(code_of(record.digest))});
  }
  if (record.ran) text += *record.ran ? "  (ran)" : "  (has not run)";
  if (record.unattended) text += "  (unattended)";
  if (!record.conversation.empty()) text += palette.dim("  conversation " + printable(record.conversation));
  text += '\n';
  if (!record.command.empty()) {
    text += concat({"  ", record.tool.empty() ? "" : printable(record.tool) + ", judged as ", "$ ",
                    palette.bold(printable(shortened(record.command, kMostShownBytes))), "\n"});
  }
  for (const LoggedFinding& finding : record.findings) {
    text += concat({"  ", printable(finding.rule), ": ", printable(finding.why), "\n"});
  }
  for (const Failure& failure : record.failures) {
    if (failure.detail.empty()) continue;
    text += concat({"  not checked (", printable(failure.kind), "): ", printable(failure.detail), "\n"});
  }
  return text;
}

int show_log(const LogOptions& options) {
  if (options.last < 0) throw UsageError("--last takes a number of records");
  const Environment environment = process_environment();
  const Log log = read_log(environment);
  for (const std::string& place : log.broken_lines) complain(place + ": not a log record; skipped");
  const std::vector<LogRecord> chosen = filtered(log.records, options.filter, environment);
  std::span<const LogRecord> records = chosen;
  records = records.last(std::min<std::size_t>(options.last, records.size()));

  if (records.empty() && !options.json) {
    if (chosen.empty()) {
      print(log.records.empty() ? "Nothing is logged: the hook has had no warning, question, refusal or failed check.\n"
                                : "No record matches.\n");
    }
  } else if (options.stats) {
    print(options.json ? dump(stats_of(records)) + '\n' : describe_stats(stats_of(records)));
  } else {
    const Palette palette(STDOUT_FILENO);
    for (const LogRecord& record : records) print(options.json ? log_line(record) : describe(record, palette));
  }
  return kExitPassed;
}

}  // namespace

Command log_command() {
  const auto options = std::make_shared<LogOptions>();
  return {
      .name = "log",
      .summary = "Show the hook's warnings, questions, refusals and failed checks",
      .options = {{"--stats", &options->stats,
                   "Count them by verdict and rule, and show the rules that you always overrule"},
                  {"--json", &options->json, "Print JSON: a line for each record, or one object with --stats"},
                  {"--since", &options->filter.since, "Only from this age or UTC time on: 2h, 7d, 2026-12-25", "TIME"},
                  {"--until", &options->filter.until, "Only up to this age or time", "TIME"},
                  {"--rule", &options->filter.rule, "Only where this rule fired; it may have wildcards", "ID"},
                  {"--repo", &options->filter.repository, "Only in the working tree around this folder", "DIR"},
                  {"--conversation", &options->filter.conversation, "Only in this conversation", "ID"},
                  {"-n,--last", &options->last, "Only the latest records", "N"}},
      .run = [options] { return show_log(*options); }};
}

}  // namespace argvet
