#include "front/state/log_stats.hpp"

#include <algorithm>
#include <map>
#include <nlohmann/json.hpp>
#include <set>
#include <tuple>
#include <vector>

#include "base/text.hpp"
#include "front/common/terminal.hpp"
#include "front/state/mailbox.hpp"

namespace argvet {
namespace {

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

/// A call that both the user's entry and the project's have logged counts once.
std::vector<const LogRecord*> distinct_calls(std::span<const LogRecord> records) {
  const auto key = [](const LogRecord& record) {
    return std::tuple(record.command, record.cwd, record.conversation, record.allowed_once);
  };
  std::map<decltype(key({})), std::size_t> by_user;
  for (const LogRecord& record : records) by_user[key(record)] += record.from_project ? 0 : 1;
  std::vector<const LogRecord*> calls;
  for (const LogRecord& record : records) {
    if (std::size_t& twins = by_user[key(record)]; record.from_project && twins > 0) {
      --twins;
    } else {
      calls.push_back(&record);
    }
  }
  return calls;
}

/// For each rule, how many calls it stopped, and how many of those a person then let run: in the host's dialog, or by
/// `allow-once`. A stop with nobody there counts only if it was allowed later.
Json approvals_of(const std::vector<const LogRecord*>& calls) {
  Tally stopped;
  Tally approved;
  std::set<std::string> allowed_later;
  for (auto call = calls.rbegin(); call != calls.rend(); ++call) {
    const LogRecord& record = **call;
    if (record.allowed_once) {
      allowed_later.insert(record.digest);
      continue;
    }
    const bool yes = record.ran.value_or(false) || allowed_later.contains(record.digest);
    if (record.unattended && !yes) continue;
    std::set<std::string> rules;
    for (const LoggedFinding& finding : record.findings) {
      if (stops(finding.verdict)) rules.insert(finding.rule);
    }
    stopped.count(rules);
    if (yes) approved.count(rules);
  }
  const Json stop_counts = stopped.to_json();
  const Json approved_counts = approved.to_json();
  Json approvals = Json::object();
  for (const auto& [rule, count] : stop_counts.items())
    approvals[rule] = {{"stops", count}, {"approved", approved_counts.value(rule, 0)}};
  return approvals;
}

Json always_approved(const Json& approvals) {
  Json rules = Json::array();
  for (const auto& [rule, counts] : approvals.items()) {
    if (counts["approved"] == counts["stops"]) rules.push_back(rule);
  }
  return rules;
}

/// For each of `rules`, the code of the latest call that it stopped.
Json codes_of(const Json& rules, const std::vector<const LogRecord*>& calls) {
  Json codes = Json::object();
  for (const LogRecord* record : calls) {
    for (const LoggedFinding& finding : record->findings) {
      const bool is_wanted = std::find(rules.begin(), rules.end(), finding.rule) != rules.end();
      if (is_wanted && stops(finding.verdict) && !record->digest.empty()) codes[finding.rule] = code_of(record->digest);
    }
  }
  return codes;
}

std::string describe_codes(const Json& codes) {
  std::string text = codes.empty() ? "" : "\nTo make an exception for the latest of these\n";
  for (const auto& [rule, code] : codes.items())
    text += concat({"  argvet allow ", printable(code.get<std::string>()), "  # ", printable(rule), "\n"});
  return text;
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

std::string describe_approvals(const Json& approvals, const Json& codes) {
  Json always = Json::object();
  Json sometimes = Json::object();
  for (const auto& [rule, counts] : approvals.items()) {
    if (counts["approved"] == counts["stops"]) {
      always[rule] = counts["approved"];
    } else if (counts["approved"] != 0) {
      sometimes[concat({rule, ", of ", dump(counts["stops"]), " stops"})] = counts["approved"];
    }
  }
  return concat({always.empty() ? "" : table("Always approved", always), describe_codes(codes),
                 sometimes.empty() ? "" : table("Sometimes approved", sometimes)});
}

}  // namespace

Json stats_of(std::span<const LogRecord> records) {
  Tally by_verdict;
  Tally by_rule;
  Tally by_failure;
  std::size_t not_checked = 0;
  std::size_t allowed_once = 0;
  const std::vector<const LogRecord*> calls = distinct_calls(records);
  for (const LogRecord* call : calls) {
    const LogRecord& record = *call;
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
  const Json approvals = approvals_of(calls);
  return {{"schema", 1},
          {"records", calls.size()},
          {"since", records.empty() ? Json() : Json(records.front().time)},
          {"verdicts", by_verdict.to_json()},
          {"rules", by_rule.to_json()},
          {"not_checked", not_checked},
          {"failures", by_failure.to_json()},
          {"allowed_once", allowed_once},
          {"approvals", approvals},
          {"always_approved", always_approved(approvals)},
          {"codes", codes_of(always_approved(approvals), calls)}};
}

std::string describe_stats(const Json& stats) {
  return concat({"Records since ", printable(stats["since"].get<std::string>()), ": ", dump(stats["records"]), "\n",
                 table("By verdict", stats["verdicts"]), table("By rule", stats["rules"]),
                 describe_approvals(stats["approvals"], stats["codes"]),
                 table("A check could not be made: " + dump(stats["not_checked"]), stats["failures"]),
                 "\nAllowed once: ", dump(stats["allowed_once"]), "\n"});
}

}  // namespace argvet
