#include <algorithm>

#include "base/glob.hpp"
#include "base/paths.hpp"
#include "rules/checks/checks.hpp"
#include "rules/checks/places.hpp"

// Single files that must not be replaced or removed by the way.
namespace argvet {
namespace {

constexpr std::string_view kStartupFiles =
    ".bashrc|.bash_profile|.bash_login|.bash_aliases|.profile|.zshrc|.zshenv|.zprofile|.zlogin|.kshrc|.cshrc|.tcshrc|"
    ".config/fish/config.fish";
constexpr std::string_view kAccessFiles =
    ".ssh/authorized_keys|.ssh/config|.ssh/id_rsa|.ssh/id_ed25519|.ssh/id_ecdsa|.gitconfig";
constexpr std::string_view kSystemFiles =
    "/etc/passwd|/etc/shadow|/etc/group|/etc/sudoers|/etc/fstab|/etc/hosts|/etc/ssh/sshd_config|/etc/profile|"
    "/etc/environment|/etc/bash.bashrc|/dev/null";
constexpr std::string_view kRawDevices =
    "sd[a-z]*|hd[a-z]*|vd[a-z]*|xvd[a-z]*|nvme*|mmcblk*|disk[0-9/]*|rdisk[0-9]*|md[0-9/]*|dm-*|mapper/*|vg*/*|mem|kmem";

/// The folder that holds the path and is somebody's home directory, if one is.
std::string_view home_around(std::string_view path, std::string_view own) {
  if (is_below(path, own)) return own;
  if (is_below(path, "/root")) return "/root";
  if (!is_below(path, "/home") && !is_below(path, "/Users")) return {};
  return path.substr(0, path.find('/', path.find('/', 1) + 1));
}

bool is_raw_device(const Effect& effect) {
  const Path& path = effect.path;
  if (!path.text.starts_with("/dev/")) return false;
  // In `of=/dev/$DISK`, what is left open is which disk.
  return matches_one_of(path.text.substr(5), kRawDevices) ||
         (!path.fixed() && (matches_one_of(path.text.substr(5), "sd*|hd*|vd*|xvd*|disk*|rdisk*") ||
                            (path.text == "/dev/*" && !effect.by_redirection)));
}

std::string_view rule_for(const Scene& scene, const Effect& effect) {
  const Path& path = effect.path;
  if (is_raw_device(effect)) return "write-raw-device";
  if (effect.access == Access::edit) return {};
  if (is_one_of(path.text, kSystemFiles)) return "overwrite-system-file";
  const std::string_view home = home_around(path.text, scene.request.environment.home);
  if (!is_below(path.text, home) || path.text[home.size() + 1] != '.') return {};
  const auto may_be_one_of = [&](std::string_view names) {
    for (const std::string_view name : Split(names, '|')) {
      if (path.text.substr(home.size() + 1) == name || path.may_name(concat({home, "/", name}))) return true;
    }
    return false;
  };
  return may_be_one_of(kStartupFiles)  ? "overwrite-startup-file"
         : may_be_one_of(kAccessFiles) ? "overwrite-system-file"
                                       : "";
}

}  // namespace

void check_overwrites(Scene& scene) {
  for (const Effect& effect : scene.trace.effects) {
    const bool destroys =
        effect.access == Access::write || effect.access == Access::edit || effect.access == Access::remove;
    if (!destroys || !effect.path.rooted || effect.search != nullptr) continue;
    const std::string_view rule = rule_for(scene, effect);
    if (rule.empty()) continue;
    const std::string_view verb = effect.access == Access::remove ? "remove " : "overwrite ";
    scene.matches.push_back({.rule = rule,
                             .invocation = effect.invocation,
                             .detail = concat({"It would ", verb, shown(scene, effect.path), "."}),
                             .path = &effect.path});
  }
}

}  // namespace argvet
