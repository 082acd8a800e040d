#include <algorithm>

#include "saves/timeline/git_versions.hpp"
#include "saves/timeline/grading.hpp"
#include "saves/timeline/overlap.hpp"

namespace argvet::saves {
namespace {

constexpr std::size_t kMostOtherRefs = 500;

/// Whether the files hold the stash's work now, as after `git stash pop`. Throws git::GitError.
bool was_applied(const git::Repository& git, const std::string& stash, Time since) {
  std::vector<git::Difference> files = git.differences(stash + "^", stash);
  if (!git.resolve(stash + "^3").empty()) {
    for (git::File& file : git.files_of(stash + "^3")) files.push_back({file.path, {}, file.version});
  }
  GitVersions versions(&git);
  for (const git::Difference& file : files) {
    versions.want(file.before.id);
    versions.want(file.after.id);
  }
  return std::ranges::all_of(files, [&](const git::Difference& file) {
    const std::string path = join(git.top(), file.path);
    const std::string* stashed = versions.bytes(file.after.id);
    const std::string* base = versions.bytes(file.before.id);
    const std::optional<std::string> now = bytes_of(path, GitVersions::kMostBytes);
    if (stashed == nullptr || !now) return file.after.id.empty() != status_of(path).has_value();
    const Shortfall missing = shortfall(*stashed, *now, base != nullptr ? *base : "");
    if (missing.work == 0) return base == nullptr || *now != *base || *base == *stashed;
    // The call may have gone on to edit what it applied.
    const bool is_written = status_of(path).value_or(FileStatus()).changed >= since;
    return is_written ? !missing.has_lost_half_the_work() : missing.work_lost == 0;
  });
}

}  // namespace

Harm harm_to_git_folder(const Finding& finding) {
  if (base_name(parent_of(finding.path)) != "worktrees") return Harm::loss;
  // A linked worktree's folder holds no commits, but a detached HEAD may be all that leads to some.
  const std::string& commit = finding.view->tree.detached_head;
  if (commit.empty()) return Harm::replaceable;
  const git::Repository shared(std::string(parent_of(parent_of(finding.path))),
                               std::chrono::steady_clock::now() + std::chrono::seconds(1));
  const auto alone = git::attempt([&] { return shared.count({{commit}, {git::Commits::kAllRefs}}); });
  return alone == 0U ? Harm::replaceable : Harm::loss;
}

Harm harm_to_ref(const Finding& finding, bool takes_files, bool was_checked_out) {
  const Change& change = finding.change;
  const git::Repository& git = *finding.view->git;
  if (change.key.kind == Key::Kind::stash)
    return git::attempt([&] { return was_applied(git, change.before.object, finding.step->time); }) == true
               ? Harm::edit
               : Harm::loss;
  const bool is_deleted = change.after.is_absent();
  if (change.key.name.starts_with("refs/tags/")) {
    const auto is_plain = [&] { return git.resolve(change.before.object + "^{}") == change.before.object; };
    if (is_deleted || git::attempt(is_plain) != true) return Harm::loss;
  }
  const auto is_held_by = [&](git::Names holders) {
    return git::attempt([&] { return git.count({{change.before.object}, std::move(holders)}); }) == 0U;
  };
  if (is_held_by({git::Commits::kAllRefs})) return is_deleted ? Harm::replaceable : Harm::edit;
  if (is_deleted || !is_held_by({git::Commits::kReflogs})) return Harm::loss;
  // Only the reflog has the commits. An amend or a rebase has carried their work on, in commits of the branch's own.
  git::Names others{change.before.object};
  for (const auto& [key, state] : finding.view->entries) {
    if (!was_checked_out && key.kind == Key::Kind::ref && key != change.key && others.size() < kMostOtherRefs)
      others.push_back(state.object);
  }
  if (git::attempt([&] { return git.count({{change.after.object}, others}); }) != 0U) return Harm::edit;
  // After `git reset --soft` the files have the work.
  return !was_checked_out ? Harm::loss : takes_files ? Harm::slight : Harm::edit;
}

}  // namespace argvet::saves
