#include <algorithm>
#include <map>

#include "rules/checks.hpp"

// `sort f > f`: the shell empties the file before the program reads it.
namespace argvet {
namespace {

/// The first invocation of the pipeline that ends in the one at `last`.
int pipeline_start(const Trace& trace, int last) {
  int first = last;
  while (first > 0 && trace.at(first).input != nullptr && trace.at(first - 1).sink == Sink::pipe) {
    for (--first; trace.at(first).launcher != trace.at(last).launcher && trace.at(first).launcher >= 0;)
      first = trace.at(first).launcher;
  }
  return first;
}

bool is_launched_by(const Trace& trace, int index, int launcher) {
  while (index > launcher) index = trace.at(index).launcher;
  return index == launcher;
}

/// Writes to a file beside it, and moves that into place.
std::optional<Fix> through_temporary_file(const RuleContext& context, const Effect& write, const Effect& read) {
  const Invocation& invocation = context.trace.at(write.invocation);
  const Span span = write.word.span;
  const bool is_last = span.end >= invocation.span.end && span.start >= read.word.span.end;
  const bool is_own_text =
      invocation.script == nullptr && invocation.via == nullptr && span.end <= context.request.command.size();
  if (!write.by_redirection || !is_last || !is_own_text || !context.is_written(invocation, span, write.word.text) ||
      !write.word.known() || write.word.text.starts_with('-')) {
    return std::nullopt;
  }
  const std::string_view file = write.word.text;
  return Fix{"Write to another file, then move it", {{span, concat({file, ".tmp && mv ", file, ".tmp ", file})}}};
}

}  // namespace

Matches check_self_filters(const RuleContext& context) {
  const Trace& trace = context.trace;
  std::multimap<std::string_view, const Effect*> reads;
  for (const Effect& effect : trace.effects) {
    if (effect.access <= Access::print && effect.search == nullptr) reads.emplace(effect.path.text, &effect);
  }
  Matches matches;
  for (const Effect& write : trace.effects) {
    const Invocation& writer = trace.at(write.invocation);
    // `sponge` and `sort -o` read all before they write.
    if (write.access != Access::write || (!write.by_redirection && writer.name != "tee")) continue;
    const auto [begin, end] = reads.equal_range(write.path.text);
    if (begin == end) continue;
    context.budget.spend(static_cast<std::size_t>(std::distance(begin, end)), write.word.span);
    const int first = pipeline_start(trace, write.invocation);
    const auto read = std::find_if(begin, end, [&](const auto& entry) {
      const Effect& effect = *entry.second;
      const bool is_in_pipeline = effect.invocation >= first && effect.invocation < write.invocation;
      return (is_in_pipeline || is_launched_by(trace, effect.invocation, write.invocation)) &&
             effect.machine == write.machine && (write.path.fixed() || same_value(effect.word, write.word));
    });
    if (read == end) continue;
    matches.push_back({.rule = rule::kFilterOntoItself,
                       .invocation = write.invocation,
                       .detail = concat({"It would empty ", shortened(write.word.text, 200), "."}),
                       .path = &write.path,
                       .fix = through_temporary_file(context, write, *read->second)});
    if (matches.back().fix)
      matches.back().successor = concat({"End it with `> ", matches.back().fix->edits.front().text, "`."});
  }
  return matches;
}

}  // namespace argvet
