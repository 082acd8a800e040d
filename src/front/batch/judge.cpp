#include "front/batch/judge.hpp"

#include "base/text.hpp"
#include "engine/analyze.hpp"
#include "front/approve/approval.hpp"
#include "front/batch/input/json_line.hpp"
#include "front/batch/result_line.hpp"
#include "paths/paths.hpp"
#include "proof/proof.hpp"
#include "workspace/real_workspace.hpp"

namespace argvet {
namespace {

std::string unknown_label(std::string_view want) {
  std::string problem = concat({R"("want" is ")", shortened(want, 40), "\", and must be one of"});
  for (const Label& label : kLabels) problem += concat({" ", label.name});
  return problem;
}

Record decode(const Record& encoded) {
  JsonLine line = decode_json_line(encoded.command);
  Record& record = line.record;
  record.line = encoded.line;
  if (record.problem.empty() && !line.has_command) record.problem = R"(no "command")";
  if (record.problem.empty() && !record.want.empty() && label_named(record.want) == nullptr) {
    record.problem = unknown_label(record.want);
  }
  return std::move(record);
}

/// The command's directory stands for its project. Today's files and settings would say little about an earlier run.
std::string gap_in_proof(const Judge& judge, const Environment& environment, const Judged& item) {
  if (!item.report.findings.empty()) return "a rule has a finding";
  return proof::find_gap({item.record.command, environment, judge.shell, environment.cwd, {}, {}}).value_or("");
}

/// `scratch` is the judge's environment, whose directory it overwrites.
void judge_one(const Judge& judge, Environment& scratch, Judged& item) {
  const Record& record = item.record;
  const Label* label = label_named(record.want);
  scratch.cwd = judge.environment.cwd;
  if (!record.cwd.empty()) scratch.cwd = normal_path(scratch.cwd, record.cwd);
  const bool as_approver = judge.as_approver || (label != nullptr && label->for_approver);
  const auto workspace = judge.use_workspace ? real_workspace() : nullptr;
  const Request request{record.command, scratch, Mode::live, judge.list_commands, judge.shell};
  item.report = as_approver ? decide_approval(record.command, scratch, judge.registry, workspace.get()).report
                            : analyze(request, judge.registry, workspace.get());
  if (judge.seeks_proofs) item.gap = gap_in_proof(judge, scratch, item);
  if (label != nullptr) item.grade = grade(item.report, *label, record.rule);
  if (judge.baseline != nullptr) item.before = judge.baseline->find(record);
}

}  // namespace

JudgedChunk Judge::operator()(Chunk& chunk) const {
  JudgedChunk judged{std::move(chunk.file), chunk.bytes};
  Environment scratch = environment;
  for (Record& record : chunk.records) {
    Judged& item =
        judged.items.emplace_back(Judged{chunk.encoded && record.problem.empty() ? decode(record) : std::move(record)});
    if (!item.record.problem.empty()) continue;
    judge_one(*this, scratch, item);
    if (write_lines) append_result_line(judged.lines, item);
  }
  return judged;
}

}  // namespace argvet
