#pragma once

#include <string_view>
#include <vector>

#include "base/budget.hpp"
#include "engine/report.hpp"
#include "front/scan/snippet.hpp"
#include "parse/syntax.hpp"

namespace argvet {

/// The `# argvet: ignore RULE` comments of a snippet. Only scanned files have them: an agent could write one too.
class Directives {
 public:
  /// The snippet must outlive this.
  explicit Directives(const Snippet& snippet);

  /// The finding's span is in the snippet.
  bool ignore(const Finding& finding) const;

 private:
  struct Directive {
    std::string_view rule;
    Span reach;
  };
  void read_comments(std::string_view text, const syntax::Node& script, Budget& budget);
  void add(std::string_view rules, Span reach);

  std::vector<Directive> directives_;
};

}  // namespace argvet
