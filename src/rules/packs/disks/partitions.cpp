#include "rules/checks.hpp"

namespace argvet {

std::optional<Match> refine_written_partitions(const RuleContext& /*context*/, const Invocation& invocation,
                                               const Match& match) {
  // The editors change nothing before the answer `w`.
  return keep_if(invocation.input != nullptr && (!invocation.input->known() || contains(invocation.input->text, 'w')),
                 match);
}

}  // namespace argvet
