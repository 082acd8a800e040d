#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "base/host_files.hpp"
#include "base/shell_kind.hpp"

namespace argvet {

class SavedWork;

/// Where a command starts. Every path is absolute and normal.
struct Environment {
  std::string cwd;
  std::string home;
  std::string temp_dir = "/tmp";
  /// `$XDG_CONFIG_HOME`, `$XDG_STATE_HOME` and `$XDG_DATA_HOME`, or their defaults.
  std::string config_home;
  std::string state_home;
  std::string data_home;
  /// Every known host, and a second time if a variable has moved its folder.
  std::vector<HostFolder> hosts;
  /// `$KUBECONFIG`, as it is written.
  std::string kubeconfig;
  /// The system's `cp` and its kin are BSD's.
#ifdef __APPLE__
  bool has_bsd_tools = true;
#else
  bool has_bsd_tools = false;
#endif
};

enum class Mode {
  /// A command that is about to run.
  live,
  /// The same with nobody to check afterwards: the approver's rules apply too.
  approver,
  /// Text in a file: only definite hazards count.
  file,
};

struct Request {
  std::string_view command;
  const Environment& environment;
  Mode mode = Mode::live;
  /// Fill in `Report::commands`.
  bool list_commands = false;
  /// The shell that runs `command`.
  ShellKind shell = ShellKind::bash;
  /// Null where nothing is saved: in `check` and `batch`, and with saving turned off.
  SavedWork* saved_work = nullptr;
  /// Judge the commands around a syntax error, and do not report it. Only for half-written files.
  bool recovers = false;
  /// Also follow the failure of a `cd` to a folder that the line seems to have made.
  bool doubts_new_folders = false;
};

}  // namespace argvet
