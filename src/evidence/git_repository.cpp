#include "evidence/git_repository.hpp"

#include <algorithm>

#include "base/git_settings.hpp"
#include "base/glob.hpp"
#include "base/paths.hpp"

namespace argvet::evidence {
namespace {

std::vector<std::string> with_pathspecs(std::vector<std::string> arguments, const Pathspecs& pathspecs) {
  arguments.emplace_back("--");
  arguments.insert(arguments.end(), pathspecs.begin(), pathspecs.end());
  return arguments;
}

/// Whether a look, which runs without it, sees what the command does.
bool is_neutral(const Option& global) {
  if (global.name != "-c") return is_one_of(global.name, "-C|-P|--no-pager|--no-optional-locks|--no-advice");
  return global.value != nullptr && matches_one_of(global.value->text, "user.*|color.*|advice.*|core.pager=*");
}

bool is_neutral(const Assignment& assignment) {
  return !matches_one_of(assignment.name, "GIT_*|HOME") ||
         matches_one_of(assignment.name, "GIT_PAGER|GIT_EDITOR|GIT_AUTHOR_*|GIT_COMMITTER_*|GIT_TERMINAL_PROMPT");
}

}  // namespace

bool Index::holds(std::string_view path) const {
  if (path.empty() || std::ranges::binary_search(files, path)) return !files.empty();
  const std::string folder = concat({path, "/"});
  const auto next = std::ranges::lower_bound(files, std::string_view(folder));
  return next != files.end() && next->starts_with(folder);
}

std::optional<Repository> Repository::around(const Look& look, std::string_view directory) {
  std::optional<std::string> top = look.workspace.working_tree_of(directory);
  if (!top) return std::nullopt;
  return Repository(look, std::move(*top), directory);
}

std::optional<Repository> Repository::of_command(const Look& look, Overrides overrides) {
  const Invocation& git = look.invocation;
  const auto neutral_option = [&](const Option& option) {
    return is_neutral(option) || (option.name == "-c" && overrides == Overrides::read_by_caller);
  };
  const auto neutral_variable = [](const Assignment& assignment) { return is_neutral(assignment); };
  if (git.machine != Machine::local) return std::nullopt;
  if (!std::ranges::all_of(git.args.globals, neutral_option) ||
      !std::ranges::all_of(git.environment, neutral_variable)) {
    return std::nullopt;
  }
  std::string directory = git.directory.fixed() ? look.workspace.real_path(git.directory.text) : "";
  for (const Option& global : git.args.globals) {
    if (global.name != "-C") continue;
    if (global.value == nullptr || !global.value->known()) return std::nullopt;
    const std::string_view next = global.value->text;
    if (next.starts_with('/')) directory = "/";
    if (!directory.empty()) directory = look.workspace.real_path(concat({directory, "/", next}));
  }
  if (directory.empty() || look.workspace.entry_at(directory) != Workspace::Entry::directory) return std::nullopt;

  // Something else may stand there by then.
  const auto replaces = [&](const Earlier::Touch& touch) {
    return touch.effect->access == Access::move && touch.effect->path.may_name(directory);
  };
  if (look.earlier.may_redirect(directory) || std::ranges::any_of(look.earlier.touches(), replaces))
    return std::nullopt;
  return around(look, directory);
}

std::string_view Repository::relative(std::string_view path) const {
  return path.substr(std::min(path.size(), top_ == "/" ? 1 : top_.size() + 1));
}

std::optional<std::vector<Change>> Repository::changes(const Pathspecs& pathspecs, Listing listing) const {
  const bool everything = listing == Listing::everything;
  const auto text = ask(with_pathspecs({"status", "--porcelain", "-z", everything ? "-unormal" : "-uno",
                                        everything ? "--ignored=matching" : "--ignored=no"},
                                       pathspecs));
  if (!text) return std::nullopt;
  std::vector<Change> changes;
  for (const std::string_view line : Split(*text, '\0')) {
    if (line.size() < 4) return std::nullopt;
    changes.push_back({normal_path(top_, line.substr(3)), line[0], line[1]});
  }
  return changes;
}

std::optional<Index> Repository::index(const Pathspecs& pathspecs) const {
  auto text = ask(with_pathspecs({"ls-files", "-z", "-v", "--stage", "--full-name"},
                                 pathspecs.empty() ? Pathspecs{":/"} : pathspecs));
  if (!text) return std::nullopt;
  Index index{std::make_unique<const std::string>(std::move(*text))};
  // Each line is "TAG MODE HASH STAGE\tPATH".
  for (const std::string_view line : Split(*index.text, '\0')) {
    const std::size_t tab = line.find('\t');
    if (tab == npos) return std::nullopt;
    const std::string_view path = index.files.emplace_back(line.substr(tab + 1));
    if (line.substr(1).starts_with(" 160000")) index.submodules.push_back(path);
    if (line[0] != 'H' && line[0] != 'M') index.unwatched.push_back(path);
  }
  return index;
}

std::optional<std::vector<std::string>> Repository::differences(std::string_view from, std::string_view to,
                                                                std::string_view option,
                                                                const Pathspecs& pathspecs) const {
  const auto text = ask(with_pathspecs({"diff-tree", "-r", "-z", "--name-only", std::string(option), "--end-of-options",
                                        std::string(from), std::string(to)},
                                       pathspecs.empty() ? Pathspecs{":/"} : pathspecs));
  if (!text) return std::nullopt;
  std::vector<std::string> files;
  for (const std::string_view file : Split(*text, '\0')) files.emplace_back(file);
  return files;
}

std::optional<std::string> Repository::hash_of(std::string_view revision) const {
  if (revision.starts_with('-')) return std::nullopt;
  const auto output = look_->workspace.git(directory_, {"rev-parse", "--verify", "--quiet", std::string(revision)});
  if (output && output->status <= 1) return std::string(trim(output->text));
  look_->inspector.note_git_failure();
  return std::nullopt;
}

std::string Repository::full_name_of(std::string_view name) const {
  const auto output =
      look_->workspace.git(directory_, {"rev-parse", "--verify", "--quiet", "--symbolic-full-name", std::string(name)});
  if (!output || output->status > 1) look_->inspector.note_git_failure();
  return output && output->status == 0 ? std::string(trim(output->text)) : "";
}

std::optional<std::vector<std::string>> Repository::settings(std::string_view key) const {
  const std::optional<std::string> text = ask({"config"});
  if (!text) return std::nullopt;
  return git_settings_in(*text, key);
}

std::optional<std::size_t> Repository::count_commits(const std::vector<std::string>& selection) const {
  std::vector<std::string> arguments = {"rev-list", "--count"};
  arguments.insert(arguments.end(), selection.begin(), selection.end());
  const auto text = ask(with_pathspecs(std::move(arguments), {}));
  const auto count = text ? parse_integer(trim(*text)) : std::nullopt;
  return count ? std::optional(static_cast<std::size_t>(*count)) : std::nullopt;
}

std::optional<std::string> Repository::ask(const std::vector<std::string>& arguments) const {
  std::optional<std::string> text = look_->workspace.git_text(directory_, arguments);
  if (!text) look_->inspector.note_git_failure();
  return text;
}

std::string commits_counted(std::size_t count) { return std::to_string(count) + (count == 1 ? " commit" : " commits"); }

}  // namespace argvet::evidence
