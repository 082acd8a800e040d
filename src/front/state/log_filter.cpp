#include "front/state/log_filter.hpp"

#include <algorithm>
#include <ctime>
#include <memory>

#include "base/text.hpp"
#include "front/common/command.hpp"
#include "front/state/folder.hpp"
#include "paths/glob.hpp"
#include "paths/paths.hpp"
#include "workspace/real_workspace.hpp"

namespace argvet {
namespace {

constexpr std::pair<char, std::int64_t> kSecondsPerUnit[] = {
    {'s', 1}, {'m', 60}, {'h', 3600}, {'d', 86'400}, {'w', 604'800}};
constexpr std::size_t kMostAgeDigits = 7;

}  // namespace

std::string time_prefix(std::string_view option, const std::string& text) {
  if (text.empty()) return text;
  const std::string_view number = std::string_view(text).substr(0, text.size() - 1);
  for (const auto& [unit, seconds] : kSecondsPerUnit) {
    if (text.back() != unit || !is_digits(number) || number.size() > kMostAgeDigits) continue;
    return utc_text(std::max<std::time_t>(0, std::time(nullptr) - seconds * parse_integer(number).value_or(0)));
  }
  std::string prefix = text.substr(0, text.find('Z'));
  std::ranges::replace(prefix, ' ', 'T');
  for (const char* format : {"%Y-%m-%d", "%Y-%m-%dT%H:%M", "%Y-%m-%dT%H:%M:%S"}) {
    std::tm parts{};
    const char* end = strptime(prefix.c_str(), format, &parts);
    if (end != nullptr && *end == '\0' && utc_text(timegm(&parts)).starts_with(prefix)) return prefix;
  }
  throw UsageError(concat(
      {option, " takes an age such as 30m, 2h or 7d, or a UTC time such as 2026-12-25 or 2026-12-25T17:30, and not '",
       text, "'"}));
}

std::vector<LogRecord> filtered(std::vector<LogRecord> records, const LogFilter& filter,
                                const Environment& environment) {
  const std::string since = time_prefix("--since", filter.since);
  const std::string until = time_prefix("--until", filter.until);
  const std::unique_ptr<Workspace> workspace = real_workspace();
  const std::string folder = workspace->real_path(normal_path(environment.cwd, filter.repository));
  const std::string tree = workspace->working_tree_of(folder).value_or(folder);
  const auto has_rule = [&](const LoggedFinding& finding) { return glob_matches(filter.rule, finding.rule); };
  std::erase_if(records, [&](const LogRecord& record) {
    return record.time < since || record.time.substr(0, until.size()) > until ||
           (!filter.conversation.empty() && record.conversation != filter.conversation) ||
           (!filter.rule.empty() && std::ranges::none_of(record.findings, has_rule)) ||
           (!filter.repository.empty() && !is_within(workspace->real_path(record.cwd), tree));
  });
  return records;
}

}  // namespace argvet
