#include <unistd.h>

#include <algorithm>
#include <cerrno>
#include <chrono>
#include <cstdlib>
#include <memory>
#include <system_error>
#include <thread>

#include "base/text.hpp"
#include "front/common/environment.hpp"
#include "front/common/io.hpp"
#include "front/common/subcommands.hpp"
#include "front/common/terminal.hpp"
#include "front/install/diagnosis.hpp"
#include "front/install/hook_file.hpp"
#include "front/install/hook_line.hpp"
#include "front/install/kept_program.hpp"
#include "front/install/plugin.hpp"
#include "front/install/registration.hpp"
#include "front/install/skip_setting.hpp"
#include "paths/paths.hpp"
#include "policy/configuration.hpp"
#include "workspace/files.hpp"

namespace argvet {
namespace {

struct InstallOptions {
  std::vector<std::string> hosts;
  bool project = false;
  bool dry_run = false;
  bool fail_closed = false;
  bool skip_prompts = false;
};

using FileText = std::optional<std::string>;

/// A host that saves its settings in place leaves the file empty for a moment.
FileText read_settled(const std::string& path) {
  FileText text = read_file_if_present(path);
  if (!text || !text->empty()) return text;
  std::this_thread::sleep_for(std::chrono::milliseconds(100));
  return read_file_if_present(path);
}

std::string backup_of(const HookFile& file) { return file.path + ".argvet-backup"; }

bool is_plugin(const HookFile& file) { return file.host->registration.layout == HookRegistration::Layout::plugin; }

/// One run of `install` or `uninstall`.
class Installer {
 public:
  explicit Installer(const InstallOptions& options) : options_(options) {
    const char* home = std::getenv("HOME");
    if (!options.project && (home == nullptr || home[0] != '/')) throw UsageError("HOME is not an absolute path");
  }

  int install() {
    std::vector<HookFile> files = chosen_files();
    if (options_.hosts.empty()) {
      std::erase_if(files, [&](const HookFile& file) { return !is_present(*file.host, environment_); });
    }
    if (files.empty()) {
      throw UsageError(
          concat({"found no agent on this machine; name one, as in `argvet install ", all_hosts().front()->name, "`"}));
    }
    if (options_.skip_prompts) turn_on_skip_prompts(environment_, options_.dry_run);
    provide_program();
    for (const HookFile& file : files) {
      if (attempt(file, &Installer::add_to) || is_plugin(file)) continue;
      print(concat({"  Merge these lines into it by hand:\n",
                    with_hook(*file.host, "", {program_, options_.project, options_.fail_closed})}));
    }
    if (!options_.dry_run) print("Restart any agent that is running. `argvet doctor` tests each hook.\n");
    return status_;
  }

  int uninstall() {
    for (const HookFile& file : chosen_files()) {
      if (attempt(file, &Installer::remove_from)) continue;
      note(concat({"Take out by hand each entry that holds `", trim(hook_line(*file.host, "")), "`."}));
    }
    drop_unused_program();
    if (!said_something_) print("argvet is not registered there.\n");
    return status_;
  }

 private:
  /// It is given the file's text, and returns false if the file has changed since.
  using Change = bool (Installer::*)(const HookFile&, const FileText&);

  std::vector<HookFile> chosen_files() const {
    std::vector<HookFile> files;
    for (const Host* host : installable_hosts()) {
      if (!options_.hosts.empty() && std::ranges::find(options_.hosts, host->name) == options_.hosts.end()) continue;
      if (options_.project && host->registration.project_files.empty()) {
        if (options_.hosts.empty()) continue;
        throw UsageError(concat({host->title, " reads no hooks from a project; leave out --project"}));
      }
      files.push_back(options_.project ? project_hook_files(*host, environment_).front()
                                       : user_hook_file(*host, environment_));
    }
    return files;
  }

  /// Sees to it that the entries find this program, and go on doing so.
  void provide_program() const {
    const std::string kept = kept_program(environment_);
    const std::optional<std::string> found = program_for_projects(environment_);
    // A project's entry tries the kept program first, so another one there must give way.
    const bool needed =
        runs_from_package() || (found ? found == kept && kept_program_differs(environment_) : options_.project);
    if (!needed) return;
    if (!options_.dry_run) keep_program(environment_);
    print(concat({"The program ", options_.dry_run ? "would be " : "is ",
                  runs_from_package() ? "copied to " : "linked from ", printable(kept), "\n"}));
  }

