#include "rules/packs/files/vital_files.hpp"

#include "paths/classes.hpp"
#include "paths/glob.hpp"
#include "paths/paths.hpp"
#include "rules/pack_names.hpp"
#include "rules/places.hpp"

namespace argvet {
namespace {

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

}  // namespace

std::optional<RuleId> vital_file_rule(const RuleContext& context, const Effect& effect) {
  const Path& path = effect.path;
  const bool destroys =
      effect.access == Access::write || effect.access == Access::edit || effect.access == Access::remove;
  if (!destroys || !path.rooted || effect.search != nullptr) return std::nullopt;
  if (is_raw_device(effect)) return rule::kWriteRawDevice;
  if (effect.access == Access::edit) return std::nullopt;
  if (is_one_of(lower_case(without_private(path.text)), kSystemFiles)) return rule::kOverwriteSystemFile;
  const std::string_view home = home_around(path.text, context.request.environment.home);
  if (!is_below(path.text, home) || path.text[home.size() + 1] != '.') return std::nullopt;
  const auto may_be = [&](std::string_view name) {
    return equal_ignoring_case(path.text.substr(home.size() + 1), name) || path.may_name(concat({home, "/", name}));
  };
  if (std::ranges::any_of(startup_files(), may_be)) return rule::kOverwriteStartupFile;
  if (std::ranges::any_of(Split(kAccessFiles, '|'), may_be)) return rule::kOverwriteSystemFile;
  return std::nullopt;
}

}  // namespace argvet
