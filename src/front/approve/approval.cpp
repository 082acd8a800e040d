#include "front/approve/approval.hpp"

#include "base/text.hpp"
#include "engine/analyze.hpp"
#include "front/approve/hand_back.hpp"
#include "front/approve/parenthesis.hpp"
#include "parse/parse.hpp"

namespace argvet {
namespace {

/// The rules that no configuration takes from the approver.
const Registry& fixed_rules() {
  static const Registry registry = [] {
    Registry built_in;
    built_in.apply(R"({"schema_version": 1, "packs": {"habits": false}})", "the approver's rules");
    return built_in;
  }();
  return registry;
}

bool is_configured(const Registry& registry) {
  return registry.rules().data() != Registry().rules().data() ||
         registry.settings().packs_off != Registry().settings().packs_off || !registry.settings().programs.empty();
}

Approval refusal_of(Report report) {
  report.verdict = Verdict::block;
  for (Finding& finding : report.findings) finding.verdict = Verdict::block;
  return {std::move(report)};
}

Approval refusal_at(std::string_view rule, std::string_view detail, std::string_view command, Span span) {
  Approval approval = refusal(rule, detail);
  FoundCommand& place = approval.report.findings.front().command;
  place.span = span;
  place.position = LineIndex(command).position_of(span.start);
  return approval;
}

std::optional<Approval> refuse_parenthesis(std::string_view command, const Limits& limits) {
  if (!contains(command, '(')) return std::nullopt;
  Arena arena;
  Budget budget(limits);
  try {
    const std::optional<Span> word = word_with_parenthesis(parse(command, arena, budget));
    if (!word) return std::nullopt;
    const std::string detail = concat({"The word is `", shortened(word->of(command), 80), "`."});
    return refusal_at("word-holds-parenthesis", detail, command, *word);
  } catch (const Unreadable& error) {
    return refusal_at(error.rule, error.detail, command, error.span);
  }
}

}  // namespace

Approval decide_approval(std::string_view command, const Environment& environment, const Registry& registry,
                         Workspace* workspace, SavedWork* saved_work) {
  if (contains(command, '\0')) return refusal(Unreadable::kHoldsNul);
  if (registry.settings().disabled) return refusal("approver-disabled");
  if (trim(command).empty()) return refusal("command-missing");

  const Request request{
      .command = command, .environment = environment, .mode = Mode::approver, .saved_work = saved_work};
  Report report = analyze(request, registry, workspace);
  if (report.findings.empty() && is_configured(registry)) report = analyze(request, fixed_rules(), workspace);
  if (!report.findings.empty()) return refusal_of(std::move(report));
  if (std::optional<Approval> refused = refuse_parenthesis(command, registry.limits())) return *std::move(refused);

  std::string text = hand_back(environment.cwd, command);
  if (!has_hand_back_shape(text, environment.cwd, command, registry.limits())) return refusal("tree-group-broken");
  return {std::move(report), std::move(text)};
}

Approval refusal(std::string_view rule, std::string_view detail) {
  const Rule& entry = *Registry().find(rule);
  Report report;
  report.findings.push_back({.rule = std::string(rule),
                             .why = concat({detail, detail.empty() ? "" : " ", entry.why}),
                             .successor = std::string(entry.successor)});
  return refusal_of(std::move(report));
}

}  // namespace argvet
