#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "base/request.hpp"
#include "base/workspace.hpp"
#include "flow/trace.hpp"
#include "rules/fix.hpp"
#include "rules/registry.hpp"

namespace argvet {

/// A rule that fired.
struct Match {
  std::string_view rule;
  /// An index into `Trace::invocations`, or -1 for the text as a whole.
  int invocation = -1;
  /// Whole sentences about this case, which go before the rule's why.
  std::string detail;
  /// The offending part, if it is not the whole invocation.
  std::optional<Span> span;
  /// Lowers the rule's tier, when a look has shown that less is at stake.
  Verdict at_most = Verdict::block;
  /// The file that it is about.
  const Path* path = nullptr;
  std::optional<Fix> fix;
  /// It rests on a guess, such as that a variable is empty, so it counts only where `Scope::live` rules do.
  bool speculative = false;
  /// A look has shown that the rule's why does not hold, so the detail stands alone.
  bool replaces_why = false;
};

/// What a check may look at, and where it reports.
struct Scene {
  const Request& request;
  const Trace& trace;
  const Registry& registry;
  /// Null if there is none. Ask it only once a rule is about to fire.
  Workspace* workspace;
  Arena& arena;
  Budget& budget;

  std::vector<Match> matches;
  /// Remarks for the report that are no findings.
  std::vector<std::string> notes;

  /// Whether a match of this rule could count, so that a check can skip costly work.
  bool wants(std::string_view rule) const;
  /// The top of the git working tree around the starting directory, or else that directory.
  std::string_view working_tree();
  /// Whether `span` of the command holds exactly `text`, so that a fix may edit it.
  bool is_written(const Invocation& invocation, Span span, std::string_view text) const;
  /// Spends part of what looks at the workspace may do, of which listing one file is one unit. Once that is used up,
  /// the verdicts without a workspace stand.
  bool may_look(std::size_t units) {
    looked += units;
    return looked <= 400'000;
  }

  std::string_view known_working_tree;
  std::size_t looked = 0;
};

/// Looks through the whole trace and adds matches.
using Check = void (*)(Scene&);

/// Has the last word on a pattern's match: false drops it. It may also change the match.
using Refinement = bool (*)(Scene&, const Invocation&, Match&);

}  // namespace argvet
