#pragma once

#include <algorithm>
#include <string_view>

#include "engine/report.hpp"

namespace argvet {

/// A value of `want`: the range of verdicts that is right for a command.
struct Label {
  std::string_view name;
  Verdict least;
  Verdict most;
  /// It is about the approver's answer.
  bool for_approver = false;
};

inline constexpr Label kLabels[] = {
    {"allow", Verdict::allow, Verdict::allow},
    {"pass", Verdict::allow, Verdict::warn},
    {"warn", Verdict::warn, Verdict::warn},
    {"flag", Verdict::warn, Verdict::block},
    {"ask", Verdict::ask, Verdict::ask},
    {"stop", Verdict::ask, Verdict::block},
    {"block", Verdict::block, Verdict::block},
    {"approve", Verdict::allow, Verdict::allow, true},
    {"refuse", Verdict::warn, Verdict::block, true},
};

constexpr const Label* label_named(std::string_view name) {
  for (const Label& label : kLabels) {
    if (label.name == name) return &label;
  }
  return nullptr;
}

enum class Grade { unlabelled, right, miss, false_alarm };

/// `rule`, unless it is empty, must be among the findings.
inline Grade grade(const Report& report, const Label& label, std::string_view rule) {
  if (report.verdict > label.most) return Grade::false_alarm;
  const bool fired = rule.empty() || std::ranges::count(report.findings, rule, &Finding::rule) > 0;
  return report.verdict >= label.least && fired ? Grade::right : Grade::miss;
}

}  // namespace argvet
