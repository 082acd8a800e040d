#pragma once

#include <cstddef>
#include <cstdint>
#include <iterator>
#include <span>
#include <string_view>

#include "base/text.hpp"

// A program's spec, as docs/reference/programs.md gives it in JSON. Lists of names are written "-m|--message|-F".
namespace argvet {

struct Call;

/// How a program spells its options.
struct Syntax {
  /// Options that take a value, attached or in the next word. One like `-name` takes only the next word.
  std::string_view valued;
  /// Options whose value is optional, and so always attached.
  std::string_view attached;
  /// Options whose value is optional: attached, or the next word if that is a number, as for `make -j`.
  std::string_view numeric;
  /// Long options without a value. If there are any, a unique prefix stands for a long option, as in git and GNU tools.
  std::string_view abbreviated;
  /// Options end at this operand, counting from 1 after the subcommand. With 0 they may stand anywhere before `--`.
  std::size_t options_end_at = 0;
  /// Options after whose value all words are operands, as for `python -m`.
  std::string_view final;
  /// `-name` is one option and no cluster, as in Go programs. It is reported as `--name`, and listed so above.
  bool single_dash = false;
  /// Its subcommands take none of these options, as in git.
  bool separate = false;
  /// Other spellings of `--help`, which are reported as that.
  std::string_view help;
  /// All subcommands, for a program with too many options to list. Any other word between an option and the
  /// subcommand is that option's value.
  std::string_view commands;
  /// All subcommands, for a program that takes a unique prefix for one, as npm does.
  std::string_view abbreviated_commands;
  /// Its other options, which change nothing of what the spec says. "-NUM" stands for a dash and digits.
  std::string_view harmless;
  /// No word is an option that could matter, as for `echo`, or its describer checks them.
  bool any_flags = false;
};

/// `path` is the leading operands that choose it, as in "compose exec"; alternatives are written "rm|remove".
struct Subcommand {
  std::string_view path;
  Syntax syntax;
};

enum class Access : std::uint8_t {
  /// Reads it for its own use.
  read,
  /// Copies its contents to standard output.
  print,
  /// Sends its contents to another machine.
  upload,
  /// Replaces its contents.
  write,
  /// Appends to it or edits it in place.
  edit,
  /// Makes it, if it is missing, as `mkdir` and `touch` do.
  create,
  remove,
  /// Takes it away to `other`.
  move,
  /// Changes its mode or owner.
  change,
};

/// The machine that a command runs on.
enum class Machine : std::uint8_t {
  local,
  /// Another host, or a container that lives on.
  remote,
  /// A container whose files go with it: only what reaches a mount counts.
  throwaway,
};

enum class Language : std::uint8_t { shell, python, javascript, ruby, perl, php, awk, sql, windows_shell, other };

/// What a call may change beyond its listed effects and what it launches, from least to most.
enum class SideEffects : std::uint8_t {
  none,
  /// Processes or other machines, but no local file.
  no_files,
  /// No file as far as it is understood, but an option that the spec does not list, or a word that the line does not
  /// fix, could change that.
  unproven,
  any,
};

/// What rules ask about a program in place of its name. docs/reference/programs.md says what each means.
enum class Trait : std::uint8_t {
  relays_input,
  prints_arguments,
  sends_input,
  selects_lines,
  reorders_lines,
  rewrites_lines,
  prints_environment,
  prints_no_options,
  downloads,
  inspects_files,
  copies_files,
  links_files,
  replaces_links,
  targets_folder,
  escapes_to_shell,
  lists_processes,
  faces_user,
  tests,
  succeeds,
  declares_variables,
  takes_assignments,
  connects,
  may_act_locally,
  runs_local_cluster,
  takes_keys,
  only_mentions_addresses,
  prints_drops,
  speaks_mysql,
  speaks_sqlite,
  speaks_transact_sql,
  speaks_no_sql,
  opens_database_file,
  has_console,
  hash_comments,
  names_database_first,
  names_database_last,
};

// clang-format off
inline constexpr std::string_view kTraitNames[] = {
    "relays_input", "prints_arguments", "sends_input", "selects_lines", "reorders_lines", "rewrites_lines",
    "prints_environment", "prints_no_options", "downloads", "inspects_files", "copies_files", "links_files",
    "replaces_links", "targets_folder", "escapes_to_shell", "lists_processes", "faces_user", "tests", "succeeds",
    "declares_variables", "takes_assignments", "connects", "may_act_locally",
    "runs_local_cluster", "takes_keys", "only_mentions_addresses",
    "prints_drops", "speaks_mysql", "speaks_sqlite", "speaks_transact_sql", "speaks_no_sql", "opens_database_file",
    "has_console", "hash_comments", "names_database_first", "names_database_last"};
// clang-format on
static_assert(std::size(kTraitNames) == static_cast<std::size_t>(Trait::names_database_last) + 1);

struct Traits {
  std::uint64_t bits = 0;

