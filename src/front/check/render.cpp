#include "front/check/render.hpp"

#include <algorithm>

#include "base/text.hpp"

namespace argvet {
namespace {

constexpr std::size_t kMostBefore = 40;
constexpr std::size_t kMostMarked = 100;
constexpr std::size_t kMostAfter = 30;

/// The line on which the span starts, and below it the marks.
std::string underlined(std::string_view command, const Finding& finding, const Palette& palette) {
  const Span span = finding.command.span;
  const std::size_t line_end = std::min(command.find('\n', span.start), command.size());
  const std::size_t line_start = span.start - (finding.command.position.column - 1);
  std::size_t start = std::max(line_start, span.start - std::min(span.start, kMostBefore));
  while (start < span.start && continues_character(command[start])) ++start;
  const std::size_t end = std::min(span.end, line_end);

  const std::string gutter = contains(trim(command), '\n') ? std::to_string(finding.command.position.line) + " | " : "";
  const std::string before =
      concat({"  ", gutter, start > line_start ? "…" : "", printable(command.substr(start, span.start - start))});
  const std::string marked = printable(shortened(command.substr(span.start, end - span.start), kMostMarked));
  const std::string marks(std::max<std::size_t>(1, count_characters(marked)), '^');
  return concat({before, marked, printable(shortened(command.substr(end, line_end - end), kMostAfter)), "\n",
                 std::string(count_characters(before), ' '), palette.verdict(finding.verdict, marks), "\n"});
}

std::string route_of(const FoundCommand& command) {
  return command.via.empty() ? "" : "  via " + printable(separated(command.via, " > "));
}

std::string render(const Finding& finding, std::string_view command, const Palette& palette) {
  std::string text = concat({palette.verdict(finding.verdict, name_of(finding.verdict)), " ",
                             palette.bold(finding.rule), "\n", underlined(command, finding, palette)});
  const std::string argv = printable_argv(finding.command.argv);
  const std::string_view written = finding.command.span.of(command);
  if (!argv.empty() && (argv != written || !finding.command.via.empty())) {
    text += concat({"  runs:    ", shortened(argv, 200), palette.dim(route_of(finding.command)), "\n"});
  }
  return concat({text, "  why:     ", printable(finding.why), "\n  instead: ", printable(finding.successor), "\n"});
}

}  // namespace

std::string render(const Report& report, std::string_view command, const Palette& palette) {
  std::string text;
  if (report.commands) {
    for (const FoundCommand& found : *report.commands) {
      const std::string place =
          concat({std::to_string(found.position.line), ":", std::to_string(found.position.column)});
      text += concat({palette.dim(place), std::string(8 - std::min<std::size_t>(7, place.size()), ' '),
                      printable_argv(found.argv), palette.dim(route_of(found)), "\n"});
    }
  }
  for (const Finding& finding : report.findings) append_item(text, "\n", render(finding, command, palette));
  if (report.findings.empty())
    text += concat({text.empty() ? "" : "\n", palette.verdict(Verdict::allow, "allow"), ": no rule matched\n"});
  for (const std::string& note : report.notes) text += concat({"note: ", printable(note), "\n"});
  return text;
}

}  // namespace argvet
