#pragma once

#include <string_view>
#include <vector>

namespace argvet {

/// The fields that the GraphQL mutations in a request's body call. The query may lie within a JSON string.
std::vector<std::string_view> mutations_in(std::string_view body);

}  // namespace argvet
