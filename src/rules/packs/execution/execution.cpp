#include <algorithm>

#include "rules/checks.hpp"

// Running code that nobody has read, and code that multiplies.
namespace argvet {
namespace {

const Invocation* download_in(const RuleContext& context, const Word& text) {
  for (const Invocation* producer : context.trace.producers_of(text)) {
    context.budget.spend(1, producer->span);
    if (producer->has(Trait::downloads)) return producer;
  }
  return nullptr;
}

/// Whether the line shows or verifies the file before it runs it.
bool is_inspected(const RuleContext& context, const Word& file, int before) {
  context.budget.spend(static_cast<std::size_t>(before), file.span);
  return std::any_of(context.trace.invocations.begin(), context.trace.invocations.begin() + before,
                     [](const Invocation* each) { return each->has(Trait::inspects_files); });
}

const Invocation* download_run_by(const RuleContext& context, const Invocation& invocation) {
  if (invocation.name.empty() && !invocation.argv.empty()) return download_in(context, invocation.argv.front());
  for (const Code& code : invocation.code) {
    // Where the download is only a value within known code, it is not what runs.
    if (code.language == Language::sql || code.language == Language::awk || code.text.leading_unknown() == nullptr)
      continue;
    const Invocation* download = download_in(context, code.text);
    if (download == nullptr) continue;
    // A program that is started by its path is a binary, for all that is known, and cannot be read anyway.
    const bool is_binary = invocation.program == nullptr && code.path != nullptr && !code.path->text.ends_with("sh");
    if (code.path == nullptr || (!is_binary && !is_inspected(context, *code.path, invocation.index))) return download;
  }
  return nullptr;
}

}  // namespace

Matches check_execution(const RuleContext& context) {
  Matches matches;
  for (const Invocation* invocation : context.trace.invocations) {
    if (invocation->forks_itself) matches.push_back({rule::kForkBomb, invocation->index});
    if (const Invocation* download = download_run_by(context, *invocation)) {
      matches.push_back(
          {rule::kRunDownload, invocation->index, concat({"It runs what ", download->name, " downloads."})});
    }
  }
  for (const UnreadScript& script : context.trace.unread_scripts) {
    matches.push_back({rule::kScriptUnread, script.invocation, std::string(script.reason)});
  }
  return matches;
}

}  // namespace argvet
