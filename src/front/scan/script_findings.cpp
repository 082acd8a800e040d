#include "front/scan/script_findings.hpp"

#include <algorithm>
#include <optional>
#include <string>
#include <utility>

#include "base/text.hpp"
#include "engine/analyze.hpp"
#include "front/scan/lines.hpp"
#include "front/scan/payload.hpp"
#include "parse/parse.hpp"

namespace argvet {
namespace {

constexpr int kMostRefusals = 32;

/// The statements of a text, or why the parser gives up on it.
struct Outline {
  Outline(std::string_view text, bool recovers) {
    Arena arena;
    Budget budget(kFileLimits);
    try {
      for (const syntax::Node* statement : parse(text, arena, budget, {}, {.recovers = recovers}).children) {
        const std::size_t line = line_around(text, statement->span.start).start;
        if (trim(text.substr(line, statement->span.start - line)).empty()) starts.push_back(line);
      }
    } catch (const Unreadable& error) {
      refusal = error;
    }
  }

  /// Of the top-level statements that start a line.
  std::vector<std::size_t> starts;
  std::optional<Unreadable> refusal;
};

void shift(Span& span, std::size_t offset) { span = {span.start + offset, span.end + offset}; }

bool has_rule(const std::vector<Finding>& findings, std::string_view rule) {
  return std::ranges::find(findings, rule, &Finding::rule) != findings.end();
}

/// The part of `text` without which the analysis would have gone on, if `finding` ended it.
std::optional<Span> obstacle(const Finding& finding, std::string_view text) {
  const Span span = finding.command.span;
  if (finding.rule == Unreadable::kUnparsable || finding.rule == Unreadable::kBraceCap) return span;
  if (finding.rule != Unreadable::kTooComplex) return std::nullopt;
  const std::optional<Unreadable> refusal = Outline(text, true).refusal;
  return refusal && refusal->span == span ? std::optional(line_around(text, span.start)) : std::nullopt;
}

struct ScriptAnalysis {
  const Environment& environment;
  const Registry& registry;
  std::vector<Finding> findings;

  std::vector<Finding> findings_in(std::string_view text, bool recovers) const {
    Request request{text, environment, Mode::file};
    request.recovers = recovers;
    return analyze(request, registry, nullptr).findings;
  }

  void keep(Finding finding, std::size_t offset) {
    if (finding.rule == Unreadable::kUnparsable && has_rule(findings, finding.rule)) return;
    shift(finding.command.span, offset);
    if (finding.fix) {
      for (Edit& edit : finding.fix->edits) shift(edit.span, offset);
    }
    findings.push_back(std::move(finding));
  }

  /// `text` starts at `offset` of the script.
  void add(std::string text, std::size_t offset) {
    if (contains(text, '\0')) {
      for (Finding& finding : findings_in(text, false)) keep(std::move(finding), offset);
      std::ranges::replace(text, '\0', ' ');
    }
    std::vector<Finding> found = findings_in(text, false);
    const bool refused = found.empty() || has_rule(found, Unreadable::kUnparsable);
    const bool recovers = refused && has_syntax_error(text);
    if (recovers) {
      for (Finding& finding : found) keep(std::move(finding), offset);
      found = findings_in(text, true);
    }
    for (int round = 0; round < kMostRefusals && take_out_obstacle(found, text, offset); ++round) {
      found = findings_in(text, recovers);
    }
    if (has_rule(found, Unreadable::kTooLong) || has_rule(found, Unreadable::kTooComplex)) {
      if (const std::vector<std::size_t> starts = Outline(text, true).starts; starts.size() > 1) {
        const std::size_t middle = starts[starts.size() / 2];
        add(text.substr(0, middle), offset);
        add(text.substr(middle), offset + middle);
        return;
      }
    }
    for (Finding& finding : found) keep(std::move(finding), offset);
  }

  /// Notes a passed limit, or an error in a string that another shell is to run, and overwrites its cause.
  bool take_out_obstacle(const std::vector<Finding>& found, std::string& text, std::size_t offset) {
    for (const Finding& finding : found) {
      const std::optional<Span> span = obstacle(finding, text);
      if (!span || span->of(text).find_first_not_of('_') == npos) continue;
      // In `eval "$name=()"`, whether the string is sound depends on values that are not known.
      const Span line = line_around(text, span->start);
      const bool doubtful = finding.rule == Unreadable::kUnparsable && contains(line.of(text), '$');
      if (!doubtful) keep(finding, offset);
      text.replace(span->start, span->size(), span->size(), '_');
      return true;
    }
    return false;
  }
};

}  // namespace

bool has_syntax_error(std::string_view script) {
  const std::optional<Unreadable> refusal = Outline(script, false).refusal;
  return refusal && refusal->rule == Unreadable::kUnparsable;
}

std::vector<Finding> analyze_script(std::string_view script, const Environment& environment, const Registry& registry) {
  ScriptAnalysis analysis{environment, registry};
  analysis.add(std::string(without_payload(script)), 0);
  return std::move(analysis.findings);
}

}  // namespace argvet
