#pragma once

#include <string>
#include <vector>

#include "saves/timeline/file_listing.hpp"
#include "saves/timeline/view.hpp"

namespace argvet::saves {

/// What differs between two views of a tree: among the files `names`, of which some are `missing` now, and in the index
/// and HEAD. The files come first, since what is staged has the authors of its file.
std::vector<Change> changes_between(const View& former, const View& view, const FileListing& listing,
                                    const std::vector<std::string>& names, const NameSet& missing);

}  // namespace argvet::saves
