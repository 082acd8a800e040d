#pragma once

#include <cstdint>
#include <memory>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "base/request.hpp"
#include "hosts/common/reply.hpp"

// All that argvet knows of a program that hosts a coding agent. Lists are written "a|b".
namespace argvet {

class HostSettings;
class Inspection;
struct InstalledPlugin;
struct Payload;
class PayloadFields;
class TranscriptReader;
class Workspace;

/// How to read what a host sends. Keys are paths as PayloadFields takes them.
struct PayloadFormat {
  /// Whether the payload is this host's. Variables such as CLAUDE_PROJECT_DIR tell nothing: other hosts set them too.
  bool (*recognize)(const PayloadFields&) = nullptr;
  std::string_view before_events;
  std::string_view after_events;
  std::string_view prompt_events;
  /// The end of a turn or of the session. From a subagent, each is only that subagent's end.
  std::string_view end_events;
  /// For a host whose payloads name no event: the name under which the hook was registered for this one.
  std::string_view (*unnamed_event)(const PayloadFields&) = nullptr;
  std::string_view event = "hook_event_name";
  std::string_view tool = "tool_name";
  std::string_view arguments = "tool_input";
  std::string_view conversation = "session_id";
  std::string_view subagent = "agent_id";
  std::string_view turn = "prompt_id";
  std::string_view call = "tool_use_id";
  std::string_view cwd = "cwd";
  /// The call's own working directory, which may be relative to `cwd`.
  std::string_view call_directory;
  /// The values of `permission_mode` under which the host asks no questions of its own.
  std::string_view bypass_modes;
  /// Keys that, unless they are false, say that a command goes on after its call has returned.
  std::string_view background;
  /// A subagent's `conversation` is that of whoever started it, which may be another subagent.
  bool names_only_parent = false;
  /// A subagent's `Stop` looks like the main agent's. It lies between `SubagentStart` and `SubagentStop`.
  bool subagent_stops_as_main = false;
  /// Corrects what keys alone do not tell. May be null.
  void (*refine)(Payload&, const PayloadFields&) = nullptr;
  /// Corrects what only the host's own files tell. May be null.
  void (*locate)(Payload&, Workspace&) = nullptr;
};

/// docs/reference/hosts.md gives the reasons for each form.
struct Replies {
  /// No opinion, which must leave the host's own permission rules in force. Silence, unless it is given.
  Form pass;
  Form deny;
  /// Only where a question cannot be lost or hang. The text is for the person, and a second one for the model.
  Form ask;
  Form warn;
  /// For a host that takes a note for the model only once the tool has run.
  bool warns_after = false;
  /// Whether its answer to a permission request can put another command in the place of the one asked for.
  bool takes_rewritten_command = false;
  /// What the person types at the host's prompt before a shell command of their own, which no hook sees.
  std::string_view shell_prefix;
};

/// Where a text that stops nothing gets through.
struct Notices {
  static constexpr std::string_view kEveryEvent = "*";

  std::string_view agent_events;
  std::string_view person_events;
  Reply (*write)(const Notice&) = as_context_and_message;
};

enum class ToolKind : std::uint8_t {
  shell,
  powershell,
  read,
  write,
  edit,
  remove,
  patch,
  /// Known to write no file: a search, a to-do list, the start of a subagent.
  harmless,
  /// An MCP server's, or any other that is not listed. It may write.
  unknown,
};

struct Tool {
  std::string_view names;
  ToolKind kind;
  /// The argument that holds the command, the path or the patch.
  std::string_view argument;
  /// The tool has other uses, which leave the argument out.
  bool optional = false;
  /// Its command always goes on after the call has returned.
  bool in_background = false;
};

/// For a host that also runs the hooks registered with other hosts, its lenders.
struct Borrowing {
  std::string_view lenders;
  /// Whether it is this host that sent the payload to a lender's hook.
  bool (*recognize)(const PayloadFields&) = nullptr;
  /// It honours all of the lender's replies, so it gets those.
  bool takes_lenders_replies = false;
};

/// Where and how `argvet install` registers the hook.
struct HookRegistration {
  enum class Layout : std::uint8_t {
    /// `hooks.EVENT` lists groups, each with a matcher and hooks of its own.
    groups,
    /// `hooks.EVENT` lists the hooks, and the file has a `version`.
    list,
    /// The whole file is argvet's plugin.
    plugin,
    /// `[[hooks]]` tables, each of which names its event.
    toml,
  };

