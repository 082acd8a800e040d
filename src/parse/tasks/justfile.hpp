#pragma once

#include <map>
#include <set>
#include <string>
#include <string_view>
#include <vector>

#include "parse/tasks/task.hpp"

namespace argvet::tasks::just {

template <class Value>
using ByName = std::map<std::string_view, Value>;

struct Recipe {
  std::string_view name;
  /// What follows the name: the parameters, a colon and the dependencies.
  std::string_view signature;
  /// Each with its first argument.
  ByName<std::string> attributes;
  /// The lines without their indentation, in `text`, which is all of `file`.
  std::vector<Span> body;
  std::string file;
  std::string_view text;
};

/// A justfile with the files that it imports. Expressions are kept as their source.
struct Justfile {
  std::string path;
  std::vector<Recipe> recipes;
  ByName<std::string_view> variables;
  std::set<std::string_view> exported;
  ByName<std::string_view> settings;
  ByName<std::string> aliases;
  /// The path of each module's file.
  ByName<std::string> modules;
};

/// Empty if the file is not there.
Justfile read_justfile(const std::string& path, Project& project);

}  // namespace argvet::tasks::just
