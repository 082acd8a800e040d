#pragma once

#include <string>
#include <vector>

#include <optional>
#include "base/request.hpp"
#include "engine/report.hpp"
#include "front/batch/baseline.hpp"
#include "front/batch/input/record.hpp"
#include "front/batch/label.hpp"
#include "rules/registry.hpp"

namespace argvet {

struct Judged {
  Record record;
  Report report;
  Grade grade = Grade::unlabelled;
  /// What the baseline has for this command, or null.
  const PastResult* before = nullptr;
  /// If proofs are asked for: why `skip_prompts` would leave it to the host, or an empty text if it would not.
  std::optional<std::string> gap;

  bool changed() const { return before != nullptr && before->verdict != report.verdict; }
};

struct JudgedChunk {
  std::string file;
  std::size_t bytes = 0;
  /// A record with a problem has an empty report.
  std::vector<Judged> items;
  /// Their result lines, if those are wanted.
  std::string lines;
};

/// All that a verdict depends on besides the record. Nothing in it changes, so records do not affect each other.
struct Judge {
  Registry registry;
  Environment environment;
  bool as_approver = false;
  bool use_workspace = false;
  bool list_commands = false;
  bool write_lines = false;
  const Baseline* baseline = nullptr;
  ShellKind shell = ShellKind::bash;
  bool seeks_proofs = false;

  JudgedChunk operator()(Chunk& chunk) const;
};

}  // namespace argvet
