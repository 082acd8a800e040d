#pragma once

#include <map>
#include <optional>
#include <string>
#include <vector>

#include "base/span.hpp"
#include "rules/fix.hpp"
#include "rules/rule.hpp"

namespace argvet {

/// A simple command that may run. A part that is not known is left as its source text.
struct FoundCommand {
  std::vector<std::string> argv;
  /// The launchers and shell strings that lead to it, outermost first.
  std::vector<std::string> via;
  Span span;
  Position position;
};

/// A place in a script that the command runs.
struct ScriptPlace {
  std::string file;
  std::size_t line = 1;
};

struct Finding {
  std::string rule;
  Verdict verdict = Verdict::block;
  std::string why;
  std::string successor;
  /// Its span is the offending part. Its argv is empty if the finding is about the text as a whole.
  FoundCommand command;
  std::optional<ScriptPlace> script;
  std::optional<Fix> fix;
  /// A pattern for an exception's `path`: the file that it is about, or else the directory in which the command runs.
  /// Empty if the line does not fix that.
  std::string place;
  /// All that is at stake lies in the working tree, and `argvet undo` can bring it back.
  bool recoverable = false;
};

struct Report {
  /// The strictest of the findings.
  Verdict verdict = Verdict::allow;
  /// In the order of the text.
  std::vector<Finding> findings;
  std::vector<std::string> notes;
  /// Present if the request asked for them.
  std::optional<std::vector<FoundCommand>> commands;
  /// The other directories that the line runs something in, and the parts of it that do. Listed only if
  /// the policy looks for other projects.
  std::map<std::string, std::vector<Span>> visits;
};

}  // namespace argvet
