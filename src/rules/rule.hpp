#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>
#include <span>
#include <string_view>

namespace argvet {

/// In order of strictness.
enum class Verdict : std::uint8_t { allow, warn, ask, block };

constexpr std::string_view name_of(Verdict verdict) {
  constexpr std::string_view kNames[] = {"allow", "warn", "ask", "block"};
  return kNames[static_cast<std::size_t>(verdict)];
}

constexpr std::optional<Verdict> verdict_named(std::string_view name) {
  for (const Verdict verdict : {Verdict::allow, Verdict::warn, Verdict::ask, Verdict::block}) {
    if (name_of(verdict) == name) return verdict;
  }
  return std::nullopt;
}

/// Whether the command does not run without a person.
constexpr bool stops(Verdict verdict) { return verdict >= Verdict::ask; }

/// Names a rule. Checks take theirs from the generated "rules/pack_names.hpp", so a misspelt one does not compile.
class RuleId {
 public:
  constexpr explicit RuleId(std::string_view text) : text_(text) {}

  constexpr std::string_view text() const { return text_; }
  constexpr bool operator==(const RuleId&) const = default;

 private:
  std::string_view text_;
};

using Strings = std::span<const std::string_view>;

struct FlagValues {
  std::string_view flag;
  Strings values;
};

struct ArgPath {
  std::string_view root;
  std::size_t segments = 0;
};

/// Among a pattern's branches, it stands for the default branch. No branch can have this name.
inline constexpr std::string_view kDefaultBranch = ":default";

/// Conditions on one invocation, which all hold together. docs/reference/configuration.md describes the fields.
struct Pattern {
  /// Base names, "a|b".
  std::string_view command;
  /// Shell patterns "a*|b" for the first and the second operand.
  std::string_view subcommand;
  std::string_view subcommand2;
  /// Shell patterns, each of which some operand matches; and ones that no operand matches.
  Strings operands;
  Strings not_operands;
  /// Joined as "-a|-b".
  std::string_view value_flags;
  /// Each group "-r|--recursive" is present; and none is.
  Strings flags;
  Strings not_flags;
  std::span<const FlagValues> flag_values;
  std::span<const FlagValues> not_flag_values;
  Strings arg_prefixes;
  std::span<const ArgPath> arg_paths;
  /// Shell patterns "NAME=value", each of which some assignment for the command matches.
  Strings environment;
  std::size_t min_operands = 0;
  std::size_t max_operands = SIZE_MAX;
  bool after_cd = false;
  /// Whether a connection, context or profile of it is named for production.
  bool production = false;
  /// Shell patterns "a*|b" for the branch that is checked out, and for one that a `git push` goes to.
  std::string_view current_branch;
  std::string_view pushed_branch;

  /// Whether it may know of more options with a value than the program's spec does, which would shift the operands.
  constexpr bool may_take_more_values() const { return !value_flags.empty() || !flag_values.empty(); }
};

/// Where a rule applies.
enum class Scope : std::uint8_t {
  /// A definite hazard: in commands, in the scripts they run and in scanned files.
  anywhere,
  /// In a command that is about to run and in the scripts that it runs, but not in scanned files.
  run,
  /// Only in the text of a command that is about to run.
  live,
  /// Only for the approver.
  approver,
};

/// A view of one registry entry. A rule without patterns is reported by a check in code.
struct Rule {
  std::string_view id;
  std::string_view pack;
  /// `allow` is the tier "off".
  Verdict tier = Verdict::block;
  Scope scope = Scope::anywhere;
  std::string_view why;
  std::string_view successor;
  /// Any one of them is a match.
  std::span<const Pattern> patterns;
  /// The name of a refinement in code, which has the last word on each match.
  std::string_view refine;
  Strings known_bad;
  Strings known_good;
  /// Its fixtures show something only with a workspace, or only on a fault, so the tests of its check cover it.
  bool needs_workspace = false;
  /// It protects what lies outside a project, so a project's file loosens it only with the user's trust.
  bool needs_trust = false;
  /// No later file can loosen it.
  bool locked = false;
};

}  // namespace argvet
