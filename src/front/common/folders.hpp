#pragma once

#include <functional>
#include <string>
#include <vector>

namespace argvet {

bool is_folder(const std::string& path);

using SkipsEntry = std::function<bool(const std::string& path, bool is_folder)>;

/// Adds the regular files below `folder` in the order of their names, but for what `skips` chooses. It enters no link
/// to a folder. Returns false after complaining of a folder that it cannot read.
bool add_files_below(const std::string& folder, const SkipsEntry& skips, std::vector<std::string>& files);

}  // namespace argvet
