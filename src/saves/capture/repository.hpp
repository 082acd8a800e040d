#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "git/repository.hpp"
#include "saves/store/disk.hpp"

namespace argvet::saves {

/// `path` with its links resolved, as far as it exists.
std::string resolved(std::string_view path);

/// See git::folders_of.
std::vector<std::string> git_folders_of(const std::string& top);

/// Nothing if git fails, too.
std::optional<std::string> blob_if_any(const git::Repository& repository, const std::string& object,
                                       std::size_t most_bytes);

}  // namespace argvet::saves