  struct Event {
    std::string_view name;
    /// The tools to run the hook for; empty for all.
    std::string_view matcher;
    /// Members that this event's entry has in place of the usual ones, as a JSON object.
    std::string_view members = "{}";
  };

  /// Within the user's folder. Empty for a host that only borrows hooks.
  std::string_view file;
  /// From the top of a project. `install` writes the first, and `doctor` reads all. A host may have none.
  std::string_view project_files;
  Layout layout = Layout::groups;
  /// The object that holds the events, as a JSON pointer.
  const char* events_at = "/hooks";
  /// A file beside it whose `hooks` count only for events that this file lacks.
  std::string_view hides_hooks_of;
  /// The first event can stop a shell command.
  std::span<const Event> events;
  /// The hook's entry as JSON, with its command left empty; or the plugin's text.
  std::string_view entry;
  std::string_view command_key = "command";
  /// The SHA-256 digests of the plugin's text in earlier releases.
  std::string_view earlier_plugins;
  /// The members of an entry that make the host refuse a call when the hook fails, as a JSON object. It is empty if the
  /// host refuses anyway when it cannot start the hook, and left out if the host offers no way.
  std::string_view fail_closed;
  /// A payload of this host's, with `@` for the command.
  std::string_view sample;
  /// What is left for the person to do once the hook is registered: always, and for a project's file.
  std::string_view trust_step;
  std::string_view project_trust_step;
  /// The host stops running a trusted entry once it is changed.
  bool change_voids_trust = false;
};

struct Transcripts {
  /// Within the user's folder, or within the one that `variable` names.
  std::string_view folders;
  const char* variable = nullptr;
  /// Patterns for the whole path.
  std::string_view files;
  /// A line that holds none of these texts is not parsed.
  std::string_view marks;
  std::unique_ptr<TranscriptReader> (*reader)(const std::string& path, Workspace&) = nullptr;
};

/// What a host whose transcripts are not read writes whenever it runs.
struct SessionFiles {
  /// Within the user's folder, or within `$XDG_DATA_HOME`.
  std::string_view folder;
  bool in_data_home = false;
  /// Patterns for the whole path.
  std::string_view files;
};

/// For a host that takes a hook's approval before the call, and still applies the user's own rules to it.
struct Approving {
  Form reply;
  /// The values of `permission_mode` in which it would otherwise prompt; and those in which nothing may be approved.
  std::string_view prompting_modes;
  std::string_view planning_modes;
  /// Names the folder in which the agent was started.
  const char* project_variable = nullptr;
  /// Patterns for the other files with such rules: absolute, or within the user's folder.
  std::string_view managed_settings;
};

struct Host {
  /// For `--host` and the log.
  std::string_view name;
  std::string_view title;
  std::string_view programs;

  PayloadFormat payload;
  Replies replies;
  Notices notices;
  /// The first is the shell.
  std::span<const Tool> tools;
  /// The names of those of the kind `harmless`.
  std::string_view harmless_tools;
  /// The shell that runs its commands, as far as the hook's process can tell. Null for bash.
  ShellKind (*shell)() = nullptr;
  Borrowing borrowing;

  HostFiles files;
  /// A variable that moves the user's folder. It names the folder itself, or the one that holds it.
  const char* folder_variable = nullptr;
  bool variable_names_parent = false;
  HookRegistration registration;
  /// Reports what in the host's own settings keeps it from running a registered hook. May be null.
  void (*inspect)(Inspection&) = nullptr;
  /// Null if it cannot install argvet's plugin.
  std::vector<InstalledPlugin> (*plugins)(const HostSettings&) = nullptr;
  Transcripts transcripts;
  SessionFiles sessions;
  Approving approving;

  bool is_installable() const { return !registration.file.empty(); }
  /// Whether its registration has the hook run again after the tool.
  bool reports_runs() const;
  /// These two follow this process's variables.
  std::string user_folder(const Environment& environment) const;
  std::vector<std::string> transcript_folders(const Environment& environment) const;
};

/// Every host that `--host` can name.
std::span<const Host* const> all_hosts();
const Host* find_host(std::string_view name);
/// For a payload that tells of no host: exit statuses and standard error.
const Host& bare_host();

/// For `Environment::hosts`: the usual folders, those that this process's variables name, and the plugin's.
std::vector<HostFolder> host_folders(const Environment& environment);

}  // namespace argvet
