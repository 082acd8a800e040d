#include "front/common/reason.hpp"

#include <algorithm>

#include "base/text.hpp"
#include "evidence/saved_work.hpp"
#include "front/common/terminal.hpp"

namespace argvet {
namespace {

constexpr std::size_t kMostFindings = 5;
constexpr std::size_t kMostArgvBytes = 160;
/// Claude Code shows 200 characters, and some of them are its own.
constexpr std::size_t kMostHeadlineBytes = 168;

std::string label_of(const Finding& finding) {
  return concat({"argvet ", name_of(finding.verdict), " [", finding.rule, "]"});
}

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
      append_item(lines, "\n", describe(finding));
    }
  }
  if (count > kMostFindings) lines += concat({"\nAnd ", std::to_string(count - kMostFindings), " more."});
  return lines;
}

}  // namespace

std::string reason_for(const Report& report) {
  return lines_for(report, [](const Finding& finding) {
    const std::string reason = concat({label_of(finding), part_of(finding), ": ", printable(finding.why)});
    // Undoing is no other way to do it, and the reason has named it already.
    return finding.successor == kUndoAdvice ? reason : concat({reason, " Instead: ", printable(finding.successor)});
  });
}

std::string headline_for(const Report& report, std::string_view offer) {
  const auto finding = std::ranges::max_element(report.findings, {}, &Finding::verdict);
  if (finding == report.findings.end()) return std::string(offer);
  const std::string label = label_of(*finding) + ": ";
  const std::size_t room = kMostHeadlineBytes - std::min(kMostHeadlineBytes, label.size() + offer.size());
  std::string why = printable(finding->why);
  if (why.size() > room) {
    const std::size_t sentence = why.rfind(". ", room);
    why = sentence != npos ? why.substr(0, sentence + 1) : shortened(why, std::min(why.rfind(' ', room), room));
  }
  return concat({label, why, " ", offer});
}

std::string question_for(const Report& report) {
  return lines_for(report, [](const Finding& finding) {
    return concat({printable(finding.why), " (", label_of(finding), part_of(finding), ")"});
  });
}

std::string advice_for(const Report& report) {
  return lines_for(report, [](const Finding& finding) { return printable(finding.successor); });
}

}  // namespace argvet
