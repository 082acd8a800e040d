#pragma once

#include <cstdint>
#include <functional>
#include <string>

// Putting things back on disk. Each path is absolute. Missing folders on the way are made, and no link is followed.
// What fails throws std::runtime_error with the cause, and leaves what was at the path.
namespace argvet::saves {

void place_folder(const std::string& path, std::uint32_t mode);
/// Replaces a file or link at one stroke. `fill` writes the contents to a descriptor.
void place_file(const std::string& path, std::uint32_t mode, const std::function<void(int)>& fill);
void place_link(const std::string& path, const std::string& target);

}  // namespace argvet::saves
