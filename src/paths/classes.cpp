#include "paths/classes.hpp"

#include <algorithm>

#include "base/text.hpp"
#include "paths/class_tables.hpp"
#include "paths/glob.hpp"
#include "paths/paths.hpp"

namespace argvet {
namespace {

bool has_component(std::string_view path, std::span<const std::string_view> names) {
  return std::ranges::any_of(Split(path, '/'),
                             [&](std::string_view component) { return matches_one_of(component, names); });
}

bool is_secret_place(std::string_view path) {
  // Few paths have one of the folders, and looking for how it begins is quicker than matching.
  if (!contains(path, "/.") && !contains(path, "/gcloud/")) return false;
  return std::ranges::any_of(classes::kSecretPlaces, [&](std::string_view place) {
    return contains(path, place.substr(0, 4)) && glob_matches(concat({"*", place}), path);
  });
}

bool is_users_credentials(std::string_view path, std::string_view name, const Environment& environment) {
  if (name == ".npmrc") return parent_of(path) == environment.home;
  return std::ranges::any_of(environment.hosts, [&](const HostFolder& host) {
    if (host.files->credentials.empty() || name != host.files->credentials) return false;
    return parent_of(path) == host.path || base_name(parent_of(path)) == host.files->folder;
  });
}

Secrecy secrecy_as_spelled(std::string_view path, const Environment* environment) {
  const std::string_view name = base_name(path);
  const bool is_likely = matches_one_of(name, classes::kSecrets) || is_secret_place(path) ||
                         (environment != nullptr && is_users_credentials(path, name, *environment));
  const Secrecy secrecy = is_likely                                         ? Secrecy::likely
                          : matches_one_of(name, classes::kKeyFiles)        ? Secrecy::key_file
                          : matches_one_of(name, classes::kPossibleSecrets) ? Secrecy::possible
                                                                            : Secrecy::none;
  if (secrecy == Secrecy::none) return secrecy;
  const bool is_harmless = matches_one_of(name, classes::kSamples) || matches_one_of(name, classes::kNoSecrets);
  return is_harmless ? Secrecy::none : secrecy;
}

}  // namespace

Secrecy secrecy_of(std::string_view path, const Environment* environment) {
  // `undo` may put an old version beside a file, under its name and this mark.
  if (const std::size_t mark = path.rfind(".argvet-"); mark != npos && is_digits(path.substr(mark + 8)))
    path = path.substr(0, mark);
  const Secrecy secrecy = secrecy_as_spelled(path, environment);
  // A Mac's disk takes `.ENV` for `.env`.
  const std::size_t hidden = path.rfind("/.");
  if (hidden == npos || std::ranges::all_of(path.substr(hidden), [](char c) { return c == to_lower(c); }))
    return secrecy;
  const std::string lower = concat({path.substr(0, hidden), lower_case(path.substr(hidden))});
  return std::max(secrecy, secrecy_as_spelled(lower, environment));
}

bool holds_private_key(std::string_view path, std::optional<std::string_view> text) {
  if (text && contains(*text, "-----BEGIN ")) return contains(*text, "PRIVATE KEY");
  return !matches_one_of(base_name(path), classes::kPublicKeys);
}

bool may_hold_credentials(std::string_view path) { return matches_one_of(path, classes::kSettingsWithCredentials); }

bool is_secret_folder(std::string_view name) { return matches_one_of(name, classes::kSecretFolders); }

std::span<const std::string_view> usual_secret_names() { return classes::kUsualSecrets; }

bool is_test_material(std::string_view path) { return has_component(path, classes::kTestMaterial); }

bool is_database(std::string_view path) {
  const std::string_view name = base_name(path);
  return matches_one_of(name, classes::kDatabases) && !matches_one_of(name, classes::kSamples) && !is_litter(name);
}

bool is_precious(std::string_view path) { return secrecy_of(path) != Secrecy::none || is_database(path); }

bool is_cache(std::string_view path) { return has_component(path, classes::kCaches); }

bool is_cache_elsewhere(std::string_view path, const Environment& environment) {
  if (matches_one_of(path, classes::kSystemCaches)) return true;
  for (const std::string_view cache : classes::kHomeCaches) {
    const std::string folder = normal_path(environment.home, cache);
    if (is_within(path, folder) && !is_within(environment.cwd, folder)) return true;
  }
  std::string_view shared = path;
  while (shared.size() > 1 && !is_within(environment.home, shared) && !is_within(environment.cwd, shared)) {
    shared = parent_of(shared);
  }
  return is_cache(path.substr(shared.size()));
}

bool is_litter(std::string_view name) { return is_cache(name) || matches_one_of(name, classes::kLitter); }

bool is_build_output(std::string_view path) {
  return is_cache(path) || has_component(path, classes::kBuildOutput) || has_component(path, classes::kLitter);
}

bool is_output_name(std::string_view name) {
  return is_build_output(name) || matches_one_of(name, classes::kOutputFoldersIfIgnored) ||
         matches_one_of(name, classes::kOutputFilesIfIgnored);
}

bool is_kept_output_folder(std::string_view name) { return matches_one_of(name, classes::kKeptOutputFolders); }

std::span<const std::string_view> cache_markers() { return classes::kCacheMarkers; }

std::span<const std::string_view> build_markers() { return classes::kBuildMarkers; }

bool belongs_in_marked_folder(std::string_view name) {
  return matches_one_of(name, classes::kCacheMarkers) || matches_one_of(name, classes::kEnvironmentEntries) ||
         is_litter(name);
}

bool is_data_folder_marker(std::string_view name) { return matches_one_of(name, classes::kDataFolderMarkers); }

bool looks_handwritten(std::string_view name) { return matches_one_of(name, classes::kHandwritten); }

bool is_upload(std::string_view path) { return has_component(path, classes::kUploads); }

std::span<const std::string_view> upload_folders() { return classes::kUploads; }

bool is_git_setting(std::string_view path) {
  return matches_one_of(path, classes::kGitSettings) && !path.ends_with(".sample");
}

std::span<const std::string_view> startup_files() { return classes::kStartupFiles; }
bool is_startup_file(std::string_view path) { return matches_one_of(base_name(path), classes::kStartupFiles); }

bool is_tool_state(std::string_view path) { return has_component(path, classes::kToolState); }

std::span<const std::string_view> system_folders() { return classes::kSystemFolders; }

bool is_system_folder(std::string_view path) { return matches_one_of(without_private(path), classes::kSystemFolders); }

bool is_in_program_folder(std::string_view path) {
  return matches_one_of(*Split(path.substr(1), '/'), classes::kProgramFolders);
}
bool is_in_upkeep_folder(std::string_view path) {
  return matches_one_of(*Split(path.substr(1), '/'), classes::kUpkeepFolders);
}
std::span<const std::string_view> temporary_folders() { return classes::kTemporaryFolders; }

bool is_shared_folder(std::string_view folder, std::string_view home) {
  if (parent_of(folder) == home) return matches_one_of(base_name(folder), classes::kSharedInHome);
  return is_system_folder(folder) || is_within(without_private(folder), "/etc");
}

bool is_kernel_path(std::string_view path) {
  return is_within(path, "/proc") || is_within(path, "/sys") ||
         (is_within(path, "/dev") && !is_below(path, "/dev/shm"));
}

std::string_view without_private(std::string_view path) {
  constexpr std::string_view kPrivate = "/private";
  if (!path.starts_with(kPrivate)) return path;
  const std::string_view rest = path.substr(kPrivate.size());
  return is_within(rest, "/etc") || is_within(rest, "/tmp") || is_within(rest, "/var") ? rest : path;
}

}  // namespace argvet
