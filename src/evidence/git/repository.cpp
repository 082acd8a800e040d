#include "evidence/git/repository.hpp"

#include <algorithm>

#include "base/git_settings.hpp"
#include "paths/glob.hpp"
#include "paths/paths.hpp"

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

std::optional<Repository> Repository::of_command(const Look& look, const Invocation& git, Overrides overrides) {
  const auto neutral_option = [&](const Option& option) {
    return is_neutral(option) || (option.name == "-c" && overrides == Overrides::read_by_caller);
  };
  const auto neutral_variable = [](const Assignment& assignment) { return !steers_git_variable(assignment.name); };
  const auto redirects = [](const Invocation* earlier) { return redirects_git(*earlier); };
  if (git.machine != Machine::local || std::ranges::any_of(look.earlier.invocations(), redirects)) return std::nullopt;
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

std::optional<std::vector<Repository>> Repository::all_of_command(const Look& look) {
  const Invocation& git = look.invocation;
  const Invocation* launcher = git.launcher >= 0 ? &look.inspector.trace.at(git.launcher) : nullptr;
  const auto moves_on = [&](const Invocation* each) {
    return each->launcher == git.launcher && each->runs("cd|pushd");
  };
  if (launcher != nullptr && launcher->runs("git") && launcher->args.operand_is(1, "foreach") &&
      git.args.globals.empty() && git.environment.empty() &&
      std::ranges::none_of(look.earlier.invocations(), moves_on)) {
    const std::optional<Repository> outer = of_command(look, *launcher);
    const bool recursive = std::ranges::any_of(launcher->argv, [](const Word& word) { return word.is("--recursive"); });
    return outer ? outer->submodules({}, recursive) : std::nullopt;
  }
  const std::optional<Repository> only = of_command(look, git);
  return only ? std::optional(std::vector<Repository>{*only}) : std::nullopt;
}

std::string_view Repository::relative(std::string_view path) const {
  return path.substr(std::min(path.size(), top_ == "/" ? 1 : top_.size() + 1));
}

std::optional<std::vector<Change>> Repository::changes(const Pathspecs& pathspecs, Listing listing) const {
  const bool everything = listing == Listing::everything;
  const auto text = ask(with_pathspecs({"status", "--porcelain", "-z",
                                        everything                    ? "-unormal"
                                        : listing == Listing::tracked ? "-uno"
                                                                      : "-uall",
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

std::optional<std::vector<Repository>> Repository::submodules(const Pathspecs& pathspecs, bool recursive) const {
  const std::optional<Index> tracked = index(pathspecs);
  if (!tracked) return std::nullopt;
  std::vector<Repository> found;
  for (const std::string_view name : tracked->submodules) {
    const std::string path = normal_path(top_, name);
    if (look_->workspace.own_entry_at(path + "/.git") == Workspace::Entry::missing) continue;
    found.push_back(Repository(*look_, path, path));
    if (!recursive) continue;
    const auto inner = found.back().submodules({}, true);
    if (!inner) return std::nullopt;
    found.insert(found.end(), inner->begin(), inner->end());
  }
  return found;
}

bool Repository::has_state(std::string_view names) const {
  std::string folder = top_ + "/.git";
  if (const auto link = look_->workspace.read_file(folder, 4096); link && link->starts_with("gitdir:")) {
    folder = normal_path(top_, trim(std::string_view(*link).substr(link->find(':') + 1)));
  }
  for (const std::string_view name : Split(names, '|')) {
    if (look_->workspace.own_entry_at(normal_path(folder, name)) != Workspace::Entry::missing) return true;
  }
  return false;
}

bool Repository::can_stash() const {
  const auto stops_stash = [](const Change& change) { return change.unmerged() || change.unstaged == 'A'; };
  const std::optional<std::vector<Change>> all = changes({}, Listing::tracked);
  return all && std::ranges::none_of(*all, stops_stash) && !has_state("index.lock") &&
         !hash_of("HEAD").value_or("").empty();
}

Assessment Repository::commits_adrift() const {
  const std::optional<std::size_t> count = count_commits({"HEAD", "--not", "--branches", "--tags", "--remotes"});
  if (!count) return in_doubt(Doubt::look_failed);
  if (*count == 0) return in_doubt(look_->earlier.unlisted().changes_branches ? Doubt::earlier_write : Doubt::none);
  Stake stake{.kind = Stake::Kind::commits, .path = top_, .label = commits_counted(*count) + " that no branch holds"};
  if (SavedWork* saved = look_->inspector.request.saved_work) stake.standing = saved->of_branch(top_, "HEAD");
  return {.stakes = {stake}};
}

std::string Repository::command() const {
  const std::string start = look_->workspace.real_path(look_->inspector.working_tree());
  return top_ == start ? "git" : "git -C " + path_word(look_->inspector, top_);
}

std::string Repository::tag_command(std::string_view hash) const {
  const std::string_view abbreviated = hash.substr(0, 12);
  return concat({command(), " tag saved-", abbreviated, " ", abbreviated});
}

std::optional<std::string> Repository::ask(const std::vector<std::string>& arguments) const {
  std::optional<std::string> text = look_->workspace.git_text(directory_, arguments);
  if (!text) look_->inspector.note_git_failure();
  return text;
}

std::string commits_counted(std::size_t count) { return std::to_string(count) + (count == 1 ? " commit" : " commits"); }

}  // namespace argvet::evidence