  /// Other projects may need it, so it goes only with the last of the user's own entries.
  void drop_unused_program() {
    if (options_.project || options_.dry_run || status_ != kExitPassed) return;
    if (!options_.hosts.empty() && !said_something_) return;
    for (const Host* host : installable_hosts()) {
      const FileText text = read_file_if_present(user_hook_file(*host, environment_).path);
      if (contains(text.value_or(""), hook_line(*host, ""))) return;
    }
    if (!remove_kept_program(environment_)) return;
    print(concat({"Removed ", printable(kept_program(environment_)), "\n"}));
    said_something_ = true;
  }

  /// One file's trouble does not keep the other hosts unguarded.
  bool attempt(const HookFile& file, Change change) {
    constexpr int kMostTries = 20;
    try {
      if (!options_.dry_run) remove_abandoned_drafts(file.path);
      for (int tries = 0; tries < kMostTries; ++tries) {
        if ((this->*change)(file, read_settled(file.path))) return true;
      }
      throw SettingsError("keeps changing; close the agent and try again");
    } catch (const SettingsError& error) {
      say(file, concat({"left untouched: ", file.path, " ", error.what(), "."}));
    } catch (const std::system_error& error) {
      say(file, concat({"left untouched: ", error.what(), "."}));
    }
    status_ = kExitStopped;
    return false;
  }

  bool add_to(const HookFile& file, const FileText& old) {
    const Host& host = *file.host;
    const std::vector<HookEntry> entries = old && !old->empty() ? hooks_in(host, *old) : std::vector<HookEntry>();
    const bool registered =
        std::ranges::any_of(entries, [&](auto& entry) { return was_installed(host, entry.command, program_); });
    refuse_to_hide_hooks(file, entries);
    HookRequest request{program_, file.in_project, options_.fail_closed};
    request.keep_matchers = has_trust_to_lose(file, entries, request.line(host));
    const std::string text = with_hook(host, old.value_or(""), request);
    if (text == old) {
      say(file, "already registered in " + file.path);
    } else if (options_.dry_run) {
      say(file, concat({"would register `", request.line(host), "` in ", file.path}));
    } else {
      make_folders(std::string(parent_of(file.path)), 0777);
      // A read-only file gets no backup either.
      if (old && access(file.path.c_str(), W_OK) != 0)
        throw std::system_error(errno, std::generic_category(), file.path);
      // The backup is the file as it was without argvet, so an update leaves it alone.
      if (old && !registered) replace_file(backup_of(file), *old, 0600);
      const std::string kept = old && registered ? keep_edited_plugin(file, *old) : old ? backup_of(file) : "";
      if (!replace_file_if_unchanged(file.path, old, text, 0666)) return false;
      say(file, concat({registered ? "updated in " : "registered in ", file.path}));
      if (!kept.empty()) note("The earlier file is kept as " + kept);
    }
    note_what_is_left(file, entries);
    return true;
  }

  static void refuse_to_hide_hooks(const HookFile& file, const std::vector<HookEntry>& entries) {
    const HookRegistration& registration = file.host->registration;
    if (registration.hides_hooks_of.empty()) return;
    const std::string other = normal_path(parent_of(file.path), registration.hides_hooks_of);
    const Json settings = Json::parse(read_file_if_present(other).value_or(""), nullptr, false, true);
    for (const HookRegistration::Event& event : registration.events) {
      const Json::json_pointer place = Json::json_pointer("/hooks") / std::string(event.name);
      const auto is_for_event = [&](const HookEntry& entry) { return entry.event == event.name; };
      if (!settings.contains(place) || settings[place].empty() || std::ranges::any_of(entries, is_for_event)) continue;
      throw SettingsError(concat({"would hide the ", event.name, " hooks in ", other, "; move those into it first"}));
    }
  }

