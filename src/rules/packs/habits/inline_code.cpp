#include <string>

#include "rules/checks.hpp"

namespace argvet {
namespace {

/// A shell string is read as commands, and awk programs and queries are at home on a command line.
bool belongs_in_a_file(const Code& code) {
  return code.form == Code::Form::argument && code.language != Language::shell && code.language != Language::awk &&
         code.language != Language::sql && code.language != Language::windows_shell;
}

}  // namespace

Matches check_inline_code(const RuleContext& context) {
  Matches matches;
  const std::size_t most = context.registry.limits().inline_code_chars;
  for (const Invocation* invocation : context.trace.invocations) {
    std::size_t characters = 0;
    for (const Code& code : invocation->code) {
      if (belongs_in_a_file(code)) characters += count_characters(code.text.text);
    }
    if (characters <= most) continue;
    matches.push_back({rule::kInlineCodeTooLong, invocation->index,
                       concat({"This is ", std::to_string(characters), " characters of inline code; the limit is ",
                               std::to_string(most), "."})});
  }
  return matches;
}

}  // namespace argvet
