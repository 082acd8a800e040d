#pragma once

#include <string>
#include <string_view>
#include <vector>

namespace argvet {

bool is_folder(const std::string& path);

/// Adds the regular files below `folder` in the order of their names. It enters no link to a folder, and no folder
/// with one of the names `skipped`, written "a|b". Returns false after complaining of a folder that it cannot read.
bool add_files_below(const std::string& folder, std::string_view skipped, std::vector<std::string>& files);

}  // namespace argvet
