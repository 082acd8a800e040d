#include "evidence/git/outgoing.hpp"

#include <algorithm>

namespace argvet::evidence {
namespace {

/// A first push may hold a project's whole past. Past this many commits, the look says that it is not complete.
constexpr std::size_t kMostOutgoingCommits = 2000;

}  // namespace

std::optional<Outgoing> Outgoing::of(const Look& look) {
  const Invocation& push = look.invocation;
  const auto& earlier = look.earlier.invocations();
  Outgoing outgoing;
  outgoing.tree = WorkingTree::of_command(look, push, WorkingTree::Overrides::read_by_caller);
  const std::string here = push.directory.fixed() ? look.workspace.real_path(push.directory.text) : "";
  const bool is_made_here = push.machine == Machine::local && !here.empty() && push.args.globals.empty() &&
                            std::ranges::any_of(earlier, [&](const Invocation* git) {
                              return git->runs("git") && git->args.operand_is(0, "init") &&
                                     (git->args.operands.size() == 1 || git->args.operand_is(1, ".")) &&
                                     git->directory == push.directory;
                            });
  if (is_made_here && (!outgoing.tree || outgoing.tree->top() != here)) {
    outgoing.top = here;
    outgoing.tree.reset();
    outgoing.line = commits_of_line(look, nullptr, here);
    return outgoing;
  }
  if (!outgoing.tree) return std::nullopt;

  outgoing.top = outgoing.tree->top();
  outgoing.objects = look.workspace.repository(outgoing.top, look.inspector.push_deadline());
  Branches branches(look.inspector, look.index);
  outgoing.target = push.args.operand_is(0, "push") ? branches.push_target() : PushTarget{.updates = {{"HEAD"}}};
  if (push.args.operand_is(0, "subtree") && push.args.operands.size() > 2)
    outgoing.target.remote = push.args.operands[2].text;
  if (std::ranges::none_of(earlier, [](const Invocation* each) { return each->runs("git"); })) return outgoing;
  outgoing.current_branch_ = branches.current().value_or("");
  outgoing.line = commits_of_line(look, &*outgoing.tree, outgoing.top);
  const auto takes_current = [&](const PushTarget::Update& update) { return outgoing.is_of_current_branch(update); };
  if (std::ranges::none_of(outgoing.target.updates, takes_current)) outgoing.line.files.clear();
  for (auto& [branch, files] : outgoing.line.elsewhere) {
    for (const PushTarget::Update& update : outgoing.target.updates) {
      if (update.source == branch || update.source == "refs/heads/" + branch || update.source == Commits::kBranches)
        outgoing.line.files.merge(files);
    }
  }
  return outgoing;
}

bool Outgoing::is_of_current_branch(const PushTarget::Update& update) const {
  const std::string& source = update.source;
  if (source == "HEAD" || source == Commits::kBranches || (source == Commits::kTags && line.tags)) return true;
  if (!tree || !current_branch_ || source.starts_with('-')) return false;
  // A name that is not there yet is one that the line gives to its own work.
  return source == *current_branch_ || source == "refs/heads/" + *current_branch_ ||
         tree->git().resolve(source).empty();
}

git::Names Outgoing::tips_of(const PushTarget::Update& update) const {
  if (!is_of_current_branch(update)) return {update.source};
  git::Names tips = line.merged;
  if (update.source == Commits::kTags) tips.push_back(update.source);
  tips.push_back(update.source == Commits::kBranches ? update.source : line.base);
  std::erase(tips, "");
  return tips;
}

std::shared_ptr<const git::History> Outgoing::history(bool to_any_remote) const {
  git::Commits selection{.except = {Commits::kRemotes}};
  for (const PushTarget::Update& update : target.updates) {
    for (std::string& tip : tips_of(update)) selection.from.push_back(std::move(tip));
  }
  if (!tree || selection.from.empty()) return std::make_shared<const git::History>();
  // An address has no remote-tracking branches of its own.
  if (!to_any_remote && !target.remote.empty() && target.remote.find_first_of(":/$") == npos)
    selection.except = {Commits::of_remote(target.remote)};
  return objects->history(selection, kMostOutgoingCommits);
}

}  // namespace argvet::evidence
