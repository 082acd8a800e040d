#include <algorithm>
#include <chrono>

#include "git/repository.hpp"
#include "paths/glob.hpp"
#include "paths/paths.hpp"
#include "proof/line.hpp"

namespace argvet::proof {
namespace {

constexpr std::chrono::milliseconds kGitPatience{1000};
constexpr std::size_t kMostRepositories = 20;

/// The other variables move the repository, or start a program. argvet's own runs of git get the `GIT_CONFIG` ones.
constexpr std::string_view kPlainGitVariables =
    "GIT_AUTHOR_*|GIT_COMMITTER_*|GIT_*EDITOR|GIT_PAGER|GIT_SSH*|GIT_SSL_*|GIT_ASKPASS|GIT_TERMINAL_PROMPT|GIT_LFS_*|"
    "GIT_PS1_*|GIT_MERGE_AUTOEDIT|GIT_OPTIONAL_LOCKS|GIT_CONFIG_NOSYSTEM|GIT_CONFIG_GLOBAL|GIT_CONFIG_SYSTEM|"
    "GIT_CONFIG_COUNT|GIT_CONFIG_KEY_*|GIT_CONFIG_VALUE_*";

/// Unless they are off. A partial clone fetches what it lacks.
constexpr std::string_view kActiveSettings =
    "core.fsmonitor|core.alternaterefscommand|log.showsignature|"
    "remote.*.promisor|extensions.partialclone|trace2.*target|hook.*.event";
constexpr std::string_view kFormatSettings = "format.pretty|pretty.*|branch.sort|tag.sort";
/// `git status` and `git diff` write the index.
constexpr std::string_view kIndexHook = "post-index-change";

bool is_off(std::string_view value) { return value.empty() || is_one_of(lower_case(value), "false|no|off|0"); }

bool is_plain_pager(std::string_view value) {
  return is_off(value) ||
         (matches_one_of(value, "cat|more|less|less -*|true") && value.find_first_of("$`;|&<>()\n") == npos);
}

void check_pagers(const Line& line, const git::Repository& repository) {
  for (const char* name : {"GIT_PAGER", "PAGER"}) {
    const auto variable = line.claim.variables.find(name);
    require(variable == line.claim.variables.end() || is_plain_pager(variable->second), {name, " names a program"});
  }
  for (const git::Setting& setting : repository.all_settings()) {
    require(!matches_one_of(setting.key, "core.pager|pager.*") || is_plain_pager(setting.value),
            {"git's ", setting.key, " names a program"});
  }
}

void check_setting(Line& line, const git::Repository& repository, const std::string& own_folder,
                   const git::Setting& setting) {
  Workspace& workspace = *line.claim.workspace;
  const std::string key = lower_case(setting.key);
  const std::string& value = setting.value;
  bool is_plain = true;
  if (matches_one_of(key, "diff.external|diff.*.command|diff.*.textconv")) {
    is_plain = value.empty();
  } else if (matches_one_of(key, kActiveSettings)) {
    is_plain = key.starts_with("hook.") ? value != kIndexHook : is_off(value);
  } else if (matches_one_of(key, kFormatSettings)) {
    is_plain = !contains(value, "%G") && !contains(value, "signature");
  } else if (is_one_of(key, "diff.submodule|log.diffmerges")) {
    is_plain = !is_one_of(value, "diff|remerge|r");
  } else if (key == "core.worktree") {
    is_plain = workspace.real_path(value.starts_with('/') ? value : join(own_folder, value)) == repository.top();
  } else if (key == "core.hookspath") {
    const std::string folder = value.starts_with("~/")  ? join(line.claim.environment.home, value.substr(2))
                               : value.starts_with('/') ? value
                                                        : join(repository.top(), value);
    is_plain = !matches_one_of(value, "~[!/]*|%*|:*") && !line.files.exists(join(folder, kIndexHook));
  } else if (matches_one_of(key, "filter.*.*")) {
    // git-lfs sets its filter for every repository, and it runs only where a file's attributes ask for it.
    const std::string name = setting.key.substr(7, setting.key.rfind('.') - 7);
    is_plain = repository.index({concat({":(top,attr:filter=", name, ")"})}).entries.empty();
  }
  require(is_plain, {"git's ", setting.key, " may start a program or lead elsewhere"});
}

void check_repository(Line& line, const git::Repository& repository) {
  if (!line.checked_repositories.insert(repository.top()).second) return;
  require(line.checked_repositories.size() <= kMostRepositories, {"it reaches too many repositories"});
  const git::Names folders = git::folders_of(*line.claim.workspace, repository.top());
  require(!folders.empty(), {"it runs git outside a repository"});
  require(!line.files.exists(concat({folders.back(), "/hooks/", kIndexHook})), {"git has the hook ", kIndexHook});
  for (const git::Setting& setting : repository.all_settings())
    check_setting(line, repository, folders.front(), setting);
  // git looks into each submodule, under that one's settings.
  const git::Index index = repository.index();
  for (const git::Index::Entry& entry : index.entries) {
    if (!entry.is_submodule()) continue;
    const std::string top = join(repository.top(), entry.path);
    if (line.files.exists(join(top, ".git"))) check_repository(line, *repository_at(line, top));
  }
}

}  // namespace

std::shared_ptr<git::Repository> repository_at(Line& line, const std::string& directory) {
  if (!line.git_deadline) line.git_deadline = std::chrono::steady_clock::now() + kGitPatience;
  std::shared_ptr<git::Repository> repository = line.claim.workspace->repository(directory, line.git_deadline);
  require(repository != nullptr, {"it runs git outside a repository"});
  // A folder that holds the files of a bare repository is one to git, with settings that anybody can commit.
  for (std::string_view folder = directory; is_below(folder, repository->top()); folder = parent_of(folder))
    require(!line.files.exists(join(folder, "HEAD")), {"it may run git in a bare repository"});
  return repository;
}

void check_git_settings(Line& line, const std::string& directory, bool may_page) {
  for (const auto& [name, value] : line.claim.variables)
    require(!name.starts_with("GIT_") || matches_one_of(name, kPlainGitVariables), {name, " is set"});
  if (line.claim.workspace == nullptr) return;
  const std::shared_ptr<git::Repository> repository = repository_at(line, directory);
  check_repository(line, *repository);
  if (may_page) check_pagers(line, *repository);
}

}  // namespace argvet::proof
