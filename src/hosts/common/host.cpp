#include "hosts/common/host.hpp"

#include <algorithm>
#include <cstdlib>
#include <optional>

#include "base/text.hpp"
#include "hosts/common/marketplace.hpp"
#include "hosts/known_hosts.hpp"
#include "paths/paths.hpp"

namespace argvet {
namespace {

Reply on_standard_error(const Notice& notice) { return {.err = notice.joined() + '\n'}; }

constexpr Host kBare{.name = "bare",
                     .replies = {.deny = {.on_standard_error = true, .status = 2}, .warn = {.on_standard_error = true}},
                     .notices = {Notices::kEveryEvent, Notices::kEveryEvent, on_standard_error}};

constexpr HostFiles kPluginFiles{
    .folder = "argvet-plugin",
    .settings =
        "hooks/hooks.json|.claude-plugin/plugin.json|bin/argvet|libexec/linux-x86_64/argvet|"
        "libexec/linux-arm64/argvet|libexec/macos-x86_64/argvet|libexec/macos-arm64/argvet",
    .configuration_names = ".claude-plugin"};

std::optional<std::string> folder_named_by(const char* variable, const Environment& environment) {
  const char* value = variable != nullptr ? std::getenv(variable) : nullptr;
  if (value == nullptr || value[0] == '\0') return std::nullopt;
  return normal_path(environment.cwd, value);
}

std::string usual_folder(const HostFiles& files, const Environment& environment) {
  return normal_path(files.in_config_home ? environment.config_home : environment.home, files.folder);
}

std::optional<std::string> moved_folder(const Host& host, const Environment& environment) {
  std::optional<std::string> named = folder_named_by(host.folder_variable, environment);
  return named && host.variable_names_parent ? normal_path(*named, host.files.folder) : named;
}

}  // namespace

bool Host::reports_runs() const { return !payload.after_events.empty(); }

std::string Host::user_folder(const Environment& environment) const {
  return moved_folder(*this, environment).value_or(usual_folder(files, environment));
}

std::vector<std::string> Host::transcript_folders(const Environment& environment) const {
  const std::string top = folder_named_by(transcripts.variable, environment).value_or(user_folder(environment));
  std::vector<std::string> folders;
  for (const std::string_view folder : Split(transcripts.folders, '|')) folders.push_back(normal_path(top, folder));
  return folders;
}

std::span<const Host* const> all_hosts() { return kKnownHosts; }

const Host* find_host(std::string_view name) {
  for (const Host* host : kKnownHosts) {
    if (host->name == name) return host;
  }
  return nullptr;
}

const Host& bare_host() { return kBare; }

std::vector<HostFolder> host_folders(const Environment& environment) {
  std::vector<HostFolder> folders;
  for (const Host* host : kKnownHosts) {
    if (host->files.folder.empty()) continue;
    folders.push_back({&host->files, usual_folder(host->files, environment)});
    if (auto moved = moved_folder(*host, environment)) folders.push_back({&host->files, *std::move(moved)});
  }
  if (auto plugin = folder_named_by(kPluginVariable, environment))
    folders.push_back({&kPluginFiles, *std::move(plugin)});
  return folders;
}

}  // namespace argvet
