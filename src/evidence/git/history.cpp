#include "evidence/git/history.hpp"

#include <algorithm>

#include "evidence/git/branches.hpp"
#include "evidence/line/conditions.hpp"
#include "paths/glob.hpp"

namespace argvet::evidence {
namespace {

using Names = std::vector<std::string>;

constexpr std::string_view kHeads = "refs/heads/";
/// Deployments and people follow these by name, whatever they hold.
constexpr std::string_view kLongLivedBranches =
    "main|master|trunk|develop|development|dev|staging|prod|production|stable|gh-pages|release*";
/// Each costs a few runs of git.
constexpr std::size_t kMostRefs = 12;

using Differences = std::vector<git::Difference>;

bool share_a_file(const Differences& left, const Differences& right) {
  return std::ranges::any_of(left, [&](const git::Difference& file) {
    return std::ranges::binary_search(right, file.path, {}, &git::Difference::path);
  });
}

/// The look's earlier git commands in this repository that are sure to have run.
std::vector<const Invocation*> sure_commands(const Look& look, const WorkingTree& repository, Certainty least) {
  std::vector<const Invocation*> commands;
  for (const int index : look.earlier.indices()) {
    const Invocation& git = look.inspector.trace.at(index);
    if (!git.runs("git") || certainty_of(look.inspector.trace, index, look.index) < least) continue;
    const std::optional<WorkingTree> own = WorkingTree::of_command(look, git);
    if (own && own->top() == repository.top()) commands.push_back(&git);
  }
  return commands;
}

/// The commits to which the line first gives a new branch or tag, or that it merges or pushes.
Names kept_by_line(const Look& look, const WorkingTree& repository, const Names& gone) {
  Names kept;
  const auto keep = [&](const Word& revision) {
    const std::string hash = revision.known() ? repository.git().resolve(revision.text) : "";
    if (!hash.empty()) kept.push_back(hash);
  };
  for (const Invocation* git : sure_commands(look, repository, Certainty::succeeded)) {
    const Arguments& args = git->args;
    const bool names_anew = args.operand_is(0, "branch|tag") && args.operands.size() == 3 && args.options.empty() &&
                            std::ranges::count(gone, args.operands[1].text) == 0;
    const bool pushes =
        args.operand_is(0, "push") && args.operands.size() == 3 && !args.has("-d|--delete|-n|--dry-run");
    if (names_anew || pushes) keep(args.operands[2]);
    if (args.operand_is(0, "merge") && args.operands.size() == 2) keep(args.operands[1]);
  }
  return kept;
}

/// Adds the branches that the command deletes, and returns whether the line fixes them all.
bool add_deleted(const Invocation& invocation, Names& names) {
  const Arguments& args = invocation.args;
  const bool is_refs = args.operand_is(0, "refs") && args.operand_is(1, "delete");
  if (!invocation.runs("git") || !(is_refs || (args.operand_is(0, "branch|update-ref") && args.has("-d|-D|--delete"))))
    return true;
  if (!args.operand_is(0, "branch")) {
    const std::span<const Word> refs = args.operands_from(is_refs ? 2 : 1);
    const bool is_branch = !refs.empty() && refs.front().known() && refs.front().text.starts_with(kHeads);
    if (is_branch) names.emplace_back(refs.front().text.substr(kHeads.size()));
    return is_branch;
  }
  for (const Word& name : args.operands_from(1)) {
    if (!name.known() || contains(name.text, '@') || name.text == "-") return false;
    names.emplace_back(name.text);
  }
  return true;
}

/// After a squash or a rebase the commits are the branch's own, but what they changed is not.
bool has_changes_of(const WorkingTree& repository, const std::string& base, const std::string& tip) {
  const git::Repository& git = repository.git();
  const std::string fork = git.merge_base(base, tip);
  return !fork.empty() && !share_a_file(git.differences(fork, tip), git.differences(base, tip));
}

/// `gone` are all the branches that the line deletes, which cannot vouch for each other.
Assessment look_at_branch(const Look& look, const WorkingTree& repository, const std::string& name, const Names& gone) {
  const std::string tip = repository.git().resolve(concat({kHeads, name}));
  if (tip.empty()) return {};
  Names keepers = kept_by_line(look, repository, gone);
  keepers.insert(keepers.end(), {Commits::kTags, Commits::kBranches});
  if (!look.earlier.unlisted().forgets_remotes) keepers.emplace_back(Commits::kRemotes);
  const std::size_t alone = repository.git().count({{tip}, keepers, gone});
  if (alone == 0) return {};
  if (repository.git().resolve("HEAD") != tip && has_changes_of(repository, "HEAD", tip))
    return {.held_by_git = concat({"The current branch has all the changes of ", name, ", in other commits."})};

  Loss loss{Loss::Kind::commits, repository.top(), true};
  loss.label = concat({commits_counted(alone), " that only ", name, " holds"});
  if (SavedWork* saved = look.inspector.request.saved_work) loss.status = saved->of_branch(repository.top(), name);
  return {.losses = {loss}, .rescue = repository.tag_command(tip)};
}

/// All but the current one, which git refuses to delete.
Names other_branches(const WorkingTree& repository) {
  const std::string current = repository.git().full_name_of("HEAD");
  Names names;
  for (const git::Ref& ref : repository.git().refs()) {
    if (ref.name.starts_with(kHeads) && ref.name != current) names.push_back(ref.name.substr(kHeads.size()));
  }
  return names;
}

/// Whether `word` holds only names that `git branch --merged` lists, without the branch that they are merged into.
bool is_merged_branch(const Trace& trace, const Word& word) {
  if (word.parts.size() != 1) return false;
  std::string filters;
  for (const Invocation* producer : trace.producers_of(word)) {
    const Arguments& args = producer->args;
    if (producer->has(Trait::relays_input)) {
      for (const Word& each : producer->argv) filters += each.text;
      continue;
    }
    if (!producer->runs("git") || !args.globals.empty() || !args.operand_is(0, "branch") || !args.has("--merged") ||
        args.has("-r|--remotes|-a|--all"))
      return false;
    const Word* base = args.operands.size() > 1 ? &args.operands[1] : args.value("--merged");
    return base == nullptr || base->is("HEAD") || base->text.starts_with("origin/") || contains(filters, base->text);
  }
  return false;
}

/// Whether the working tree holds just what the stash does, as after `git stash apply`.
bool is_applied(const WorkingTree& repository, const std::string& stash) {
  const std::string base = stash + "^1";
  const std::string staged = stash + "^2";
  const git::Repository& git = repository.git();
  if (!git.resolve(stash + "^3").empty()) return false;
  if (share_a_file(git.differences(base, staged), git.differences(staged, stash))) return false;
  Pathspecs files;
  for (const git::Difference& file : git.differences(base, stash)) files.push_back(git::literal(file.path));
  return !files.empty() && files.size() <= 256 && git.has_files_of(stash, files);
}

Assessment look_at_stash(const Look& look, const WorkingTree& repository, std::size_t position) {
  const std::string name = concat({"stash@{", std::to_string(position), "}"});
  const std::string hash = repository.git().stashes().at(position).commit;
  Names keepers = kept_by_line(look, repository, {});
  keepers.insert(keepers.end(), {Commits::kBranches, Commits::kTags});
  if (repository.git().count({{hash}, keepers}) == 0) return {};

  Names paths;
  for (const git::Difference& file : repository.git().differences(hash + "^1", hash))
    paths.push_back(join(repository.top(), file.path));
  Loss loss{Loss::Kind::stash, repository.top()};
  loss.label = paths.empty() ? name : concat({name, " (changes in ", listed(look.inspector, paths), ")"});
  if (SavedWork* saved = look.inspector.request.saved_work) loss.status = saved->of_stash(repository.top(), hash);
  return {.losses = {loss}, .rescue = repository.tag_command(hash)};
}

/// The position of the stash that `git stash drop` or `git stash apply` is about.
std::optional<std::size_t> stash_position(const Arguments& args) {
  std::string_view number = args.operands.size() > 2 ? args.operands[2].text : "0";
  if (number.starts_with("stash@{") && number.ends_with('}')) number = number.substr(7, number.size() - 8);
  const std::optional<std::int64_t> position = is_digits(number) ? parse_integer(number) : std::nullopt;
  return position ? std::optional(static_cast<std::size_t>(*position)) : std::nullopt;
}

/// What a stash holds that the line itself makes.
Assessment look_at_new_stash(const Look& look, const WorkingTree& repository, const Arguments& push) {
  const bool takes_untracked = push.has("-u|--include-untracked");
  const auto changes = repository.changes({}, takes_untracked ? Scope::each_untracked_file : Scope::tracked);
  if (push.has("-a|--all")) return in_doubt();
  Assessment found{.doubt = look.earlier.doubt_about(repository.top())};
  for (const Change& change : changes) {
    if (look.workspace.own_entry_at(change.path) != Workspace::Entry::file) continue;
    found.losses.push_back(look.loss_of(change.tracked() ? Loss::Kind::changes : Loss::Kind::untracked, change.path));
  }
  return found;
}

}  // namespace

Assessment look_at_branch_deletion(const Look& look, const WorkingTree& repository) {
  Names names;
  Names gone;
  const bool is_exact = add_deleted(look.invocation, names);
  for (const Invocation* earlier : look.earlier.invocations()) {
    if (!add_deleted(*earlier, gone) && is_exact) return in_doubt();
  }
  if (!is_exact) {
    const auto is_merged = [&](const Word& word) { return is_merged_branch(look.inspector.trace, word); };
    if (gone.empty() && std::ranges::all_of(look.invocation.args.operands_from(1), is_merged)) return {};
    if (!look.invocation.args.operand_is(0, "branch")) return in_doubt();
    names = other_branches(repository);
    if (names.size() > kMostRefs) return in_doubt();
  }
  gone.insert(gone.end(), names.begin(), names.end());

  Assessment found{.sweeps = !is_exact, .overstated = !is_exact};
  for (const std::string& name : names) found.add(look_at_branch(look, repository, name, gone));
  for (Loss& loss : found.losses) loss.named = is_exact;
  // The commits of a squashed branch do go, which is worth a word.
  found.sweeps = found.sweeps || !found.held_by_git.empty();
  if (look.earlier.unlisted().changes_branches) found.raise(Doubt::earlier_write);
  return found;
}

Assessment look_at_remote_deletion(const Look& look, const WorkingTree& repository) {
  const Arguments& args = look.invocation.args;
  if (args.operands.size() < 3 || !std::ranges::all_of(args.operands, &Word::known)) return in_doubt();
  const std::string remote = concat({"refs/remotes/", args.operands[1].text, "/"});
  Names trunks;
  const std::string trunk = Branches(look.inspector, look.index).default_of(args.operands[1].text).value_or("main");
  for (const std::string& ref : {remote + trunk, remote + "master", concat({kHeads, trunk})}) {
    if (!repository.git().resolve(ref).empty()) trunks.push_back(ref);
  }
  std::string names;
  for (const Word& refspec : args.operands_from(2)) {
    std::string_view name = refspec.text;
    if (!name.starts_with(':') && !args.has("-d|--delete")) continue;
    if (name.starts_with(':')) name.remove_prefix(1);
    if (name.starts_with(kHeads)) name.remove_prefix(kHeads.size());
    const std::string tip = repository.git().resolve(concat({remote, name}));
    if (tip.empty() || trunks.empty() || name == trunk || matches_one_of(name, kLongLivedBranches)) return in_doubt();
    if (repository.git().count({{tip}, trunks}) != 0 && !has_changes_of(repository, trunks.front(), tip))
      return in_doubt();
    names += concat({names.empty() ? "" : ", ", name});
  }
  return {.held_by_git = concat({"As of the last fetch, all of ", names, " is merged."})};
}

Assessment look_at_stash_drop(const Look& look, const WorkingTree& repository) {
  const Arguments& args = look.invocation.args;
  const UnlistedChanges& before = look.earlier.unlisted();
  const std::size_t count = repository.git().stashes().size();
  const std::optional<std::size_t> position = stash_position(args);

  const bool drops_one = args.operand_is(1, "drop") && position && !before.changes_stash;
  if (drops_one) {
    if (*position >= count) return {};
    const std::string name = concat({"stash@{", std::to_string(*position), "}"});
    const auto applies = [&](const Invocation* git) {
      return git->args.operand_is(1, "apply") && stash_position(git->args) == position;
    };
    const bool files_stay = !before.changes_files && !before.removes_files && look.earlier.touches().empty();
    if (std::ranges::any_of(sure_commands(look, repository, Certainty::succeeded), applies) ||
        (files_stay && is_applied(repository, name)))
      return {.held_by_git = concat({"The working tree holds the changes of ", name, "."})};
    return look_at_stash(look, repository, *position);
  }
  if (count > kMostRefs) return in_doubt();
  Assessment found{.overstated = args.operand_is(1, "drop")};
  std::size_t reshuffles = 0;
  for (const Invocation* git : look.earlier.invocations()) {
    if (!git->runs("git") || !unlisted_changes_of(*git, false).changes_stash) continue;
    ++reshuffles;
    if (pushes_stash(git->args)) found.add(look_at_new_stash(look, repository, git->args));
  }
  // The one stash that the line has made is the one on top.
  if (args.operand_is(1, "drop") && position == 0U && reshuffles == 1 && !found.losses.empty()) {
    found.overstated = false;
    return found;
  }
  for (std::size_t each = 0; each < count; ++each) found.add(look_at_stash(look, repository, each));
  return found;
}

}  // namespace argvet::evidence
