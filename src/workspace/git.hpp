#pragma once

#include <chrono>
#include <map>
#include <optional>
#include <string>
#include <vector>

#include "base/workspace.hpp"
#include "workspace/process.hpp"

namespace argvet {

/// git for the tree at `top`, without hooks, a pager or the network, and with no arguments or limits yet. Nothing if
/// it is not installed.
std::optional<ProcessSpec> git_process(const std::string& top);

/// Runs git so that it changes nothing, takes no lock, uses no network and starts no program that a repository
/// configures.
class Git {
 public:
  /// All runs together may take `patience`.
  explicit Git(std::chrono::milliseconds patience) : time_left_(patience) {}

  /// See Workspace::git. `top` is the working tree that holds `directory`.
  std::optional<Workspace::GitOutput> run(const std::string& top, const std::string& directory,
                                          const std::vector<std::string>& arguments);
  /// Adds the options that keep git from starting the filters of the tree at `top`. False if they cannot be told.
  bool switch_off_filters(const std::string& top, std::vector<std::string>& options);

 private:
  std::optional<Workspace::GitOutput> start(const std::string& top, const std::vector<std::string>& arguments);

  std::chrono::steady_clock::duration time_left_;
  std::map<std::vector<std::string>, std::optional<Workspace::GitOutput>> answers_;
};

}  // namespace argvet
