#pragma once

#include <memory>
#include <optional>
#include <set>
#include <string>
#include <string_view>
#include <vector>

#include "flow/trace.hpp"
#include "parse/syntax.hpp"
#include "proof/gap.hpp"
#include "proof/project_files.hpp"
#include "proof/proof.hpp"

// The parts of a proof. Each check throws Gap at what it does not know to be harmless.
namespace argvet::proof {

/// What the trace does not show.
struct Syntax {
  /// The globs in the lists of `for` loops.
  std::vector<std::string> loop_patterns;
  /// The operands of file tests in `[[ ]]`.
  std::vector<std::string> tested_paths;
  /// The commands' words that are quoted throughout, so that the shell expands no glob in them.
  std::vector<Span> quoted_words;
  /// It cuts or rewrites a value, as `${name%.c}` does, so a name that was checked may become another.
  bool rewrites_values = false;
};

inline constexpr std::string_view kFileTests = "-e|-f|-d|-s|-r|-w|-x|-L|-h";

struct Line {
  const Claim& claim;
  const Syntax& syntax;
  const Trace& trace;
  Arena& arena;
  ProjectFiles& files;
  /// The tops of the working trees whose settings are known to start no program.
  std::set<std::string> checked_repositories;
  /// For all questions to git together.
  std::optional<Deadline> git_deadline;
};

// shell_syntax.cpp
/// Only constructs that the trace follows exactly, and that evaluate no value as code.
Syntax check_syntax(const Claim& claim, const syntax::Node& script);
/// A variable that means nothing to the shell or to the programs that it starts.
void check_assigned_name(const Claim& claim, std::string_view name);

// operands.cpp
/// All paths that a word which is written out, or is a glob, stands for.
std::vector<std::string> paths_of(Line& line, const Invocation& invocation, const Word& word, const Path& directory);
/// The same, and also a process substitution and the lists of `find` and `git ls-files`. With `walk`, folders are
/// searched. Returns whether it surely names something that is there.
bool check_operand(Line& line, const Invocation& invocation, const Word& word, Use use, const Walk* walk = nullptr);

// programs.cpp
void check_program(Line& line, int index);

// readers.cpp
void check_grep(Line& line, const Invocation& grep);
void check_ripgrep(Line& line, const Invocation& rg);
void check_find(Line& line, const Invocation& find);
void check_sed(Line& line, const Invocation& sed);
void check_awk(Line& line, const Invocation& awk);
void check_jq(Line& line, const Invocation& jq);

// git_commands.cpp
void check_git(Line& line, const Invocation& git);

// git_settings.cpp
/// The repository that git finds from the real path `directory`. It needs a workspace.
std::shared_ptr<git::Repository> repository_at(Line& line, const std::string& directory);
/// Nothing in the environment, the configuration or the hooks makes a git command that only reads start a program, use
/// the network or go elsewhere. `may_page` is false if its output does not go to the terminal.
void check_git_settings(Line& line, const std::string& directory, bool may_page);

}  // namespace argvet::proof
