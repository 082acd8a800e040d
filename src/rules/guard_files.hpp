#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "base/request.hpp"
#include "flow/trace.hpp"
#include "paths/paths.hpp"

// The files that keep argvet at work. The `guard` pack and the approver both protect them.
namespace argvet {

inline constexpr std::string_view kProjectFile = ".argvet.json";

inline constexpr std::string_view kMachineFile = "/etc/argvet/config.json";

/// From `$XDG_CONFIG_HOME`.
inline constexpr std::string_view kUserFile = "argvet/config.json";

/// The files in which a host registers hooks or turns them off: the user's, and those of the project at `tree`.
inline std::vector<std::string> host_settings(const Environment& environment, std::string_view tree) {
  std::vector<std::string> files;
  for (const HostFolder& host : environment.hosts) {
    for (const std::string_view name : Split(host.files->settings, '|')) files.push_back(normal_path(host.path, name));
    for (const std::string_view name : Split(host.files->project_settings, '|'))
      files.push_back(normal_path(tree, name));
  }
  return files;
}

inline bool removes(const Effect& effect) { return effect.access == Access::remove || effect.access == Access::move; }

inline bool changes_a_file(const Effect& effect) {
  return effect.access >= Access::write && effect.word.leading_unknown(Unknown::Source::pipe) == nullptr;
}

}  // namespace argvet
