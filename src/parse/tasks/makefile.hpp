#pragma once

#include <set>
#include <string>
#include <string_view>
#include <vector>

#include "parse/tasks/make_variables.hpp"

namespace argvet::tasks::make {

struct Rule {
  std::vector<std::string> targets;
  std::vector<std::string> prerequisites;
  /// The middle part of `targets: pattern: prerequisites`.
  std::string static_pattern;
  bool has_double_colon = false;
  /// Each logical line of the recipe, in `text`, which is all of `file`.
  std::vector<Span> recipe;
  std::string file;
  std::string_view text;
};

struct TargetAssignment {
  /// A name or a pattern.
  std::string target;
  Assignment assignment;
};

/// What make knows once it has read its makefiles.
struct Makefile {
  Scope globals;
  std::vector<Rule> rules;
  std::vector<TargetAssignment> target_assignments;
  std::set<std::string, std::less<>> exported;
  bool exports_all = false;
  char recipe_prefix = '\t';
};

struct MakefileReading {
  Makefile& makefile;
  Expander& expander;
  Project& project;
  /// Where included files are looked for.
  std::string directory;
  /// Keep the rules and recipes of the branches that conditionals rule out.
  bool keeps_all_branches = false;
};

/// Adds a file and those that it includes. Returns whether the file is there.
///
/// A grammar does not do for this, since a line's meaning depends on the values of the variables above it.
bool read_makefile(const std::string& path, const MakefileReading& reading);

/// Nothing if the line is no assignment.
std::optional<Assignment> assignment_in(std::string_view line);

/// The end of the line that `start` is in, after those that backslashes join to it.
std::size_t end_of_logical_line(std::string_view text, std::size_t start);

}  // namespace argvet::tasks::make
