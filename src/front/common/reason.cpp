#include "front/common/reason.hpp"

#include <utility>

#include "base/text.hpp"
#include "front/common/terminal.hpp"

namespace argvet {
namespace {

constexpr std::size_t kMostFindings = 5;
constexpr std::size_t kMostArgvBytes = 160;

std::string part_of(const Finding& finding) {
  const std::string argv = shortened(printable_argv(finding.command.argv), kMostArgvBytes);
  return argv.empty() ? "" : concat({" `", argv, "`"});
}

/// A line for each of the strictest findings.
template <class Describe>
std::string lines_for(const Report& report, Describe describe) {
  std::string lines;
  std::size_t count = 0;
  for (const Verdict verdict : {Verdict::block, Verdict::ask, Verdict::warn}) {
    for (const Finding& finding : report.findings) {
      if (finding.verdict != verdict || ++count > kMostFindings) continue;
      lines += concat({lines.empty() ? "" : "\n", describe(finding)});
    }
  }
  if (count > kMostFindings) lines += concat({"\nAnd ", std::to_string(count - kMostFindings), " more."});
  return lines;
}

}  // namespace

std::string reason_for(const Report& report, std::string_view offer) {
  return lines_for(report, [&](const Finding& finding) {
    const std::string_view own = std::exchange(offer, {});
    return concat({"argvet ", name_of(finding.verdict), " [", finding.rule, "]", part_of(finding), ": ",
                   printable(finding.why), " ", own, own.empty() ? "" : "\n",
                   "Instead: ", printable(finding.successor)});
  });
}

std::string question_for(const Report& report) {
  return lines_for(report, [](const Finding& finding) {
    return concat({printable(finding.why), " (argvet ", name_of(finding.verdict), " [", finding.rule, "]",
                   part_of(finding), ")"});
  });
}

std::string advice_for(const Report& report) {
  return lines_for(report, [](const Finding& finding) { return printable(finding.successor); });
}

}  // namespace argvet
