#pragma once

#include <string>
#include <vector>

namespace argvet {

/// Throws UsageError if `output` is a regular file that is also one of `inputs`, under any name or link. The input
/// "-" is standard input.
void refuse_output_among(const std::vector<std::string>& inputs, const std::string& output);

}  // namespace argvet
