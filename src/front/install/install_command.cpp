#include <unistd.h>

#include <algorithm>
#include <cstdlib>
#include <memory>
#include <system_error>

#include "base/paths.hpp"
#include "base/text.hpp"
#include "front/common/configuration.hpp"
#include "front/common/files.hpp"
#include "front/common/io.hpp"
#include "front/common/terminal.hpp"
#include "front/install/commands.hpp"
#include "front/install/registration.hpp"
#include "workspace/real_workspace.hpp"

namespace argvet {
namespace {

struct Options {
  std::vector<std::string> hosts;
  bool project = false;
  bool dry_run = false;
};

/// One run of `install` or `uninstall`.
class Installer {
 public:
  explicit Installer(const Options& options) : options_(options) {
    const char* home = std::getenv("HOME");
    if (!options.project && (home == nullptr || home[0] != '/')) throw UsageError("HOME is not an absolute path");
  }

  int install() {
    std::vector<Place> places = chosen_places();
    if (options_.hosts.empty()) {
      std::erase_if(places, [&](const Place& place) { return !place.site->is_present(environment_); });
    }
    if (places.empty()) throw UsageError("found no agent on this machine; name one, as in `argvet install claude`");
    for (const Place& place : places) attempt(place, &Installer::add_to);
    if (!options_.dry_run) print("Restart any agent that is running. `argvet doctor` tests each hook.\n");
    return status_;
  }

  int uninstall() {
    for (const Place& place : chosen_places()) attempt(place, &Installer::remove_from);
    if (!said_something_) print("argvet is not registered there.\n");
    return status_;
  }

 private:
  std::vector<Place> chosen_places() const {
    std::vector<Place> places;
    for (const Site& site : all_sites()) {
      if (!options_.hosts.empty() && std::ranges::find(options_.hosts, site.host) == options_.hosts.end()) continue;
      places.push_back(options_.project ? project_place(site, environment_) : user_place(site, environment_));
    }
    return places;
  }

  /// One file's trouble does not keep the other hosts unguarded.
  void attempt(const Place& place, void (Installer::*change)(const Place&)) {
    try {
      return (this->*change)(place);
    } catch (const SettingsError& error) {
      say(place, concat({"left untouched: ", place.file, " ", error.what(), "."}));
    } catch (const std::system_error& error) {
      say(place, concat({"left untouched: ", error.what(), "."}));
    }
    status_ = kExitStopped;
    if (change == &Installer::remove_from) {
      note(concat({"Take out by hand each entry that ends in `", trim(hook_line(*place.site, "")), "`."}));
    } else if (place.site->layout != Site::Layout::plugin) {
      print(concat({"  Merge these lines into it by hand:\n", with_hook(*place.site, "", program_)}));
    }
  }

  void add_to(const Place& place) {
    const Site& site = *place.site;
    const std::optional<std::string> old = read_file_if_present(place.file);
    const std::vector<HookEntry> entries = old && !old->empty() ? hooks_in(site, *old) : std::vector<HookEntry>();
    const bool registered =
        std::ranges::any_of(entries, [&](auto& entry) { return was_installed(site, entry, program_); });
    const bool is_current = registered && site.layout != Site::Layout::plugin && is_up_to_date(site, entries);
    const std::string text = is_current ? old.value_or("") : with_hook(site, old.value_or(""), program_);
    if (text == old) {
      say(place, "already registered in " + place.file);
    } else if (options_.dry_run) {
      say(place, concat({"would register `", hook_line(site, program_), "` in ", place.file}));
    } else {
      make_folders(std::string(parent_of(place.file)), 0777);
      // A read-only file gets no backup either.
      if (old && access(place.file.c_str(), W_OK) != 0) {
        throw std::system_error(errno, std::generic_category(), place.file);
      }
      // The backup is the file as it was without argvet, so an update leaves it alone.
      if (old && !registered) replace_file(backup_of(place), *old, 0600);
      replace_file(place.file, text, 0666);
      say(place, concat({registered ? "updated in " : "registered in ", place.file}));
      if (old && !registered) note("The earlier file is kept as " + backup_of(place));
    }
    note(site.trust_step);
    if (place.in_project) note(site.project_trust_step);
    for (const HookEntry& entry : entries) {
      if (runs_argvet(site, entry, program_) && !was_installed(site, entry, program_)) {
        note(concat({"`", entry.command, "` is registered there too: take it out, or each command is judged twice."}));
      }
    }
  }

  /// This needs no rewriting, so it holds too for lines that were pasted into a file with comments.
  bool is_up_to_date(const Site& site, const std::vector<HookEntry>& entries) const {
    for (const std::string_view event : Split(site.events, '|')) {
      const auto current = [&](const HookEntry& entry) {
        return entry.event == event && entry.command == hook_line(site, program_);
      };
      if (std::ranges::none_of(entries, current)) return false;
    }
    return true;
  }

  void remove_from(const Place& place) {
    const std::optional<std::string> old = read_file_if_present(place.file);
    if (!old || !(contains(*old, hook_line(*place.site, "")) || place.site->layout == Site::Layout::plugin)) return;
    const std::optional<std::string> original = read_file_if_present(backup_of(place));
    const std::optional<std::string> text = without_hook(*place.site, *old, program_, original);
    if (text == old) return;
    if (options_.dry_run) return say(place, "would remove argvet from " + place.file);
    if (text) {
      replace_file(place.file, *text, 0666);
    } else if (unlink(real_workspace()->real_path(place.file).c_str()) != 0) {
      throw std::system_error(errno, std::generic_category(), place.file);
    }
    if (original && text == original) unlink(backup_of(place).c_str());
    say(place, "removed from " + place.file);
  }

  static std::string backup_of(const Place& place) { return place.file + ".argvet-backup"; }

  void say(const Place& place, std::string_view text) {
    print(concat({place.site->title, ": ", printable(text), "\n"}));
    said_something_ = true;
  }

  static void note(std::string_view text) {
    if (!text.empty()) print(concat({"  ", printable(text), "\n"}));
  }

  const Options& options_;
  const Environment environment_ = process_environment();
  const std::string program_ = own_path();
  int status_ = kExitPassed;
  bool said_something_ = false;
};

Command command_for(std::string name, std::string summary, std::string hosts_help, int (Installer::*run)()) {
  const auto options = std::make_shared<Options>();
  CommandOption hosts{"HOST", &options->hosts, std::move(hosts_help)};
  for (const Site& site : all_sites()) hosts.choices.emplace_back(site.host);
  return {.name = std::move(name),
          .summary = std::move(summary),
          .options = {hosts,
                      {"--project", &options->project, "Change this project's settings, and not the user's"},
                      {"--dry-run", &options->dry_run, "Say what would change, and change nothing"}},
          .run = [options, run] { return (Installer(*options).*run)(); }};
}

}  // namespace

Command install_command() {
  return command_for("install", "Register the hook with the agents on this machine", "Every agent found, if left out",
                     &Installer::install);
}

Command uninstall_command() {
  return command_for("uninstall", "Take out what install added", "Every agent, if left out", &Installer::uninstall);
}

}  // namespace argvet
