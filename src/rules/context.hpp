#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "base/request.hpp"
#include "base/workspace.hpp"
#include "evidence/inspector.hpp"
#include "flow/trace.hpp"
#include "rules/fix.hpp"
#include "rules/registry.hpp"

namespace argvet {

/// A rule that fired.
struct Match {
  RuleId rule;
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
  /// Advice for this case, in place of the rule's successor.
  std::string successor;
  /// All that is at stake lies in the working tree, and `argvet undo` can bring it back.
  bool recoverable = false;
};

using Matches = std::vector<Match>;

/// What a check may look at.
struct RuleContext {
  const Request& request;
  const Trace& trace;
  const Registry& registry;
  /// Null if there is none. Ask it, and the questions of src/evidence, only once a rule is about to fire.
  Workspace* workspace;
  evidence::Inspector& inspector;
  Arena& arena;
  Budget& budget;

  /// Whether a match of this rule could count, so that a check can skip costly work.
  bool wants(RuleId id) const;
  /// `word` as a path from where the invocation runs.
  Path path_of(const Invocation& invocation, const Word& word) const {
    return resolve(arena, word, invocation.directory, request.environment);
  }
  /// Whether `span` of the command holds exactly `text`, so that a fix may edit it.
  bool is_written(const Invocation& invocation, Span span, std::string_view text) const;
};

/// For a refinement that only confirms or drops a pattern's match.
inline std::optional<Match> keep_if(bool holds, const Match& match) {
  return holds ? std::optional(match) : std::nullopt;
}

/// The match as a warning, for a loss that can be undone. `reason` replaces the rule's why, unless it is empty.
Match as_warning(Match match, const std::string& reason);

}  // namespace argvet
