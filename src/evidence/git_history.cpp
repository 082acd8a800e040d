#include "evidence/git_history.hpp"

#include <algorithm>

#include "base/glob.hpp"
#include "evidence/git_repository.hpp"

namespace argvet::evidence {
namespace {

using Loss = Assessment::Loss;
using Names = std::vector<std::string>;

/// Both are sorted as git lists files. What is not known counts as sharing.
bool share_a_file(const std::optional<Names>& left, const std::optional<Names>& right) {
  if (!left || !right) return true;
  return std::ranges::any_of(*left, [&](const std::string& name) { return std::ranges::binary_search(*right, name); });
}

/// Adds the branches that the command deletes, and returns whether the line fixes them all.
bool add_deleted(const Invocation& invocation, Names& names) {
  const Arguments& args = invocation.args;
  if (!invocation.runs("git") || !args.operand_is(0, "branch") || !args.has("-d|-D|--delete")) return true;
  for (const Word& name : args.operands_from(1)) {
    if (!name.known() || contains(name.text, '@') || name.text == "-") return false;
    names.emplace_back(name.text);
  }
  return true;
}

/// `gone` are all the branches that the line deletes, which cannot vouch for each other.
Assessment look_at_branch(const Look& look, const Repository& repository, std::string_view name, const Names& gone) {
  const std::optional<std::string> tip = repository.hash_of(concat({"refs/heads/", name}));
  if (!tip) return {};
  if (tip->empty()) return {Loss::nothing};
  Names selection = {*tip, "--not", "--tags"};
  if (!look.earlier.side_effects().forgets_remotes) selection.emplace_back("--remotes");
  for (const std::string& other : gone) selection.push_back("--exclude=" + escape_glob(other));
  selection.emplace_back("--branches");
  const std::optional<std::size_t> alone = repository.count_commits(selection);
  if (!alone) return {};
  if (*alone == 0) return {Loss::nothing};

  // After a squash or a rebase the commits are the branch's own, but what they changed is not.
  const std::optional<std::string> head = repository.hash_of("HEAD");
  if (head && head != tip && repository.count_commits({"HEAD..." + *tip}) != repository.count_commits({"HEAD", *tip}) &&
      !share_a_file(repository.differences("HEAD", *tip, "--merge-base"), repository.differences("HEAD", *tip))) {
    return {Loss::recoverable, concat({"The current branch has all the changes of ", name, ", in other commits."})};
  }
  return {Loss::real, concat({"It would lose ", commits_counted(*alone), " that only ", name, " holds."})};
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

}  // namespace

Assessment look_at_branch_deletion(const Look& look) {
  const std::optional<Repository> repository = Repository::of_command(look);
  Names names;
  if (!repository || !add_deleted(look.invocation, names)) return {};

  Names gone = names;
  for (const Invocation* earlier : look.earlier.invocations()) {
    if (!add_deleted(*earlier, gone)) return {};
  }
  if (look.earlier.side_effects().changes_branches) return {};

  Assessment worst{Loss::nothing};
  for (const std::string& name : names) {
    Assessment assessment = look_at_branch(look, *repository, name, gone);
    if (assessment.loss >= Loss::unknown) return assessment;
    if (assessment.loss > worst.loss) worst = std::move(assessment);
  }
  return worst;
}

Assessment look_at_stash_drop(const Look& look) {
  const Arguments& args = look.invocation.args;
  const SideEffects& before = look.earlier.side_effects();
  const std::optional<Repository> repository = Repository::of_command(look);
  if (!repository || before.changes_stash) return {};
  const std::optional<std::string> latest = repository->hash_of("refs/stash");
  if (!latest) return {};
  if (latest->empty()) return {Loss::nothing};
  const std::optional<std::size_t> count = repository->count_commits({"--walk-reflogs", "refs/stash"});
  if (!count) return {};

  std::string_view number = args.operands.size() > 2 ? args.operands[2].text : "0";
  if (number.starts_with("stash@{") && number.ends_with('}')) number = number.substr(7, number.size() - 8);
  const std::optional<std::int64_t> position = is_digits(number) ? parse_integer(number) : std::nullopt;
  if (!position) return {};
  if (static_cast<std::size_t>(*position) >= *count) return {Loss::nothing};
  const std::string stash = concat({"stash@{", number, "}"});
  const std::size_t others = args.operand_is(1, "clear") ? *count - 1 : 0;

  const bool files_stay = !before.changes_files && !before.tidies && look.earlier.touches().empty();
  if (others == 0 && files_stay && is_applied(*repository, stash)) {
    return {Loss::recoverable, concat({"The working tree holds the changes of ", stash, "."})};
  }
  const std::optional<Names> files = repository->differences(stash + "^1", stash);
  if (!files) return {};
  Names paths;
  for (const std::string& file : *files) paths.push_back(concat({repository->top(), "/", file}));
  return {Loss::real, concat({"It would drop ", stash, paths.empty() ? "" : " (changes in " + look.listed(paths) + ")",
                              others == 0 ? "" : " and " + std::to_string(others) + " more", "."})};
}

}  // namespace argvet::evidence