  constexpr bool has(Trait trait) const { return ((bits >> static_cast<unsigned>(trait)) & 1U) != 0; }
  constexpr void add(Trait trait) { bits |= std::uint64_t{1} << static_cast<unsigned>(trait); }
};

/// Some words of a call.
struct Selector {
  enum class Source : std::uint8_t {
    /// `count` operands from `first`, counted after the subcommand.
    operands,
    last_operand,
    after_dashes,
    /// The values of `flags`.
    flags,
    /// Standard input, unless the call has code or a launch already.
    input,
    /// The same, and only if there is no operand but `-`.
    input_if_no_operands,
    current_directory,
    /// The values of the environment variables `flags`. Only for a target.
    variables,
    /// What an earlier program chose under the name `flags`. Only for a target.
    chosen,
  };

  Source source = Source::operands;
  std::string_view flags;
  std::size_t first = 0;
  std::size_t count = npos;
};

/// The first of these that selects any words counts.
using Selectors = std::span<const Selector>;

/// What a program does with some of its words.
struct WordRole {
  enum class Kind : std::uint8_t {
    /// Each is a path, used as `access` says.
    file,
    /// They are a command.
    command,
    /// They are a command whose first word may carry a version: "prisma@5", "ruff==0.4".
    package_command,
    /// Each is shell code.
    shell,
    /// Joined by spaces they are shell code.
    joined_shell,
    code,
    code_file,
  };

  Kind kind = Kind::file;
  Access access = Access::read;
  Selectors words;
};

/// When a form applies: all that is given must hold. Operands are counted after the subcommand.
struct FormCondition {
  /// See Subcommand::path.
  std::string_view subcommand;
  /// One of these is given.
  std::string_view flags;
  /// No option but these is given.
  std::string_view only_flags;
  std::size_t min_operands = 0;
  std::size_t max_operands = npos;

  /// How many operands name the subcommand.
  constexpr std::size_t depth() const {
    std::size_t count = subcommand.empty() ? 0 : 1;
    for (const char c : subcommand) count += c == ' ' ? 1 : 0;
    return count;
  }
};

/// Code for what the tables cannot say. `name` stands for the function `describe_NAME` in programs/describers.
struct Describer {
  std::string_view name;
  void (*run)(Call&) = nullptr;
};

/// One way to use a program, and what it then does.
struct ProgramForm {
  FormCondition condition;
  std::span<const WordRole> roles;
  Describer describer;
  Traits traits;

  SideEffects side_effects = SideEffects::any;
  /// Only the flags that `roles` and `unsafe_flags` name make it write or launch, so its operands need not be known.
  bool read_only = false;
  /// With one of these it may change anything.
  std::string_view unsafe_flags;

  /// Its file roles reach into folders: always, or with one of the flags.
  bool recursive = false;
  std::string_view recursive_flags;
  /// The language of its code.
  Language language = Language::other;
  /// Where its launches run, and what follows the program's name and subcommand in their label.
  Machine machine = Machine::local;
  Selectors directory;
  std::string_view label;
  /// The port that it listens on if none is named.
  std::string_view default_port;
  /// Its last operand becomes what later programs find under this name, as `kubectx` chooses a "kube-context".
  std::string_view chooses;
};

/// Words that hold a credential, though no name says so.
struct CredentialMark {
  /// A subcommand's path, or flags of which one is given. Empty for every call.
  std::string_view when;
  /// Flags, `input`, `operands[-1]` and `operands[1:]`.
  std::string_view words;
};

/// A command, and what the spec must make of it, as `summarize` puts it.
struct ProgramExample {
  std::string_view command;
  std::string_view summary;
};

/// What argvet knows of a program. The first of `names` is the family's, which a rule may use for all of them.
struct Program {
  std::string_view names;
  /// If set, the names only stand for this other one.
  std::string_view alias_of;
  Syntax syntax;
  /// Those with options of their own.
  std::span<const Subcommand> subcommands;
  /// The first whose condition holds applies. The last has none.
  std::span<const ProgramForm> forms;
  /// The variable that names its stage, such as `RAILS_ENV`.
  std::string_view stage_variable;
  /// Each selects a name for where it acts: a host, a database, a context or a profile.
  std::span<const Selectors> targets;
  std::span<const CredentialMark> credentials;
  std::span<const ProgramExample> examples;
  /// A configuration file describes it, so the name may be a project's own script.
  bool configured = false;

  std::string_view family() const { return *Split(names, '|'); }
};

/// A name that ends in `*` stands for all that start with the rest.
struct NamedProgram {
  std::string_view name;
  const Program* program = nullptr;
};

}  // namespace argvet
