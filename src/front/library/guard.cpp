#include <nlohmann/json.hpp>

#include <argvet/argvet.hpp>

#include <array>

#include "engine/analyze.hpp"
#include "front/common/environment.hpp"
#include "front/common/json.hpp"
#include "front/common/reason.hpp"
#include "front/common/stack.hpp"
#include "policy/configuration.hpp"
#include "workspace/real_workspace.hpp"

namespace argvet {
namespace {

constexpr Guard::Verdict published(Verdict verdict) {
  using enum Guard::Verdict;
  return std::array{allow, warn, ask, block}[static_cast<std::size_t>(verdict)];
}

Guard::Finding published(const Finding& finding) {
  return {.rule = finding.rule,
          .verdict = published(finding.verdict),
          .why = finding.why,
          .successor = finding.successor,
          .argv = finding.command.argv,
          .start = finding.command.span.start,
          .end = finding.command.span.end};
}

}  // namespace

struct Guard::State {
  Environment environment;
  Registry registry;
  bool use_workspace;
};

Guard::Guard(const Options& options) {
  const Environment environment = process_environment(options.directory);
  state_ = std::make_shared<const State>(
      State{environment, require_registry(environment, options.rule_files), options.use_workspace});
}

Guard::Result Guard::check(std::string_view command) const {
  const std::unique_ptr<Workspace> workspace = state_->use_workspace ? real_workspace() : nullptr;
  Report report;
  run_with_large_stack([&] { report = analyze({command, state_->environment}, state_->registry, workspace.get()); });
  Result result{.verdict = published(report.verdict), .json = dump(to_json(report))};
  for (const auto& finding : report.findings) result.findings.push_back(published(finding));
  if (!report.findings.empty()) result.reason = reason_for(report);
  return result;
}

}  // namespace argvet