  /// Changing such an entry would leave shell commands unguarded until the person trusts it again.
  bool has_trust_to_lose(const HookFile& file, const std::vector<HookEntry>& entries, std::string_view line) const {
    return file.host->registration.change_voids_trust && std::ranges::any_of(entries, [&](const HookEntry& entry) {
             return entry.command == line && inspect(file, entry, environment_, false).empty();
           });
  }

  void note_what_is_left(const HookFile& file, const std::vector<HookEntry>& entries) const {
    const Host& host = *file.host;
    note(host.registration.trust_step);
    if (file.in_project) note(host.registration.project_trust_step);
    if (options_.fail_closed && !file.in_project && host.registration.fail_closed.empty()) {
      note(concat({host.title, " cannot fail closed: it runs a command when it cannot start the hook."}));
    }
    for (const HookEntry& entry : entries) {
      if (runs_argvet(host, entry.command, program_) && !was_installed(host, entry.command, program_)) {
        note(concat({"`", entry.command, "` is registered there too: take it out, or each command is judged twice."}));
      }
    }
  }

  bool remove_from(const HookFile& file, const FileText& old) {
    if (!old) return true;
    const FileText original = read_file_if_present(backup_of(file));
    const bool may_hold_hook = is_plugin(file) || contains(*old, hook_line(*file.host, ""));
    const FileText text = may_hold_hook ? without_hook(*file.host, *old, program_, original) : old;
    if (options_.dry_run) {
      if (text != old) say(file, "would remove argvet from " + file.path);
      return true;
    }
    if (text != old) {
      const std::string kept = keep_edited_plugin(file, *old);
      if (!replace_file_if_unchanged(file.path, old, text, 0666)) return false;
      say(file, "removed from " + file.path);
      if (!kept.empty()) note("The earlier file is kept as " + kept);
    }
    if (original && text == original) unlink(backup_of(file).c_str());
    return true;
  }

  /// Copies a plugin that the user has edited to a backup that holds nothing else. Returns its path, or nothing.
  static std::string keep_edited_plugin(const HookFile& file, const std::string& text) {
    if (!is_plugin(file) || age_of_plugin(*file.host, text) != PluginAge::edited) return {};
    for (int number = 1;; ++number) {
      std::string path = number == 1 ? backup_of(file) : concat({backup_of(file), ".", std::to_string(number)});
      if (read_file_if_present(path) == text || replace_file_if_unchanged(path, std::nullopt, text, 0600)) return path;
    }
  }

  void say(const HookFile& file, std::string_view text) {
    print(concat({file.host->title, ": ", printable(text), "\n"}));
    said_something_ = true;
  }

  static void note(std::string_view text) {
    if (!text.empty()) print(concat({"  ", printable(text), "\n"}));
  }

  const InstallOptions& options_;
  const Environment environment_ = process_environment();
  const std::string program_ = runs_from_package() ? kept_program(environment_) : own_path();
  int status_ = kExitPassed;
  bool said_something_ = false;
};

std::vector<CommandOption> shared_options(InstallOptions& options, std::string hosts_help) {
  CommandOption hosts{"HOST", &options.hosts, std::move(hosts_help)};
  for (const Host* host : installable_hosts()) hosts.choices.emplace_back(host->name);
  return {hosts,
          {"--project", &options.project, "Change this project's settings, and not the user's"},
          {"--dry-run", &options.dry_run, "Say what would change, and change nothing"}};
}

}  // namespace

Command install_command() {
  const auto options = std::make_shared<InstallOptions>();
  Command command{.name = "install",
                  .summary = "Register the hook with the agents on this machine",
                  .options = shared_options(*options, "Every agent found, if left out"),
                  .run = [options] { return Installer(*options).install(); }};
  command.options.push_back({"--fail-closed", &options->fail_closed, "Have the agent refuse a call if the hook fails"});
  command.options.push_back(
      {"--skip-prompts", &options->skip_prompts, "Have Claude Code run what is proved harmless without asking"});
  return command;
}

Command uninstall_command() {
  const auto options = std::make_shared<InstallOptions>();
  return {.name = "uninstall",
          .summary = "Remove what install added",
          .options = shared_options(*options, "Every agent, if left out"),
          .run = [options] { return Installer(*options).uninstall(); }};
}

}  // namespace argvet
