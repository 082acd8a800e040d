#include "front/scan/known_findings.hpp"

#include <algorithm>

#include "base/json/lookup.hpp"
#include "base/sha256.hpp"
#include "base/text.hpp"
#include "front/common/command.hpp"
#include "front/common/encoding.hpp"
#include "front/common/io.hpp"
#include "paths/paths.hpp"

namespace argvet {

std::string fingerprint_of(const Finding& finding, std::string_view file) {
  // Bounded, so that many findings on one line take linear time.
  constexpr std::size_t kMostBytes = 200;
  constexpr std::size_t kDigits = 16;
  const Span span = finding.command.span;
  const std::size_t reach = std::min(span.start, kMostBytes);
  const std::string_view before = file.substr(span.start - reach, reach);
  const std::string_view after = file.substr(span.end, kMostBytes);
  std::string text = concat({finding.rule, ":", without_byte_order_mark(before.substr(before.rfind('\n') + 1)),
                             file.substr(span.start, std::min(span.size(), 10 * kMostBytes)), *Split(after, '\n')});
  // A JSON entry gains its comma when another is added below it.
  std::erase_if(text, [](char c) { return contains(" \t\r\n,", c); });
  return sha256(text).substr(0, kDigits);
}

KnownFindings::KnownFindings(const std::string& path, std::string_view directory) {
  const std::string text = read_file(path);
  const auto refuse = [&](std::string_view why) {
    throw UsageError(concat({path, ": ", why, "; `argvet scan --format json` writes a baseline"}));
  };
  if (const std::string_view why = why_unreadable(text); !why.empty()) refuse(why);
  const ForeignJson report = ForeignJson::parse(text, nullptr, false);
  const ForeignJson* findings = value_at(report, {"findings"});
  if (findings == nullptr || !findings->is_array()) refuse(text.empty() ? "it is empty" : "it is no JSON report");
  for (const ForeignJson& finding : list_at(report, {"findings"})) {
    const std::string_view fingerprint = text_at(finding, {"fingerprint"});
    if (fingerprint.empty()) refuse("a finding in it has no fingerprint");
    ++counts_[{normal_path(directory, text_at(finding, {"file"})), std::string(fingerprint)}];
  }
}

bool KnownFindings::take(const std::string& absolute_path, const std::string& fingerprint) {
  const auto known = counts_.find({absolute_path, fingerprint});
  if (known == counts_.end()) return false;
  if (--known->second == 0) counts_.erase(known);
  return true;
}

}  // namespace argvet
