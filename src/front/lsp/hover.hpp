#pragma once

#include <cstddef>
#include <optional>
#include <span>
#include <string>
#include <string_view>

#include "base/budget.hpp"
#include "engine/report.hpp"
#include "front/scan/file_kind.hpp"

namespace argvet {

enum class Markup { plain_text, markdown };

struct Hover {
  std::string text;
  Span span;
};

/// Explains the findings at `offset` of a file, and what the braces in the word there expand to.
std::optional<Hover> hover_at(std::size_t offset, std::string_view file, FileKind kind,
                              std::span<const Finding> findings, const Limits& limits, Markup markup);

}  // namespace argvet
