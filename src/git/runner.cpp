#include "git/runner.hpp"

#include <cstdlib>
#include <utility>

#include "base/text.hpp"
#include "paths/paths.hpp"

namespace argvet::git {
namespace {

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
  const auto pass_on = [&](const std::string& name) {
    const char* value = std::getenv(name.c_str());
    if (value != nullptr) environment.push_back(concat({name, "=", value}));
    return value != nullptr;
  };
  for (const char* name : {"HOME", "PATH", "XDG_CONFIG_HOME", "GIT_CONFIG_GLOBAL", "GIT_CONFIG_SYSTEM",
                           "GIT_CONFIG_NOSYSTEM", "GIT_CONFIG_COUNT", "DEVELOPER_DIR"}) {
    pass_on(name);
  }
  for (int i = 0; pass_on("GIT_CONFIG_KEY_" + std::to_string(i)); ++i) pass_on("GIT_CONFIG_VALUE_" + std::to_string(i));
  return environment;
}

}  // namespace

/// git has no switch for all filters, or for the hooks in its configuration, so each one is set to nothing. A filtered
/// file that was touched then counts as changed, which errs on the safe side.
std::vector<std::string> Runner::options_against_programs(const std::string& top, std::optional<Deadline> deadline) {
  std::vector<std::string> options;
  const std::string settings = run(top, top, {.arguments = {"config", "--list", "-z"}}, deadline).output;
  for (const std::string_view setting : Split(settings, '\0')) {
    const std::string_view key = setting.substr(0, setting.find('\n'));
    if (!key.starts_with("filter.") && !(key.starts_with("hook.") && key.ends_with(".event"))) continue;
    if (contains(key, '=')) throw GitError(concat({"git's setting ", key, " cannot be switched off"}));
    options.insert(options.end(), {"-c", concat({key, "="})});
  }
  return options;
}

ProcessResult Runner::run(const std::string& top, const std::string& directory, const Command& command,
                          std::optional<Deadline> deadline) {
  std::vector<std::string> question = command.arguments;
  question.insert(question.end(), {directory, command.input, command.input_file, command.index_file});
  if (const auto known = answers_.find(question); known != answers_.end()) return known->second;
  const std::optional<std::string> program = find_on_path("git");
  if (!program) throw GitError("git is not installed");
  if (!deadline && --runs_left_ < 0) throw GitError("git was asked too many questions");

  ProcessSpec spec{
      .argv = {*program, "--no-pager", "-C", directory, "-c", "core.fsmonitor=", "-c", "core.hooksPath=/dev/null"},
      .environment = environment_for(top),
      .most_bytes = command.most_bytes,
      .input = command.input_file,
      .input_text = command.input};
  if (command.touches_files || command.writes) {
    for (std::string& option : options_against_programs(top, deadline)) spec.argv.push_back(std::move(option));
  }
  if (!command.index_file.empty()) {
    spec.environment.push_back("GIT_INDEX_FILE=" + command.index_file);
    spec.argv.insert(spec.argv.end(), {"-c", "core.splitIndex=false"});
  }
  spec.argv.insert(spec.argv.end(), command.arguments.begin(), command.arguments.end());
  if (command.writes) {
    answers_.clear();
    histories.clear();
  }

  const auto began = std::chrono::steady_clock::now();
  spec.deadline = deadline.value_or(began + time_left_);
  std::optional<ProcessResult> result = run_process(spec);
  if (!deadline) time_left_ -= std::chrono::steady_clock::now() - began;
  const auto failure = [&](std::string_view what) {
    return GitError(concat({"git ", command.arguments.front(), " ", what, " in ", top}));
  };
  if (!result) throw failure(has_passed(spec.deadline) ? "took too long" : "was cut short");
  if (result->status > command.highest_status) throw failure("failed with status " + std::to_string(result->status));
  if (!command.writes && !command.is_bulky) answers_[std::move(question)] = *result;
  return *std::move(result);
}

}  // namespace argvet::git
