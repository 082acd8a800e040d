#include <algorithm>

#include "rules/checks.hpp"

// Telling the verb of a cloud's client from its other words.
namespace argvet {

std::optional<Match> refine_deleting_verb(const RuleContext& /*context*/, const Invocation& invocation,
                                          const Match& match) {
  constexpr std::string_view kDeleting =
      "delete|del|rm|bulk-delete|delete-instances|delete-all|delete-now|batch-delete|delete-version|"
      "delete-dangerous|delete-selective|destroy|purge|rebuild|terminate";
  constexpr std::string_view kOthers =
      "help|find|list|ls|describe|show|get|read|tail|query|wait|create|update|set|put|set-policy|publish|call|invoke|"
      "execute|ssh";
  // Without such a word, the pattern has matched by its options.
  const std::span<const Word> words = invocation.args.operands;
  // In doctl, `d` stands for `delete`, but first for the groups `databases` and `compute droplet`.
  const std::size_t groups = std::min<std::size_t>(invocation.args.operand_is(0, "compute") ? 2 : 1, words.size());
  const bool has_letters = invocation.runs("doctl");
  const auto verb = std::ranges::find_if(words, [&](const Word& word) {
    return word.is(kDeleting) || (has_letters && word.is("d") && &word >= words.data() + groups);
  });
  if (verb == words.end()) return keep_if(!has_letters, match);
  // gcloud also has a group that is named `deploy`.
  const std::size_t group = invocation.args.operand_is(0, "alpha|beta") ? 1 : 0;
  return keep_if(std::none_of(words.begin(), verb,
                              [&](const Word& word) {
                                return word.is(kOthers) || (word.is("deploy") && &word != words.data() + group);
                              }),
                 match);
}

}  // namespace argvet
