#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

#include "saves/store/contents.hpp"

// Writing into a working tree. Nothing here follows a link, and a file appears whole or not at all. Missing folders on
// the way are made. What fails throws std::runtime_error.
namespace argvet::saves {

/// It stays writable, since its files have yet to come.
void place_folder(const std::string& path, std::uint32_t mode);
/// For a link's mode, `bytes` is its target.
void place_file(const std::string& path, std::uint32_t mode, std::string_view bytes);
void set_mode(const std::string& path, std::uint32_t mode);
/// Nothing may be at `to`.
void move_entry(const std::string& from, const std::string& to);
/// Returns false for a folder that is not empty.
bool remove_entry(const std::string& path);

/// Writes an archive's members into `folder`.
void place_members(const std::string& folder, const State& archive, const Contents& contents);
/// Puts the archive in the place of the folder at `path`, or of nothing.
void place_archive(const std::string& path, const State& archive, const Contents& contents);

}  // namespace argvet::saves
