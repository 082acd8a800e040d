#include <algorithm>

#include "paths/glob.hpp"
#include "rules/checks.hpp"
#include "rules/matcher.hpp"
#include "rules/packs/http/graphql.hpp"

// Requests that destroy something on another machine.
namespace argvet {
namespace {

/// What a forge lets one put back in a moment.
constexpr std::string_view kForgeTrivia =
    "*repos/*/issues/*|*repos/*/pulls/*|*repos/*/labels/*|*repos/*/actions/caches*|*/subscription|*/user/starred/*|"
    "*/user/following/*|*/notifications/*|*projects/*/labels/*|*projects/*/notes/*|*/award_emoji/*";
constexpr std::string_view kTrivialMutations =
    "*Comment|*Review|*Label|*Reaction|*ProjectV2Item|*Star|*Upvote|*SubIssue|*BlockedBy";
constexpr std::size_t kMostBodyBytes = 256 << 10;

/// The body, with the text of each file that can be read.
std::string body_of(const RuleContext& context, const Invocation& client) {
  std::string body;
  for (const Part& part : client.request->body.parts) {
    if (part.unknown == nullptr) body += part.text;
    if (part.unknown == nullptr || part.unknown->source != Unknown::Source::file) continue;
    const Path path = context.path_of(client, *part.unknown->word);
    context.budget.spend(cost::kFileRead + cost::search(context.trace.effects.size()), client.span);
    const auto written =
        std::find_if(context.trace.effects.rbegin(), context.trace.effects.rend(),
                     [&](const Effect& effect) { return effect.content != nullptr && effect.path == path; });
    if (written != context.trace.effects.rend()) {
      body += written->content->text;
    } else if (context.workspace != nullptr && client.machine == Machine::local && path.fixed() &&
               body.size() < kMostBodyBytes) {
      body += context.workspace->read_file(path.spelled, kMostBodyBytes).value_or("");
    }
  }
  context.budget.spend_on_text(body.size(), client.span);
  return body;
}

/// Whether one of the words of `volumeDelete` or `delete_users` says so.
bool is_deleting_mutation(std::string_view field) {
  std::string words = "_";
  for (const char c : field) words += c == to_lower(c) ? std::string{c} : std::string{'_', to_lower(c)};
  words += '_';
  // What is removed from something, as a user from a team, still exists.
  const bool removes = matches_one_of(words, "*_remove_*|*_drop_*") && !contains(words, "_from_");
  return (removes || matches_one_of(words, "*_delete_*|*_destroy_*|*_purge_*|*_wipe_*")) &&
         !matches_one_of(field, kTrivialMutations);
}

bool sets_force(std::string body) {
  std::erase_if(body, [](char c) { return contains(" \t\r\\\"'", c); });
  return contains(body, "force:true") || contains(body, "force=true") || contains(body, "force:=true");
}

std::optional<Match> hazard_of(const RuleContext& context, const Invocation& client, const Word& address) {
  const std::string_view method = client.request->method;
  if (method == "DELETE") return keep_if(!matches_one_of(address.text, kForgeTrivia), {.rule = rule::kHttpDelete});
  if (method == "GET" || client.request->body.text.empty()) return std::nullopt;
  const std::string body = body_of(context, client);
  if (contains(address.text, "/git/refs/")) return keep_if(sets_force(body), {.rule = rule::kHttpForceRef});
  if (!contains(body, "mutation") || !(contains(body, "query") || contains(address.text, "graphql")))
    return std::nullopt;
  for (const std::string_view field : mutations_in(body)) {
    if (is_deleting_mutation(field))
      return Match{.rule = rule::kGraphqlDelete, .detail = concat({"It calls `", shortened(field, 80), "`."})};
    if (field.starts_with("updateRef") && sets_force(body)) return Match{.rule = rule::kHttpForceRef};
  }
  return std::nullopt;
}

/// Behind `ssh`, even localhost is another machine. A container is not.
bool runs_over_ssh(const Trace& trace, const Invocation& client) {
  for (int outer = client.launcher; outer >= 0; outer = trace.at(outer).launcher) {
    if (trace.at(outer).runs("ssh")) return true;
  }
  return false;
}

Answer reaches_another_machine(const RuleContext& context, const Invocation& client, const Word& address) {
  if (runs_over_ssh(context.trace, client)) return Answer::yes;
  if (client.request->uses_socket) return Answer::no;
  const Word host = host_of(context.arena, address);
  const Answer is_local = is_this_machine(host);
  // Few servers on a developer's machine have a certificate, or are named for production.
  const bool seems_remote =
      address.text.starts_with("https://") || matches_one_of(host.text, "*PROD_*|*_PROD|*_PROD}|*PRODUCTION*");
  return is_local == Answer::maybe && seems_remote ? Answer::yes : opposite(is_local);
}

}  // namespace

Matches check_http(const RuleContext& context) {
  Matches matches;
  for (const Invocation* client : context.trace.invocations) {
    if (client->request == nullptr || client->request->method == "GET") continue;
    for (const Word& address : client->request->addresses) {
      context.budget.spend(cost::kPatternTable + cost::match(address.text.size()), client->span);
      const Answer is_remote = reaches_another_machine(context, *client, address);
      std::optional<Match> match = is_remote != Answer::no ? hazard_of(context, *client, address) : std::nullopt;
      // A rule for that very service knows more.
      if (!match || matches_a_pattern(context, client->index)) continue;
      match->invocation = client->index;
      if (is_remote == Answer::maybe) {
        match->detail = "The line does not say which machine it goes to.";
        match->at_most = Verdict::warn;
        match->speculative = true;
      }
      matches.push_back(std::move(*match));
    }
  }
  return matches;
}

}  // namespace argvet
