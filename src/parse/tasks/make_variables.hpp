#pragma once

#include <cstdint>
#include <map>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "parse/tasks/task.hpp"

namespace argvet::tasks::make {

/// Where a value comes from. An assignment does not replace a value from further down this list.
enum class Origin : std::uint8_t { built_in, environment, file, overriding_environment, command_line, override_ };

struct Variable {
  std::string value;
  Origin origin = Origin::file;
  /// Its value is expanded each time that it is used.
  bool is_recursive = false;
};

/// The global variables, or those of a target or of a `$(call …)`.
struct Scope {
  const Scope* outer = nullptr;
  std::map<std::string, Variable, std::less<>> variables;
};

struct Assignment {
  std::string name;
  /// What stands before the `=`: one of `:?+!`, or 0.
  char operation = 0;
  std::string value;
  Origin origin = Origin::file;
  /// It is in a conditional that cannot be decided.
  bool is_uncertain = false;
};

/// Expands references as GNU make does. A function's result is unknown, but for `call`, `strip` and the messages.
class Expander {
 public:
  Expander(Project& project, bool environment_overrides)
      : project_(project), environment_overrides_(environment_overrides) {}

  std::optional<Variable> find(std::string_view name, const Scope& scope);
  void assign(const Assignment& assignment, Scope& scope);
  std::string value_of(std::string_view name, const Scope& scope);
  std::string expand(std::string_view text, const Scope& scope);
  /// Adds the expansion of `file` at `span`. A reference's value is mapped to the reference.
  void expand(std::string_view file, Span span, const Scope& scope, MappedText& result);
  /// For conditions and lists of names, in which a variable that nothing sets counts as empty.
  std::string expand_taking_unset_as_empty(std::string_view text, const Scope& scope);

  /// Says that some of the makefile was not read, so that any variable may be set.
  void note_unread_part() { has_unread_part_ = true; }

 private:
  std::string reference(std::string_view source, const Scope& scope);
  std::string function(std::string_view name, std::string_view arguments, const Scope& scope);

  Project& project_;
  bool environment_overrides_;
  bool has_unread_part_ = false;
  /// The variables that are being expanded, outermost first.
  std::vector<std::string_view> active_;
};

/// The first of `characters` that is in no `$(…)` and has no backslash before it, or npos.
std::size_t find_outside_references(std::string_view text, std::string_view characters, std::size_t start = 0);

std::vector<std::string> words_of(std::string_view text);

/// What the `%` of `pattern` matches in `name`. A pattern without one matches only itself.
std::optional<std::string_view> stem_of(std::string_view pattern, std::string_view name);
std::string with_stem(std::string_view pattern, std::string_view stem);

}  // namespace argvet::tasks::make
