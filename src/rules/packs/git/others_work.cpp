#include "evidence/git/shared_tree.hpp"
#include "evidence/line/unlisted_changes.hpp"
#include "rules/checks.hpp"

namespace argvet {

std::optional<Match> refine_others_work(const RuleContext& context, const Invocation& invocation, const Match& match) {
  const bool stashes = invocation.args.operand_is(0, "stash");
  if (context.workspace == nullptr || context.request.saved_work == nullptr || invocation.dormant ||
      (stashes && !evidence::pushes_stash(invocation.args)))
    return std::nullopt;
  const evidence::SweptFiles swept = evidence::files_swept_by(evidence::Look(context.inspector, match.invocation));
  if (swept.others.empty()) return std::nullopt;

  Match found = match;
  found.detail = concat({"It would ", stashes ? "stash" : "commit", " another conversation's changes in ",
                         evidence::listed(context.inspector, swept.others), "."});
  std::string paths = " --";
  for (const std::string& path : swept.own) paths += " " + evidence::path_word(context.inspector, path);
  const std::string command =
      stashes ? concat({"git stash push", swept.has_untracked_own ? " -u" : "", paths})
              : concat({swept.has_untracked_own ? "git add" + paths + " && " : "", "git commit -m MESSAGE", paths});
  found.successor =
      swept.own.empty()
          ? "None of those files holds only this conversation's work. Wait for the other to finish, or ask the user."
          : concat({"Name only your own files: `", command, "`."});
  return found;
}

}  // namespace argvet
