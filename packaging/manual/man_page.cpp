#include "base/text.hpp"
#include "outline.hpp"

namespace argvet::manual {
namespace {

constexpr std::size_t kMostChoicesListed = 16;

std::string roff(std::string_view text) {
  std::string result = text.starts_with('.') || text.starts_with('\'') ? "\\&" : "";
  for (const char c : text) result += c == '\\' ? "\\e" : c == '-' ? "\\-" : std::string(1, c);
  return result;
}

std::string bold(std::string_view text) { return concat({"\\fB", roff(text), "\\fR"}); }

std::string heading_of(const Parameter& parameter) {
  std::vector<std::string> flags;
  flags.reserve(parameter.flags.size());
  for (const std::string& flag : parameter.flags) flags.push_back(bold(flag));
  if (!parameter.takes_value) return joined(flags, ", ");
  return concat({joined(flags, ", "), flags.empty() ? "" : " ", "\\fI", roff(parameter.value.name), "\\fR"});
}

std::string synopsis_of(const Page& page) {
  std::string line = bold(page.command());
  for (const Parameter& option : page.options) {
    if (option.required) line += " " + heading_of(option);
  }
  if (page.options.size() > 1) line += " [\\fIoptions\\fR]";
  for (const Parameter& operand : page.operands) {
    const std::string shown = heading_of(operand) + (operand.repeats ? "..." : "");
    line += operand.required ? " " + shown : " [" + shown + "]";
  }
  return line;
}

std::string paragraph_of(const Parameter& parameter) {
  std::string text = concat({".TP\n", heading_of(parameter), "\n", roff(parameter.help), ".\n"});
  const std::vector<std::string>& choices = parameter.value.choices;
  if (!choices.empty() && choices.size() <= kMostChoicesListed)
    text += "One of: " + roff(joined(choices, ", ")) + ".\n";
  return text;
}

}  // namespace

std::string man_page(const Outline& pages) {
  std::string text = "Each command also takes " + bold("--help") + ".\n";
  for (const Page& page : pages) {
    if (!page.runs) continue;
    text += concat({".SS ", roff(page.path), "\n", synopsis_of(page), "\n.PP\n", roff(page.summary), ".\n"});
    for (const Parameter& operand : page.operands) text += paragraph_of(operand);
    for (const Parameter& option : page.options) {
      if (option.flags.back() != "--help") text += paragraph_of(option);
    }
  }
  return text;
}

}  // namespace argvet::manual
