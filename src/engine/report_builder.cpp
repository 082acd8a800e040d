#include "engine/report_builder.hpp"

#include <algorithm>
#include <map>
#include <set>
#include <tuple>

#include "paths/glob.hpp"

namespace argvet {
namespace {

// Past these a report only repeats itself. The strictest findings are the ones that stay.
constexpr std::size_t kMostFindings = 200;
constexpr std::size_t kMostFindingsInFile = 10'000;
constexpr std::size_t kMostArgvBytes = 16 << 20;
constexpr std::size_t kBytesPerWord = 32;
// Where one of these means something else, its value names no other project.
constexpr std::string_view kDirectoryFlags = "-C|--cwd|--dir|--directory|--git-dir|--work-tree";

Verdict verdict_of(const Match& match, const Rule& rule) { return std::min(rule.tier, match.at_most); }

std::string premise_of(const AssumedFailure* failure) {
  return failure == nullptr ? "" : concat({"Suppose that `", shortened(failure->text, 80), "` fails. "});
}

}  // namespace

FoundCommand ReportBuilder::located(Span span) {
  const std::string_view text = context_.request.command;
  if (!lines_) lines_.emplace(text.substr(0, context_.registry.limits().text_bytes));
  span.start = std::min(span.start, text.size());
  span.end = std::clamp(span.end, span.start, text.size());
  return {{}, {}, span, lines_->position_of(span.start)};
}

FoundCommand ReportBuilder::describe(const Invocation& invocation, Span span) {
  FoundCommand command = located(invocation.script != nullptr ? invocation.script->call : span);
  for (const Word& word : invocation.argv) command.argv.emplace_back(word.text);
  for (const Via* via = invocation.via; via != nullptr; via = via->outer) command.via.emplace_back(via->label);
  std::ranges::reverse(command.via);
  return command;
}

void ReportBuilder::add(const Unreadable& refusal) {
  const Rule& rule = *context_.registry.find(refusal.rule);
  if (!context_.registry.is_on(rule)) return;
  const FoundCommand where = located(refusal.span);
  const std::string place = refusal.rule != Unreadable::kUnparsable
                                ? ""
                                : concat({" at line ", std::to_string(where.position.line), ", column ",
                                          std::to_string(where.position.column), "."});
  report_.findings.push_back({std::string(rule.id), Verdict::block, concat({refusal.detail, place, " ", rule.why}),
                              std::string(rule.successor), where});
}

bool ReportBuilder::counts(const Match& match, const Rule& rule) const {
  if (!context_.wants(match.rule)) return false;
  const Invocation* invocation = match.invocation >= 0 ? &context_.trace.at(match.invocation) : nullptr;
  // A script's other branches and unused functions are not what the line runs.
  if (invocation != nullptr && invocation->script != nullptr && invocation->dormant) return false;
  const bool is_run = rule.scope == Scope::run && invocation != nullptr && !invocation->dormant;
  const bool definite = (rule.scope == Scope::anywhere || is_run) && !match.speculative &&
                        (invocation == nullptr || invocation->assumed_failure == nullptr);
  if (definite || invocation == nullptr) return true;
  if (context_.request.mode == Mode::file || invocation->script != nullptr) return false;
  return !invocation->dormant || context_.request.mode == Mode::approver;
}

Finding ReportBuilder::finding_for(const Match& match, const Rule& rule) {
  Finding finding{std::string(rule.id),
                  verdict_of(match, rule),
                  match.replaces_why ? match.detail : concat({match.detail, match.detail.empty() ? "" : " ", rule.why}),
                  match.successor.empty() ? std::string(rule.successor) : match.successor,
                  {},
                  {},
                  match.fix};
  finding.recoverable = match.recoverable;
  if (match.invocation < 0) {
    finding.command = located(match.span.value_or(Span{0, context_.request.command.size()}));
    return finding;
  }
  const Invocation& invocation = context_.trace.at(match.invocation);
  const Span span = match.span.value_or(invocation.span);
  finding.command = describe(invocation, span);
  if (const Path& place = match.path != nullptr ? *match.path : invocation.directory;
      place.rooted && !place.has_unknown) {
    finding.place = place.has_pattern ? std::string(place.text) : escape_glob(place.text);
  }
  finding.why = premise_of(invocation.assumed_failure) + finding.why;
  if (const ScriptFile* script = invocation.script) {
    finding.script = {std::string(script->name), script->line_at(span.start)};
    finding.why = concat({"In ", script->name, ", line ", std::to_string(finding.script->line), ": ", finding.why});
  }
  return finding;
}

void ReportBuilder::add_matches(const Matches& matches) {
  // One finding for a rule and a place: the strictest, and if possible one that assumes no failure.
  using Place = std::tuple<std::size_t, std::size_t, std::pair<std::string_view, std::size_t>, std::string_view>;
  using Rank = std::pair<Verdict, bool>;
  std::map<Place, std::pair<Rank, const Match*>> chosen;
  for (const Match& match : matches) {
    const Rule* rule = context_.registry.find(match.rule);
    if (rule == nullptr || !counts(match, *rule) || verdict_of(match, *rule) == Verdict::allow) continue;
    static const Invocation kWholeText;
    const Invocation& invocation = match.invocation >= 0 ? context_.trace.at(match.invocation) : kWholeText;
    const Span span = match.span.value_or(invocation.span);
    const Rank rank{verdict_of(match, *rule), invocation.assumed_failure == nullptr};
    const ScriptFile script = invocation.script != nullptr ? *invocation.script : ScriptFile();
    auto& best = chosen[{span.start, span.end, {script.name, script.line_at(0)}, rule->id}];
    if (best.second == nullptr || rank > best.first) best = {rank, &match};
  }
  const std::size_t most = context_.request.mode == Mode::file ? kMostFindingsInFile : kMostFindings;
  std::size_t bytes = 0;
  for (const Verdict verdict : {Verdict::block, Verdict::ask, Verdict::warn}) {
    for (const auto& [place, best] : chosen) {
      if (best.first.first != verdict) continue;
      if (report_.findings.size() == most || bytes > kMostArgvBytes) {
        report_.notes.push_back(concat({"Only ", std::to_string(report_.findings.size()), " of ",
                                        std::to_string(chosen.size()), " findings are listed."}));
        return;
      }
      const Finding& added =
          report_.findings.emplace_back(finding_for(*best.second, *context_.registry.find(best.second->rule)));
      for (const std::string& word : added.command.argv) bytes += word.size() + kBytesPerWord;
    }
  }
}

void ReportBuilder::list_commands() {
  report_.commands.emplace();
  std::set<std::tuple<std::size_t, std::uint64_t, std::vector<std::string>, std::vector<std::string>>> listed;
  std::size_t bytes = 0;
  for (const Invocation* invocation : context_.trace.invocations) {
    if (invocation->argv.empty() || (invocation->dormant && !invocation->follows_wrong_guess())) continue;
    FoundCommand command = describe(*invocation, invocation->span);
    for (const std::string& word : command.argv) bytes += word.size() + kBytesPerWord;
    if (bytes > kMostArgvBytes) {
      report_.notes.emplace_back("The list of commands is cut short.");
      return;
    }
    if (listed.emplace(invocation->span.start, invocation->occurrence, command.argv, command.via).second) {
      report_.commands->push_back(std::move(command));
    }
  }
}

void ReportBuilder::list_visits() {
  const Environment& environment = context_.request.environment;
  for (const Invocation* invocation : context_.trace.invocations) {
    if (invocation->machine != Machine::local) continue;
    const auto visit = [&](const Path& directory) {
      if (!directory.fixed() || directory.text == environment.cwd) return;
      report_.visits[std::string(directory.text)].push_back(invocation->script != nullptr ? invocation->script->call
                                                                                          : invocation->span);
    };
    visit(invocation->directory);
    for (const auto& options : {invocation->args.globals, invocation->args.options}) {
      for (const Option& option : options) {
        if (option.value == nullptr || !is_one_of(option.name, kDirectoryFlags)) continue;
        visit(context_.path_of(*invocation, *option.value));
      }
    }
  }
}

Report ReportBuilder::finish(const Matches& matches, bool with_visits) {
  if (context_.registry.settings().disabled) report_.notes.emplace_back("The configuration disables every rule.");
  if (!matches.empty()) add_matches(matches);
  std::ranges::stable_sort(report_.findings, {}, [](const Finding& finding) { return finding.command.span.start; });
  for (const Finding& finding : report_.findings) report_.verdict = std::max(report_.verdict, finding.verdict);
  if (context_.request.list_commands) list_commands();
  if (with_visits) list_visits();
  return std::move(report_);
}

}  // namespace argvet
