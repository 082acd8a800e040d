#pragma once

#include <optional>

#include "engine/report.hpp"
#include "rules/scene.hpp"

namespace argvet {

/// Turns a scene's matches into a report: leaves out those that do not count, and says each thing once.
class ReportBuilder {
 public:
  explicit ReportBuilder(Scene& scene) : scene_(scene) {}

  void add(const Unreadable& refusal);
  Report finish();

 private:
  bool counts(const Match& match, const Rule& rule) const;
  Verdict verdict_of(const Match& match, const Rule& rule) const;
  Finding finding_for(const Match& match, const Rule& rule);
  FoundCommand located(Span span);
  FoundCommand describe(const Invocation& invocation, Span span);
  void add_matches();
  void list_commands();

  Scene& scene_;
  Report report_;
  std::optional<LineIndex> lines_;
};

}  // namespace argvet
