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
std::optional<std::set<std::string>> files_unlike(const Repository& repository, const std::string& revision) {
  if (repository.hash_of(revision).value_or("").empty()) return std::nullopt;
  const std::optional<std::string> text = repository.ask({"diff-index", "--numstat", "-z", revision, "--", ":/"});
  if (!text) return std::nullopt;
  std::set<std::string> files;
  // Each line is "ADDED\tDELETED\tPATH". A file that was only touched has two zeros.
  for (const std::string_view line : Split(*text, '\0')) {
    if (!line.starts_with("0\t0\t"))
      files.insert(normal_path(repository.top(), line.substr(line.find('\t', line.find('\t') + 1) + 1)));
  }
  return files;
}

}  // namespace

Assessment look_at_git(const Look& look, GitQuestion* question) {
  const std::optional<std::vector<Repository>> repositories = Repository::all_of_command(look);
  Assessment whole = in_doubt(repositories ? Doubt::none : Doubt::unclear);
  for (const Repository& repository : repositories.value_or(std::vector<Repository>{})) {
    Assessment part = question(look, repository);
    whole.sweeps = part.sweeps || repositories->size() > 1;
    whole.add(std::move(part));
  }
  if (whole.doubt == Doubt::unclear && look.inspector.git_failed()) whole.doubt = Doubt::look_failed;
  return whole;
}

Selection selection_of(const Look& look, const Repository& repository, std::span<const Word> operands) {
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

void drop_merge_results(const Look& look, const Repository& repository, std::vector<Change>& changes) {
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
