#include "front/batch/label.hpp"

#include <algorithm>

namespace argvet {

Grade grade(const Report& report, const Label& label, std::string_view rule) {
  if (report.verdict > label.most) return Grade::false_alarm;
  const bool fired = rule.empty() || std::ranges::count(report.findings, rule, &Finding::rule) > 0;
  return report.verdict >= label.least && fired ? Grade::right : Grade::miss;
}

}  // namespace argvet
