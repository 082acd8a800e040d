#include "evidence/git/pushes.hpp"

#include <algorithm>

#include "evidence/line/failures.hpp"
#include "rules/checks.hpp"

// The rules that look at what a push carries.
namespace argvet {
namespace {

bool can_look_at_push(const RuleContext& context, const Invocation& push) {
  return context.workspace != nullptr && !push.dormant && push.machine == Machine::local &&
         !evidence::is_ruled_out(context.inspector, push);
}

/// What `judge` makes of the push. If git fails, `unchecked`.
template <class Judge>
std::optional<Match> judge_push(const RuleContext& context, const Match& match, std::optional<Match> unchecked,
                                const Judge& judge) {
  if (!can_look_at_push(context, context.trace.at(match.invocation))) return std::nullopt;
  const auto began = std::chrono::steady_clock::now();
  const evidence::Look look(context.inspector, match.invocation);
  const auto answer = git::attempt([&] {
    const std::optional<evidence::Outgoing> push = evidence::Outgoing::of(look);
    return push ? judge(look, *push) : std::nullopt;
  });
  // A large push is no reason to call the command too complex.
  context.budget.postpone(std::chrono::steady_clock::now() - began);
  return answer.value_or(std::move(unchecked));
}

}  // namespace

std::optional<Match> refine_pushed_secret(const RuleContext& context, const Invocation& /*push*/, const Match& match) {
  Match unchecked = as_warning(match, "argvet could not read all that this push carries, so it may hold a secret.");
  unchecked.successor = "Push only commits that are known to hold none.";
  return judge_push(context, match, unchecked, [&](const evidence::Look& look, const evidence::Outgoing& push) {
    const evidence::PushedSecrets found = evidence::secrets_pushed(look, push);
    Match secret = match;
    secret.detail = concat({"It would push ", found.in_message, " in a commit message."});
    if (found.files.empty())
      return found.in_message.empty() ? keep_if(!found.is_complete, unchecked) : std::optional(secret);
    const evidence::PushedSecrets::File& first = found.files.front();
    std::vector<std::string> others;
    for (const auto& file : std::span(found.files).subspan(1)) others.push_back(file.path);
    secret.path = context.arena.keep(fixed_path(context.arena.keep_text(first.path)));
    secret.detail = concat({"It would push ", first.kind, " in ", evidence::listed(context.inspector, {first.path}),
                            others.empty() ? "" : ", and more in " + evidence::listed(context.inspector, others), "."});
    if (std::ranges::none_of(found.files, &evidence::PushedSecrets::File::is_committed))
      secret.successor = "Take it out of the file, or keep the file out of the commit.";
    return std::optional(secret);
  });
}

std::optional<Match> refine_pushed_deletion(const RuleContext& context, const Invocation& /*push*/,
                                            const Match& match) {
  return judge_push(context, match, std::nullopt, [&](const evidence::Look& look, const evidence::Outgoing& push) {
    const std::optional<evidence::MassDeletion> found = evidence::mass_deletion_pushed(look, push);
    if (!found) return std::optional<Match>();
    Match deletion = match;
    deletion.detail = concat({"It would push the deletion of ", std::to_string(found->paths.size()), " files",
                              found->is_most_of_tree ? ", most of the tree: " : ": ",
                              evidence::listed(context.inspector, found->paths), "."});
    return std::optional(deletion);
  });
}

std::optional<Match> refine_dropped_commits(const RuleContext& context, const Invocation& /*push*/,
                                            const Match& match) {
  Match unchecked = as_warning(match, "argvet could not check whose commits this push would drop.");
  return judge_push(context, match, unchecked, [&](const evidence::Look& /*look*/, const evidence::Outgoing& push) {
    const std::optional<evidence::DroppedCommits> found = evidence::commits_dropped(push);
    if (!found) return std::optional<Match>();
    Match dropped = match;
    dropped.detail = concat({"It would take ", evidence::commits_counted(found->count), " by someone else (",
                             shortened(found->author, 60), ") off ", found->branch, "."});
    return std::optional(dropped);
  });
}

}  // namespace argvet
