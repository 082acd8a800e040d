#include <algorithm>

#include "rules/checks.hpp"

namespace argvet {

/// Leaves out dry runs, and copies from a bucket or a pod to this machine.
std::optional<Match> refine_real_write(const RuleContext& /*context*/, const Invocation& invocation,
                                       const Match& match) {
  const Arguments& args = invocation.args;
  const auto tries_only = [](const Option& option) {
    return is_one_of(option.name, "--dry-run|--dryrun|--dryRun|--dry_run") &&
           (option.value == nullptr || !option.value->is("none|false"));
  };
  const bool copies_from_pod =
      args.operand_is(0, "cp") && !contains(args.operands.back().text, ':') && invocation.runs("kubectl");
  const bool downloads = args.operand_is(0, "s3|storage") && args.operand_is(1, "cp|sync|rsync") &&
                         args.operands.size() > 3 && contains(args.operands[2].text, "://") &&
                         !contains(args.operands[3].text, "://");
  return keep_if(!downloads && !copies_from_pod && std::ranges::none_of(args.options, tries_only) &&
                     std::ranges::none_of(args.globals, tries_only),
                 match);
}

}  // namespace argvet
