#pragma once

#include <cstddef>
#include <string_view>
#include <vector>

#include "base/request.hpp"
#include "engine/report.hpp"
#include "front/scan/file_kind.hpp"
#include "rules/registry.hpp"

namespace argvet {

inline constexpr std::size_t kMostScannedBytes = 16 << 20;

/// The findings in a file that no ignore comment covers, in the order of the text. Spans are offsets into `file`; a
/// byte-order mark takes up no column. `folder` is where the file is.
std::vector<Finding> findings_in_file(std::string_view file, FileKind kind, std::string_view folder,
                                      const Environment& environment, const Registry& registry);

}  // namespace argvet
