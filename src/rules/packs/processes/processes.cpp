#include <algorithm>

#include "rules/checks.hpp"

namespace argvet {
namespace {

bool only_probes(const Invocation& kill) {
  const Word* signal = kill.args.value("--s|--n|--signal");
  return kill.args.has("--0|--l|--L") || (signal != nullptr && signal->is("0"));
}

/// As in `ps -o pgid= $pid`.
bool is_process_id(const Word& word) { return word.leading_unknown() != nullptr || is_digits(word.text); }

/// Whether it finds processes by their names or ports, as against the children of one that is known.
bool searches_processes(const Invocation& invocation) {
  const Arguments& args = invocation.args;
  // Every orphan is a child of process 1.
  if (invocation.runs("pgrep"))
    return !args.has("-P|--parent|-F|--pidfile") || (args.has("-P") && args.operand_is(0, "1"));
  if (invocation.runs("ps")) return !args.has("-p|--pid|--ppid") && std::ranges::none_of(args.operands, is_process_id);
  return invocation.has(Trait::lists_processes);
}

/// The search that `word` comes from, perhaps by way of a question about what was found: `ps -o ppid= $(pgrep x)`.
const Invocation* search_behind(const RuleContext& context, const Word& word) {
  std::vector<const Word*> words{&word};
  for (std::size_t next = 0; next < words.size(); ++next) {
    for (const Invocation* producer : context.trace.producers_of(*words[next])) {
      context.budget.spend(producer->argv.size(), word.span);
      if (searches_processes(*producer)) return producer;
      if (!producer->has(Trait::lists_processes)) continue;
      for (const Word& argument : producer->argv) words.push_back(&argument);
    }
  }
  return nullptr;
}

}  // namespace

std::optional<Match> refine_kill_search(const RuleContext& context, const Invocation& invocation,
                                        const Match& candidate) {
  Match match = candidate;
  if (only_probes(invocation)) return std::nullopt;
  std::span<const Word> ids = invocation.argv;
  if (invocation.runs("awk")) {
    // It runs the `kill` commands that it puts together, or pipes them on.
    const auto runs_them = [](const Word& word) { return contains(word.text, "system"); };
    if (invocation.input == nullptr || (invocation.sink != Sink::pipe && std::ranges::none_of(ids, runs_them)))
      return std::nullopt;
    ids = {invocation.input, 1};
  }
  for (const Word& word : ids) {
    if (const Invocation* search = search_behind(context, word)) {
      match.detail = concat({"It kills whatever ", search->name, " finds."});
      return match;
    }
  }
  return std::nullopt;
}

std::optional<Match> refine_kill_everything(const RuleContext& /*context*/, const Invocation& invocation,
                                            const Match& match) {
  // The first word is the signal, so `kill -1 42` is no such case.
  return keep_if(invocation.argv.size() > 2 && !only_probes(invocation) &&
                     std::any_of(invocation.argv.begin() + 2, invocation.argv.end(),
                                 [](const Word& word) { return word.is("-1"); }),
                 match);
}

}  // namespace argvet
