#include "evidence/git/work.hpp"

#include <algorithm>
#include <set>

#include "evidence/files/targets.hpp"
#include "paths/paths.hpp"

namespace argvet::evidence {
namespace {

constexpr std::size_t kMostExpandedPathspecs = 64;
constexpr std::size_t kMostConflictBytes = 4 << 20;

/// The tracked files whose contents differ from those in `revision`. Nothing if there is no such revision.
std::optional<std::set<std::string>> files_unlike(const WorkingTree& repository, const std::string& revision) {
  if (repository.git().resolve(revision).empty()) return std::nullopt;
  std::set<std::string> files;
  for (const std::string& name : repository.git().files_unlike(revision)) files.insert(join(repository.top(), name));
  return files;
}

}  // namespace

Assessment look_at_git(const Look& look, GitQuestion* question) {
  const auto found = ask_git(look.inspector, [&] { return WorkingTree::all_of_command(look); });
  if (!found || !*found) return in_doubt(look.inspector.git_failed() ? Doubt::look_failed : Doubt::unclear);
  const std::vector<WorkingTree> trees = found.value_or(std::nullopt).value_or(std::vector<WorkingTree>());
  Assessment whole;
  for (const WorkingTree& tree : trees) {
    Assessment part =
        ask_git(look.inspector, [&] { return question(look, tree); }).value_or(in_doubt(Doubt::look_failed));
    whole.sweeps = part.sweeps || trees.size() > 1;
    whole.add(std::move(part));
  }
  return whole;
}

Selection selection_of(const Look& look, const WorkingTree& repository, std::span<const Word> operands) {
  const auto is_unknown = [](const Word& word) { return word.has(Part::Kind::unknown); };
  if (look.invocation.args.has("--pathspec-from-file|--stdin") || std::ranges::any_of(operands, is_unknown))
    return {.exact = false};
  Selection selection;
  for (const Word& word : operands) {
    // The shell has the first go at a pattern, and git gets it only if nothing matches.
    std::optional<std::vector<std::string>> matches;
    if (!word.known() && look.invocation.args.globals.empty()) {
      matches = entries_named(
          look, resolve(look.inspector.arena, word, look.invocation.directory, look.inspector.request.environment));
    }
    if (matches && !matches->empty() && matches->size() <= kMostExpandedPathspecs) {
      for (const std::string& path : *matches) selection.pathspecs.push_back(":(literal)" + path);
      continue;
    }
    selection.pathspecs.emplace_back(word.text);
    const std::string path = normal_path(repository.directory(), word.text);
    const std::string real = normal_path(look.workspace.real_path(parent_of(path)), base_name(path));
    if (look.workspace.own_entry_at(real) == Workspace::Entry::file) selection.files.push_back(real);
  }
  return selection;
}

void drop_merge_results(const Look& look, const WorkingTree& repository, std::vector<Change>& changes) {
  constexpr std::string_view kOtherSides = "MERGE_HEAD|REBASE_HEAD|CHERRY_PICK_HEAD";
  const bool is_under_way = repository.has_state(kOtherSides) || repository.has_state("REVERT_HEAD") ||
                            std::ranges::any_of(changes, &Change::unmerged);
  if (changes.empty() || !is_under_way) return;
  const auto drop_those_like = [&](std::string_view revision) {
    const auto unlike = files_unlike(repository, std::string(revision));
    if (unlike)
      std::erase_if(changes,
                    [&](const Change& change) { return !change.has_two_versions() && !unlike->contains(change.path); });
    return unlike.has_value();
  };
  // AUTO_MERGE is the tree as git left it, conflict markers and all. Where git wrote none, the markers have to tell.
  if (!drop_those_like("AUTO_MERGE")) {
    std::erase_if(changes, [&](const Change& change) {
      return change.unmerged() &&
             contains(look.workspace.read_file(change.path, kMostConflictBytes).value_or(""), "<<<<<<< ");
    });
  }
  for (const std::string_view side : Split(kOtherSides, '|')) {
    if (!changes.empty() && repository.has_state(side)) drop_those_like(side);
  }
  if (!changes.empty()) drop_those_like("HEAD");
}

}  // namespace argvet::evidence
