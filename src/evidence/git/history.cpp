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

/// Both are sorted as git lists files. What is not known counts as sharing.
bool share_a_file(const std::optional<Names>& left, const std::optional<Names>& right) {
  if (!left || !right) return true;
  return std::ranges::any_of(*left, [&](const std::string& name) { return std::ranges::binary_search(*right, name); });
}

/// The look's earlier git commands in this repository that are sure to have run.
std::vector<const Invocation*> sure_commands(const Look& look, const Repository& repository, Certainty least) {
  std::vector<const Invocation*> commands;
  for (const int index : look.earlier.indices()) {
    const Invocation& git = look.inspector.trace.at(index);
    if (!git.runs("git") || certainty_of(look.inspector.trace, index, look.index) < least) continue;
    const std::optional<Repository> own = Repository::of_command(look, git);
    if (own && own->top() == repository.top()) commands.push_back(&git);
  }
  return commands;
}

/// The commits to which the line first gives a new branch or tag, or that it merges or pushes.
Names kept_by_line(const Look& look, const Repository& repository, const Names& gone) {
  Names kept;
  const auto keep = [&](const Word& revision) {
    const std::string hash = revision.known() ? repository.hash_of(revision.text).value_or("") : "";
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
  if (!invocation.runs("git") || !args.operand_is(0, "branch|update-ref") || !args.has("-d|-D|--delete")) return true;
  if (args.operand_is(0, "update-ref")) {
    const bool is_branch =
        args.operands.size() > 1 && args.operands[1].known() && args.operands[1].text.starts_with(kHeads);
    if (is_branch) names.emplace_back(args.operands[1].text.substr(kHeads.size()));
    return is_branch;
  }
  for (const Word& name : args.operands_from(1)) {
    if (!name.known() || contains(name.text, '@') || name.text == "-") return false;
    names.emplace_back(name.text);
  }
  return true;
}

/// After a squash or a rebase the commits are the branch's own, but what they changed is not.
bool has_changes_of(const Repository& repository, const std::string& base, const std::string& tip) {
  const bool are_related =
      repository.count_commits({concat({base, "...", tip})}) != repository.count_commits({base, tip});
  return are_related &&
         !share_a_file(repository.differences(base, tip, "--merge-base"), repository.differences(base, tip));
}

/// `gone` are all the branches that the line deletes, which cannot vouch for each other.
Assessment look_at_branch(const Look& look, const Repository& repository, const std::string& name, const Names& gone) {
  const std::optional<std::string> tip = repository.hash_of(concat({kHeads, name}));
  if (!tip) return in_doubt();
  if (tip->empty()) return {};
  Names selection = {*tip, "--not", "--tags"};
  for (std::string& hash : kept_by_line(look, repository, gone)) selection.push_back(std::move(hash));
  if (!look.earlier.unlisted().forgets_remotes) selection.emplace_back("--remotes");
  for (const std::string& other : gone) selection.push_back("--exclude=" + escape_glob(other));
  selection.emplace_back("--branches");
  const std::optional<std::size_t> alone = repository.count_commits(selection);
  if (!alone) return in_doubt();
  if (*alone == 0) return {};
  if (repository.hash_of("HEAD") != tip && has_changes_of(repository, "HEAD", *tip))
    return {.held_by_git = concat({"The current branch has all the changes of ", name, ", in other commits."})};

  Stake stake{Stake::Kind::commits, repository.top(), true};
  stake.label = concat({commits_counted(*alone), " that only ", name, " holds"});
  if (SavedWork* saved = look.inspector.request.saved_work) stake.standing = saved->of_branch(repository.top(), name);
  return {.stakes = {stake}, .rescue = repository.tag_command(*tip)};
}

/// All but the current one, which git refuses to delete.
std::optional<Names> other_branches(const Repository& repository) {
  const std::optional<std::string> text = repository.ask({"rev-parse", "--symbolic", "--branches"});
  if (!text) return std::nullopt;
  const std::string current = repository.full_name_of("HEAD");
  Names names;
  for (const std::string_view name : Split(*text, '\n')) {
    if (concat({kHeads, name}) != current) names.emplace_back(name);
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
bool is_applied(const Repository& repository, const std::string& stash) {
  const std::string base = stash + "^1";
  const std::string staged = stash + "^2";
  if (repository.hash_of(stash + "^3") != "") return false;
  if (share_a_file(repository.differences(base, staged), repository.differences(staged, stash))) return false;
  const std::optional<Names> files = repository.differences(base, stash);
  if (!files || files->empty() || files->size() > 256) return false;
  Names comparison = {"diff-index", "--patch", stash, "--"};
  for (const std::string& file : *files) comparison.push_back(":(top,literal)" + file);
  return repository.ask(comparison) == "";
}

Assessment look_at_stash(const Look& look, const Repository& repository, std::size_t position) {
  const std::string name = concat({"stash@{", std::to_string(position), "}"});
  const std::optional<std::string> hash = repository.hash_of(name);
  const std::optional<Names> files = repository.differences(name + "^1", name);
  if (!hash || !files) return in_doubt();
  Names selection = kept_by_line(look, repository, {});
  selection.insert(selection.begin(), {*hash, "--not", "--branches", "--tags"});
  if (repository.count_commits(selection) == 0U) return {};

  Names paths;
  for (const std::string& file : *files) paths.push_back(concat({repository.top(), "/", file}));
  Stake stake{Stake::Kind::stash, repository.top()};
  stake.label = paths.empty() ? name : concat({name, " (changes in ", listed(look.inspector, paths), ")"});
  if (SavedWork* saved = look.inspector.request.saved_work) stake.standing = saved->of_stash(repository.top(), *hash);
  return {.stakes = {stake}, .rescue = repository.tag_command(*hash)};
}

/// The position of the stash that `git stash drop` or `git stash apply` is about.
std::optional<std::size_t> stash_position(const Arguments& args) {
  std::string_view number = args.operands.size() > 2 ? args.operands[2].text : "0";
  if (number.starts_with("stash@{") && number.ends_with('}')) number = number.substr(7, number.size() - 8);
  const std::optional<std::int64_t> position = is_digits(number) ? parse_integer(number) : std::nullopt;
  return position ? std::optional(static_cast<std::size_t>(*position)) : std::nullopt;
}

/// What a stash holds that the line itself makes.
Assessment look_at_new_stash(const Look& look, const Repository& repository, const Arguments& push) {
  const bool takes_untracked = push.has("-u|--include-untracked");
  const auto changes =
      repository.changes({}, takes_untracked ? Repository::Listing::each_untracked_file : Repository::Listing::tracked);
  if (!changes || push.has("-a|--all")) return in_doubt();
  Assessment found{.doubt = look.earlier.doubt_about(repository.top())};
  for (const Change& change : *changes) {
    if (look.workspace.own_entry_at(change.path) != Workspace::Entry::file) continue;
    found.stakes.push_back(look.stake(change.tracked() ? Stake::Kind::changes : Stake::Kind::untracked, change.path));
  }
  return found;
}

}  // namespace

Assessment look_at_branch_deletion(const Look& look, const Repository& repository) {
  Names names;
  Names gone;
  const bool is_exact = add_deleted(look.invocation, names);
  for (const Invocation* earlier : look.earlier.invocations()) {
    if (!add_deleted(*earlier, gone) && is_exact) return in_doubt();
  }
  if (!is_exact) {
    const auto is_merged = [&](const Word& word) { return is_merged_branch(look.inspector.trace, word); };
    if (gone.empty() && std::ranges::all_of(look.invocation.args.operands_from(1), is_merged)) return {};
    const std::optional<Names> all =
        look.invocation.args.operand_is(0, "branch") ? other_branches(repository) : std::nullopt;
    if (!all || all->size() > kMostRefs) return in_doubt();
    names = *all;
  }
  gone.insert(gone.end(), names.begin(), names.end());

  Assessment found{.sweeps = !is_exact, .overstated = !is_exact};
  for (const std::string& name : names) found.add(look_at_branch(look, repository, name, gone));
  for (Stake& stake : found.stakes) stake.named = is_exact;
  // The commits of a squashed branch do go, which is worth a word.
  found.sweeps = found.sweeps || !found.held_by_git.empty();
  if (look.earlier.unlisted().changes_branches) found.raise(Doubt::earlier_write);
  return found;
}

Assessment look_at_remote_deletion(const Look& look, const Repository& repository) {
  const Arguments& args = look.invocation.args;
  if (args.operands.size() < 3 || !std::ranges::all_of(args.operands, &Word::known)) return in_doubt();
  const std::string remote = concat({"refs/remotes/", args.operands[1].text, "/"});
  Names trunks;
  const std::string trunk = Branches(look.inspector, look.index).default_of(args.operands[1].text).value_or("main");
  for (const std::string& ref : {remote + trunk, remote + "master", concat({kHeads, trunk})}) {
    if (!repository.hash_of(ref).value_or("").empty()) trunks.push_back(ref);
  }
  std::string names;
  for (const Word& refspec : args.operands_from(2)) {
    std::string_view name = refspec.text;
    if (!name.starts_with(':') && !args.has("-d|--delete")) continue;
    if (name.starts_with(':')) name.remove_prefix(1);
    if (name.starts_with(kHeads)) name.remove_prefix(kHeads.size());
    const std::string tip = repository.hash_of(concat({remote, name})).value_or("");
    if (tip.empty() || trunks.empty() || name == trunk || matches_one_of(name, kLongLivedBranches)) return in_doubt();
    Names selection = {tip, "--not"};
    selection.insert(selection.end(), trunks.begin(), trunks.end());
    if (repository.count_commits(selection) != 0U && !has_changes_of(repository, trunks.front(), tip))
      return in_doubt();
    names += concat({names.empty() ? "" : ", ", name});
  }
  return {.held_by_git = concat({"As of the last fetch, all of ", names, " is merged."})};
}

Assessment look_at_stash_drop(const Look& look, const Repository& repository) {
  const Arguments& args = look.invocation.args;
  const UnlistedChanges& before = look.earlier.unlisted();
  const std::optional<std::string> latest = repository.hash_of("refs/stash");
  const auto count = latest && !latest->empty() ? repository.count_commits({"--walk-reflogs", "refs/stash"}) : 0;
  const std::optional<std::size_t> position = stash_position(args);
  if (!latest || !count) return in_doubt();

  const bool drops_one = args.operand_is(1, "drop") && position && !before.changes_stash;
  if (drops_one) {
    if (*position >= *count) return {};
    const std::string name = concat({"stash@{", std::to_string(*position), "}"});
    const auto applies = [&](const Invocation* git) {
      return git->args.operand_is(1, "apply") && stash_position(git->args) == position;
    };
    const bool files_stay = !before.changes_files && !before.tidies && look.earlier.touches().empty();
    if (std::ranges::any_of(sure_commands(look, repository, Certainty::succeeded), applies) ||
        (files_stay && is_applied(repository, name)))
      return {.held_by_git = concat({"The working tree holds the changes of ", name, "."})};
    return look_at_stash(look, repository, *position);
  }
  if (*count > kMostRefs) return in_doubt();
  Assessment found{.overstated = args.operand_is(1, "drop")};
  std::size_t reshuffles = 0;
  for (const Invocation* git : look.earlier.invocations()) {
    if (!git->runs("git") || !unlisted_changes_of(*git, false).changes_stash) continue;
    ++reshuffles;
    if (pushes_stash(git->args)) found.add(look_at_new_stash(look, repository, git->args));
  }
  // The one stash that the line has made is the one on top.
  if (args.operand_is(1, "drop") && position == 0U && reshuffles == 1 && !found.stakes.empty()) {
    found.overstated = false;
    return found;
  }
  for (std::size_t each = 0; each < *count; ++each) found.add(look_at_stash(look, repository, each));
  return found;
}

}  // namespace argvet::evidence
