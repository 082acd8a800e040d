#pragma once

#include <algorithm>
#include <optional>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "base/budget.hpp"
#include "parse/data/data.hpp"
#include "parse/tasks/options.hpp"

// Works out which shell commands a task runner would run, from its files alone.
//
// Any text here may hold markers for values that are not known. A marker is two NUL bytes, and between them the name
// of the environment variable that it stands for, if it stands for one.
namespace argvet::tasks {

std::string unknown_value(std::string_view variable = {});
inline bool is_known(std::string_view text) { return text.find('\0') == std::string_view::npos; }

/// Calls `on_text` with the span of each known stretch, and `on_unknown` with each marker's span and variable.
template <class OnText, class OnUnknown>
void for_each_part(std::string_view text, const OnText& on_text, const OnUnknown& on_unknown) {
  std::size_t at = 0;
  for (std::size_t open = 0; (open = text.find('\0', at)) != std::string_view::npos;) {
    const std::size_t close = std::min(text.find('\0', open + 1), text.size() - 1);
    if (open > at) on_text(Span{at, open});
    on_unknown(Span{open, at = close + 1}, text.substr(open + 1, close > open ? close - open - 1 : 0));
  }
  if (at < text.size()) on_text(Span{at, text.size()});
}

using Variables = std::vector<std::pair<std::string, std::string>>;

/// One script that a runner gives to a shell.
struct Step {
  /// Its map leads into `file`.
  MappedText script;
  std::string file;
  std::string directory;
  Variables environment;
  /// `$1` and so on.
  std::vector<std::string> arguments;
  /// The files that it names and that the runner can build again.
  std::vector<std::string> products;
};

/// The steps of work that a copy of `step` costs.
std::size_t weight_of(const Step& step);

/// What a runner would find around it. Paths are absolute and normal.
class Project {
 public:
  explicit Project(Budget& work) : budget(work) {}
  virtual ~Project() = default;

  /// A text file, in the form that `with_plain_line_ends` gives. It stays valid for as long as the project lives.
  virtual std::optional<std::string_view> read(const std::string& path) = 0;
  virtual bool exists(const std::string& path) = 0;
  /// The names of the folders in a folder.
  virtual std::vector<std::string> folders_in(const std::string& folder) = 0;
  /// The value of an environment variable, if the command line sets it.
  virtual std::optional<std::string> variable(std::string_view name) = 0;

  /// The nearest file with one of `names`, written "a|b", in `folder` or above it. Empty if there is none.
  std::string find_upward(std::string_view folder, std::string_view names);
  /// The first file with one of `names` in `folder`.
  std::string find_in(std::string_view folder, std::string_view names);
  /// By its extension: JSON, TOML, or else YAML. Of kind `none` if the file is missing or has a syntax error.
  DataNode read_data(const std::string& path);

  struct BrokenFile {
    std::string path;
    Unreadable error;
  };

  Budget& budget;
  /// The first in which `read_data` met a syntax error. A runner may be more lenient, as bun is with commas.
  std::optional<BrokenFile> broken;
};

/// What the command line asks of a runner.
struct TaskCall {
  std::string directory;
  /// The files that options name, as they are written.
  std::vector<std::string> files;
  /// Tasks, their arguments and assignments.
  std::vector<std::string> operands;
  /// What follows `--`.
  std::vector<std::string> forwarded;
  /// Which packages of a workspace: names, paths and patterns of both, as pnpm's `--filter` takes them.
  std::vector<std::string> packages;
  /// Where commands run, if an option says so.
  std::string working_directory;
  TaskOptions options;
};

// The steps that a call may run, in their order. Each throws Unreadable when the budget runs out.
std::vector<Step> plan_make(const TaskCall& call, Project& project);
std::vector<Step> plan_just(const TaskCall& call, Project& project);
std::vector<Step> plan_taskfile(const TaskCall& call, Project& project);
std::vector<Step> plan_mise(const TaskCall& call, Project& project);
/// The script `operands[0]` of the nearest package.json or of the chosen packages, with its `pre` and `post` scripts.
std::vector<Step> plan_package_script(const TaskCall& call, Project& project);
std::vector<Step> plan_turbo(const TaskCall& call, Project& project);

// Every step that one file holds, whatever is asked for.
std::vector<Step> steps_in_makefile(const std::string& path, Project& project);
std::vector<Step> steps_in_justfile(const std::string& path, Project& project);
std::vector<Step> steps_in_taskfile(const std::string& path, Project& project);
std::vector<Step> steps_in_mise_config(const std::string& path, Project& project);
std::vector<Step> steps_in_package_json(const std::string& path, Project& project);
std::vector<Step> steps_in_github_workflow(const std::string& path, Project& project);
std::vector<Step> steps_in_gitlab_pipeline(const std::string& path, Project& project);
std::vector<Step> steps_in_dockerfile(const std::string& path, Project& project);

/// `path` from `folder`. If either is not known, neither is the result.
std::string path_from(std::string_view folder, std::string_view path);

/// Each word in single quotes, with a space before it.
std::string quoted_words(const std::vector<std::string>& words);

/// Whether a command such as "/usr/bin/env bash -eu" starts a shell whose scripts can be read as bash.
bool starts_a_shell(std::string_view command);

}  // namespace argvet::tasks
