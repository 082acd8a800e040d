#include "front/scan/payload.hpp"

#include <string>

#include "base/text.hpp"
#include "front/scan/lines.hpp"
#include "front/scan/script_findings.hpp"
#include "paths/glob.hpp"

namespace argvet {
namespace {

constexpr int kMostCandidates = 32;

/// Whether the line starts with `exit`, or with an `exec` that has a program, however the word is quoted.
bool ends_the_shell(std::string_view line) {
  std::string plain(line.substr(0, 40));
  std::erase_if(plain, [](char c) { return contains("'\"", c); });
  return matches_one_of(plain, "exit|exit[ ;]*|exec [A-Za-z$/.`]*") && !trim(line).ends_with('&');
}

}  // namespace

std::string_view without_payload(std::string_view script) {
  int candidates = 0;
  for (Span line; line.start < script.size() && candidates < kMostCandidates; line.start = line.end + 1) {
    line = line_around(script, line.start);
    if (!ends_the_shell(line.of(script))) continue;
    if (candidates++ == 0 && !contains(script, '\0') && !has_syntax_error(script)) break;
    // All that lies before it is finished, so it is no branch of an `if` and no part of a function.
    const std::string_view through = script.substr(0, line.end);
    if (!has_syntax_error(script.substr(0, line.start)) && !has_syntax_error(through)) return through;
  }
  return script;
}

}  // namespace argvet
