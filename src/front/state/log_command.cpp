#include <unistd.h>

#include <algorithm>
#include <climits>
#include <map>
#include <memory>
#include <nlohmann/json.hpp>
#include <set>
#include <span>

#include "base/text.hpp"
#include "front/common/configuration.hpp"
#include "front/common/io.hpp"
#include "front/common/json.hpp"
#include "front/common/terminal.hpp"
#include "front/state/commands.hpp"
#include "front/state/log.hpp"
#include "front/state/mailbox.hpp"

namespace argvet {
namespace {

constexpr std::size_t kMostShownBytes = 400;

struct Options {
  bool json = false;
  bool stats = false;
  int last = INT_MAX;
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

/// How many records have each name.
class Tally {
 public:
  void count(const std::set<std::string>& names) {
    for (const std::string& name : names) ++counts_[name];
  }

  /// The most frequent first.
  Json to_json() const {
    std::vector<std::pair<std::string, std::size_t>> sorted(counts_.begin(), counts_.end());
    std::stable_sort(sorted.begin(), sorted.end(), [](auto& left, auto& right) { return left.second > right.second; });
    Json object = Json::object();
    for (const auto& [name, count] : sorted) object[name] = count;
    return object;
  }

 private:
  std::map<std::string, std::size_t> counts_;
};

Json stats_of(std::span<const LogRecord> records) {
  Tally by_verdict;
  Tally by_rule;
  Tally by_failure;
  std::size_t not_checked = 0;
  std::size_t allowed_once = 0;
  for (const LogRecord& record : records) {
    std::set<std::string> rules;
    std::set<std::string> failures;
    for (const LoggedFinding& finding : record.findings) rules.insert(finding.rule);
    for (const Failure& failure : record.failures) failures.insert(failure.kind);
    by_verdict.count({std::string(name_of(record.verdict))});
    by_rule.count(rules);
    by_failure.count(failures);
    not_checked += failures.empty() ? 0 : 1;
    allowed_once += record.allowed_once ? 1 : 0;
  }
  return {{"schema", 1},
          {"records", records.size()},
          {"since", records.empty() ? Json() : Json(records.front().time)},
          {"verdicts", by_verdict.to_json()},
          {"rules", by_rule.to_json()},
          {"not_checked", not_checked},
          {"failures", by_failure.to_json()},
          {"allowed_once", allowed_once}};
}

std::string table(std::string_view heading, const Json& counts) {
  constexpr std::size_t kWidth = 7;
  std::string text = concat({"\n", heading, "\n"});
  for (const auto& [name, count] : counts.items()) {
    const std::string number = dump(count);
    text += concat({std::string(kWidth - std::min(kWidth, number.size()), ' '), number, "  ", printable(name), "\n"});
  }
  return text;
}

std::string describe_stats(const Json& stats) {
  return concat({"Records since ", printable(stats["since"].get<std::string>()), ": ", dump(stats["records"]), "\n",
                 table("By verdict", stats["verdicts"]), table("By rule", stats["rules"]),
                 table("A check could not be made: " + dump(stats["not_checked"]), stats["failures"]),
                 "\nAllowed once: ", dump(stats["allowed_once"]), "\n"});
}

int show_log(const Options& options) {
  if (options.last < 0) throw UsageError("--last takes a number of records");
  const Log log = read_log(process_environment());
  for (const std::string& place : log.broken_lines) complain(place + ": not a log record; skipped");
  std::span<const LogRecord> records = log.records;
  records = records.last(std::min<std::size_t>(options.last, records.size()));

  if (records.empty() && !options.json) {
    if (log.records.empty())
      print("Nothing is logged: the hook has had no warning, question, refusal or failed check.\n");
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
  const auto options = std::make_shared<Options>();
  return {.name = "log",
          .summary = "Show the hook's warnings, questions, refusals and failed checks",
          .options = {{"--stats", &options->stats, "Count them by verdict and rule"},
                      {"--json", &options->json, "Print JSON: a line for each record, or one object with --stats"},
                      {"-n,--last", &options->last, "Only the latest records", "N"}},
          .run = [options] { return show_log(*options); }};
}

}  // namespace argvet
