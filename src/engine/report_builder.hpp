#pragma once

#include <optional>
#include <string>
#include <utility>

#include "engine/report.hpp"
#include "rules/context.hpp"

namespace argvet {

/// Turns matches into a report: leaves out those that do not count, and says each thing once.
class ReportBuilder {
 public:
  explicit ReportBuilder(const RuleContext& context) : context_(context) {}

  void add(const Unreadable& refusal);
  /// Adds a remark that is no finding.
  void note(std::string text) { report_.notes.push_back(std::move(text)); }
  Report finish(const Matches& matches, bool with_visits);

 private:
  bool counts(const Match& match, const Rule& rule) const;
  Finding finding_for(const Match& match, const Rule& rule);
  FoundCommand located(Span span);
  FoundCommand describe(const Invocation& invocation, Span span);
  void add_matches(const Matches& matches);
  void list_commands();
  void list_visits();

  const RuleContext& context_;
  Report report_;
  std::optional<LineIndex> lines_;
};

}  // namespace argvet
