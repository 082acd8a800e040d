#pragma once

#include <optional>
#include <string>
#include <string_view>

#include "base/budget.hpp"
#include "expand/word.hpp"

namespace argvet {

/// The result of `${value<operation>pattern}` for the operations that trim, replace or change case. Nothing where it
/// depends on the locale or a shell option, or would take too long to work out.
std::optional<std::string> apply_operation(std::string_view value, std::string_view operation, const Word& pattern,
                                           std::string_view replacement, Budget& budget);

/// The stretch that `:offset:length` selects among `size` items. Nothing if bash reports an error.
std::optional<Span> select_range(std::size_t size, std::int64_t offset, std::optional<std::int64_t> length);

bool is_ascii(std::string_view text);

}  // namespace argvet
