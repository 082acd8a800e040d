#include "front/common/reason.hpp"

#include "base/text.hpp"
#include "front/common/terminal.hpp"

namespace argvet {
namespace {

constexpr std::size_t kMostFindings = 5;
constexpr std::size_t kMostArgvBytes = 160;

std::string describe(const Finding& finding) {
  const std::string argv = shortened(printable_argv(finding.command.argv), kMostArgvBytes);
  const std::string part = argv.empty() ? "" : concat({" `", argv, "`"});
  return concat({"argvet ", name_of(finding.verdict), " [", finding.rule, "]", part, ": ", printable(finding.why),
                 " Instead: ", printable(finding.successor)});
}

}  // namespace

std::string reason_for(const Report& report) {
  std::string reason;
  std::size_t count = 0;
  for (const Verdict verdict : {Verdict::block, Verdict::ask, Verdict::warn}) {
    for (const Finding& finding : report.findings) {
      if (finding.verdict != verdict || ++count > kMostFindings) continue;
      reason += concat({reason.empty() ? "" : "\n", describe(finding)});
    }
  }
  if (count > kMostFindings) reason += concat({"\nAnd ", std::to_string(count - kMostFindings), " more."});
  return reason;
}

}  // namespace argvet
