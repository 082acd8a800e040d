#include "workspace/git.hpp"

#include <algorithm>
#include <cstdlib>

#include "base/text.hpp"
#include "paths/paths.hpp"
#include "workspace/process.hpp"

namespace argvet {
namespace {

constexpr std::size_t kMostOutputBytes = 64 << 20;
constexpr std::size_t kMostRuns = 100;

struct Reader {
  std::string_view command;
  /// First arguments that keep it from writing or from starting other programs, written "a|b".
  std::string_view precautions;
  /// It compares files with the index, for which git would pass them through their filters.
  bool uses_filters = false;
};

constexpr Reader kReaders[] = {
    {"cat-file"},
    {"config", "--list|-z"},
    {"diff-index", "--no-ext-diff|--no-textconv|--no-renames|--ignore-submodules=dirty", true},
    {"diff-tree", "--no-ext-diff|--no-textconv|--no-renames"},
    {"grep", "--no-textconv|--no-recurse-submodules|--no-color"},
    {"ls-files"},
    {"rev-list"},
    {"rev-parse"},
    // To look into a submodule, git would start itself there, with that repository's filters.
    {"status", "--ignore-submodules=dirty|--no-renames", true},
    {"worktree", "list|--porcelain"},
};

/// Only what leads to the user's own configuration is passed on, for its ignore files and trusted folders.
std::vector<std::string> environment_for(const std::string& top) {
  std::vector<std::string> environment = {"LC_ALL=C",
                                          "GIT_OPTIONAL_LOCKS=0",
                                          "GIT_NO_LAZY_FETCH=1",
                                          "GIT_ALLOW_PROTOCOL=",
                                          "GIT_TERMINAL_PROMPT=0",
                                          "GIT_TRACE2=0",
                                          "GIT_TRACE2_EVENT=0",
                                          "GIT_TRACE2_PERF=0",
                                          concat({"GIT_CEILING_DIRECTORIES=", parent_of(top)})};
  for (const char* name : {"HOME", "PATH", "XDG_CONFIG_HOME", "GIT_CONFIG_GLOBAL", "GIT_CONFIG_SYSTEM",
                           "GIT_CONFIG_NOSYSTEM", "DEVELOPER_DIR"}) {
    if (const char* value = std::getenv(name)) environment.push_back(concat({name, "=", value}));
  }
  return environment;
}

}  // namespace

std::optional<ProcessSpec> git_process(const std::string& top) {
  const std::optional<std::string> program = find_on_path("git");
  if (!program) return std::nullopt;
  return ProcessSpec{.argv = {*program, "--no-pager", "-c", "core.fsmonitor=", "-c", "core.hooksPath=/dev/null"},
                     .environment = environment_for(top)};
}

std::optional<Workspace::GitOutput> Git::run(const std::string& top, const std::string& directory,
                                             const std::vector<std::string>& arguments) {
  if (arguments.empty()) return std::nullopt;
  const Reader* reader = std::ranges::find(kReaders, arguments.front(), &Reader::command);
  if (reader == std::end(kReaders)) return std::nullopt;

  std::vector<std::string> words = {"-C", directory};
  if (reader->uses_filters && !switch_off_filters(top, words)) return std::nullopt;
  words.push_back(arguments.front());
  for (const std::string_view option : Split(reader->precautions, '|')) words.emplace_back(option);
  words.insert(words.end(), arguments.begin() + 1, arguments.end());
  return start(top, words);
}

/// git has no switch for all filters, so each one that is configured is set to nothing. A filtered file that was
/// touched then counts as changed, which errs on the safe side.
bool Git::switch_off_filters(const std::string& top, std::vector<std::string>& options) {
  const auto keys = start(top, {"-C", top, "config", "-z", "--name-only", "--get-regexp", "^filter\\."});
  if (!keys || keys->status > 1 || contains(keys->text, '=')) return false;
  for (const std::string_view key : Split(keys->text, '\0')) options.insert(options.end(), {"-c", concat({key, "="})});
  return true;
}

std::optional<Workspace::GitOutput> Git::start(const std::string& top, const std::vector<std::string>& arguments) {
  const auto [answer, is_new] = answers_.try_emplace(arguments);
  if (!is_new || answers_.size() > kMostRuns) return answer->second;
  std::optional<ProcessSpec> spec = git_process(top);
  if (!spec) return std::nullopt;

  const auto began = std::chrono::steady_clock::now();
  spec->deadline = began + time_left_;
  spec->most_bytes = kMostOutputBytes;
  spec->argv.insert(spec->argv.end(), arguments.begin(), arguments.end());
  std::optional<ProcessResult> result = run_process(*spec);
  time_left_ -= std::chrono::steady_clock::now() - began;
  if (result) answer->second = {result->status, std::move(result->output)};
  return answer->second;
}

}  // namespace argvet
