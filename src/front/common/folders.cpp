#include "front/common/folders.hpp"

#include <algorithm>
#include <filesystem>

#include "base/text.hpp"
#include "front/common/io.hpp"

namespace argvet {

namespace fs = std::filesystem;

bool is_folder(const std::string& path) {
  std::error_code ignored;
  return fs::is_directory(path, ignored);
}

bool add_files_below(const std::string& folder, const SkipsEntry& skips, std::vector<std::string>& files) {
  std::vector<fs::directory_entry> entries;
  std::error_code error;
  for (fs::directory_iterator at(folder, error); !error && at != fs::directory_iterator(); at.increment(error)) {
    entries.push_back(*at);
  }
  bool whole = !error;
  if (!whole) complain(concat({folder, ": ", error.message()}));
  std::sort(entries.begin(), entries.end());
  for (const fs::directory_entry& entry : entries) {
    const std::string& path = entry.path().native();
    const bool is_subfolder = entry.is_directory(error) && !entry.is_symlink(error);
    if (skips && skips(path, is_subfolder)) continue;
    if (is_subfolder) {
      whole &= add_files_below(path, skips, files);
    } else if (entry.is_regular_file(error)) {
      files.push_back(path.starts_with("./") ? path.substr(2) : path);
    }
  }
  return whole;
}

}  // namespace argvet
