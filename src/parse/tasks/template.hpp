#pragma once

#include <functional>
#include <string>
#include <string_view>

#include "parse/tasks/task.hpp"

namespace argvet::tasks {

/// Gives the value of what stands between `{{` and `}}`.
using TemplateValues = std::function<std::string(std::string_view expression)>;

/// Fills in a Go or Tera template, as Task and mise have them. A branch or loop is one unknown, up to its end.
MappedText rendered(const MappedText& source, const TemplateValues& value_of, Budget& budget);

/// Puts `value` for each `open`…`}}` in `source`, as for the `${{ … }}` of a workflow.
MappedText with_expressions_replaced(const MappedText& source, std::string_view open, std::string_view value);

}  // namespace argvet::tasks
