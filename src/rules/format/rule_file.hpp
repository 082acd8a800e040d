#pragma once

#include <cstdint>
#include <nlohmann/json_fwd.hpp>
#include <optional>
#include <string_view>
#include <vector>

#include "base/arena.hpp"
#include "base/budget.hpp"
#include "base/config_error.hpp"
#include "base/save_limits.hpp"
#include "programs/format/spec.hpp"
#include "rules/rule.hpp"

// The one JSON format of built-in packs and configuration files.
namespace argvet {

/// The pack of the rules about commands that cannot be read whole. No configuration can loosen it.
inline constexpr std::string_view kReadingPack = "reading";
/// The pack of the rules that configuration files add.
inline constexpr std::string_view kCustomPack = "custom";

/// What a shell pattern in a configuration names, and everything below that.
struct ConfiguredPath {
  /// It may start with `~`.
  std::string_view pattern;
  /// Where a relative pattern starts; empty for the top of the working tree.
  std::string_view folder;
};

/// Exempts from `rule` the invocations for which all that is given holds.
struct Exception {
  std::string_view rule;
  /// Shell patterns for the first words.
  Strings argv;
  /// No word may follow those.
  bool exact = false;
  /// A shell pattern, which may start with `~`.
  std::string_view path;
  /// Where a relative `path` starts; empty for the top of the working tree.
  std::string_view folder;
  std::string_view reason;
};

/// When nobody is there to answer a question: never, when the host bypasses its own questions, or always.
enum class Unattended : std::uint8_t { never, bypassed, always };

/// What a file may set besides entries.
struct Settings {
  bool disabled = false;
  /// See Configuration::skips_prompts, which says whose files count.
  bool skip_prompts = false;
  Unattended unattended = Unattended::never;
  std::vector<std::string_view> packs_off;
  Limits limits;
  SaveLimits saves;
  /// Shell patterns for the files and folders that are no source of ports; empty for the default.
  Strings test_files;
  /// Those of all files.
  std::vector<Exception> exceptions;
  std::vector<ConfiguredPath> protected_paths;
  /// Those of all files, in order.
  std::vector<NamedProgram> programs;
  /// The files that were applied.
  std::vector<std::string_view> files;
};

struct RuleSet {
  /// Sorted by id.
  std::vector<Rule> rules;
  Settings settings;
};

struct JsonPlace;
/// Reads `"programs"`. It is passed in so that compiling the packs does not wait for the built-in programs.
using ProgramsReader = void (*)(const JsonPlace&, std::vector<NamedProgram>&);

/// "off" is `allow`.
std::optional<Verdict> tier_named(std::string_view name);

/// An object, of the version that this argvet reads. Throws ConfigError.
nlohmann::json parse_rule_file(std::string_view json_text, std::string_view file_name);

/// Lays such an object over `set`: a known id is overridden field by field, and a new one joins `pack`. Only a built-in
/// pack may hold rules that a check in code reports. Throws ConfigError, unless `root` collects faults.
void apply_rule_file(RuleSet& set, const JsonPlace& root, std::string_view pack,
                     ProgramsReader read_programs = nullptr);

}  // namespace argvet
