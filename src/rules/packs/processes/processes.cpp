#include <algorithm>

#include "evidence/processes/processes.hpp"
#include "rules/checks.hpp"
#include "rules/places.hpp"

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
  if (invocation.runs("pgrep")) {
    const Word* parent = args.value("-P|--parent");
    return parent != nullptr ? parent->is("1") : !args.has("-F|--pidfile");
  }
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

/// The search that gives `word`, then the filters that its output passes. Empty if the word has any other source.
std::vector<const Invocation*> pipeline_behind(const RuleContext& context, const Word& word) {
  std::vector<const Invocation*> pipeline = context.trace.producers_of(word);
  std::ranges::reverse(pipeline);
  for (std::size_t stage = 0; stage < pipeline.size(); ++stage) {
    const Invocation& each = *pipeline[stage];
    const bool fits =
        stage == 0 ? each.has(Trait::lists_processes) : each.has(Trait::relays_input) && each.input != nullptr;
    if (!fits) return {};
  }
  // A minus sign makes it the id of a group.
  return word.text.starts_with('-') ? std::vector<const Invocation*>{} : pipeline;
}

std::string about(const RuleContext& context, const evidence::Victim& victim) {
  using enum evidence::Victim::Relation;
  const RunningProcess& process = victim.process;
  const std::string who =
      concat({"It would kill ", process.name, " (process ", std::to_string(process.id), "), which "});
  if (victim.relation == agent) return who + "is this agent, or started it.";
  if (victim.relation == application) return who + "is a program that the user works in.";
  if (victim.relation == other_user) return who + "belongs to another user.";
  if (process.directory.empty()) return who + "may not be this project's.";
  return concat(
      {who, "runs from ", shown(context, fixed_path(process.directory)), ", and not from this working tree."});
}

/// What becomes of a match once it is known what would be hit. It passes if that is all this project's.
std::optional<Match> judge_victims(const RuleContext& context, Match match,
                                   const std::optional<evidence::Victims>& found) {
  if (!found) return match;
  std::string ours;
  const evidence::Victim* worst = nullptr;
  for (const evidence::Victim& victim : found->victims) {
    if (victim.relation == evidence::Victim::Relation::ours) {
      ours += concat({" ", std::to_string(victim.process.id)});
    } else if (worst == nullptr || victim.relation < worst->relation) {
      worst = &victim;
    }
  }
  if (worst == nullptr && found->common_name.empty()) return std::nullopt;
  match.detail = worst != nullptr ? about(context, *worst) : concat({"It would kill any ", found->common_name, "."});
  match.replaces_why = worst != nullptr;
  if (!ours.empty()) {
    match.successor = concat({"Kill only what runs from this working tree: `kill", ours, "`."});
  } else if (worst != nullptr) {
    match.successor =
        "Leave it running: nothing that this finds runs from this working tree. If it is in the way, ask the user.";
  }
  return match;
}

}  // namespace

std::optional<Match> refine_kill_finds(const RuleContext& context, const Invocation& invocation, const Match& match) {
  const Invocation* const alone[] = {&invocation};
  return judge_victims(context, match, evidence::found_by(context.inspector, alone));
}

std::optional<Match> refine_kill_agent(const RuleContext& context, const Invocation& invocation,
                                       const Match& candidate) {
  if (only_probes(invocation) || invocation.machine != Machine::local) return std::nullopt;
  std::vector<std::int64_t> ids;
  for (const Word& operand : invocation.args.operands) {
    const Unknown* unknown = operand.leading_unknown();
    if (operand.parts.size() == 1 && unknown != nullptr && unknown->name == "PPID" && invocation.via == nullptr)
      return candidate;
    if (const std::optional<std::int64_t> id = parse_integer(operand.text)) ids.push_back(std::abs(*id));
  }
  const std::optional<RunningProcess> agent =
      ids.empty() ? std::nullopt : evidence::agent_among(context.inspector, ids);
  if (!agent) return std::nullopt;
  Match match = candidate;
  match.detail = concat({"It would kill ", agent->name, " (process ", std::to_string(agent->id), ")."});
  return match;
}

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
    const Invocation* search = search_behind(context, word);
    if (search == nullptr) continue;
    match.detail = concat({"It kills whatever ", search->name, " finds."});
    const std::vector<const Invocation*> pipeline = pipeline_behind(context, word);
    if (pipeline.empty() || !invocation.runs("kill") || invocation.machine != Machine::local) return match;
    if (auto stopped = judge_victims(context, match, evidence::found_by(context.inspector, pipeline))) return stopped;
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
