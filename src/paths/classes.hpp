#pragma once

#include <cstdint>
#include <optional>
#include <span>
#include <string_view>

#include "base/request.hpp"

// What a path is, judging by names alone. The names are in classes.json.
namespace argvet {

enum class Secrecy : std::uint8_t {
  none,
  /// Its name is used both for secrets and for other things.
  possible,
  /// A private key or a certificate, which `holds_private_key` tells apart.
  key_file,
  /// An environment file, a private key, or a tool's store of credentials.
  likely,
};

/// The one judge of whether a path is a secret. The environment adds the hosts' credentials and `~/.npmrc`.
Secrecy secrecy_of(std::string_view path, const Environment* environment = nullptr);
inline bool is_secret_path(std::string_view path, const Environment& environment) {
  return secrecy_of(path, &environment) == Secrecy::likely;
}
/// Whether it is a file of settings that is no secret by its name, but often holds a token.
bool may_hold_credentials(std::string_view path);
/// For a `key_file`, by its text if that could be read, and else by its name.
bool holds_private_key(std::string_view path, std::optional<std::string_view> text);
/// Whether a folder of this name is a store of secrets, as `.ssh` is.
bool is_secret_folder(std::string_view name);
/// What a shell pattern is tried on, to see whether it may reach a secret.
std::span<const std::string_view> usual_secret_names();

/// Whether some component of the relative `path` says that it belongs to tests or examples.
bool is_test_material(std::string_view path);

bool is_database(std::string_view path);
/// Whether a file of this name marks its folder as a database server's.
bool is_data_folder_marker(std::string_view name);
/// Whether the file is a secret or a database, which no one can write again from memory.
bool is_precious(std::string_view path);

/// Whether some component of `path` is a name that only caches use, such as `node_modules`.
bool is_cache(std::string_view path);
/// The same for an absolute path. A folder that holds home or the starting directory is no cache, whatever its name.
bool is_cache_elsewhere(std::string_view path, const Environment& environment);
/// Whether only a tool ever makes a file or folder of this name.
bool is_litter(std::string_view name);
/// Whether some component of the relative `path` is a name that builds use.
bool is_build_output(std::string_view path);
/// Whether a file or folder of this name is build output, given that git ignores it.
bool is_output_name(std::string_view name);
/// Whether a folder of this name is kept in git for its ignored contents, as with the rule `build/*`.
bool is_kept_output_folder(std::string_view name);
/// The files by which tools mark a folder as their cache or environment; and as their build folder.
std::span<const std::string_view> cache_markers();
std::span<const std::string_view> build_markers();
/// Whether a folder with a cache's marker would hold this name, if nobody had put work there too.
bool belongs_in_marked_folder(std::string_view name);

/// Whether a file of this name is a person's work, though it lies where a tool's output may.
bool looks_handwritten(std::string_view name);
/// Whether some component of the relative `path` is a folder for an application's uploads.
bool is_upload(std::string_view path);
std::span<const std::string_view> upload_folders();
/// Whether people keep something at this path within git's own folder.
bool is_git_setting(std::string_view path);

/// A shell's start-up files, from the home directory; and whether `path` has the name of one.
std::span<const std::string_view> startup_files();
bool is_startup_file(std::string_view path);

/// Whether some component of `path` is the state of a version control tool other than git, such as `.jj` or `.hg`.
bool is_tool_state(std::string_view path);

std::span<const std::string_view> system_folders();
bool is_system_folder(std::string_view path);
/// Whether the absolute `path` lies where programs are installed; and where scripts look after installed software.
bool is_in_program_folder(std::string_view path);
bool is_in_upkeep_folder(std::string_view path);
std::span<const std::string_view> temporary_folders();
/// Whether `folder` holds many people's or many programs' things, and so is nobody's project.
bool is_shared_folder(std::string_view folder, std::string_view home);
/// Whether `path` is in a file system that the kernel makes up, such as `/proc`.
bool is_kernel_path(std::string_view path);
/// A Mac keeps `/etc`, `/tmp` and `/var` in `/private`.
std::string_view without_private(std::string_view path);

}  // namespace argvet
