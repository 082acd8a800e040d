#include <algorithm>
#include <string>

#include "rules/checks.hpp"

namespace argvet {
namespace {

/// A shell string is read as commands, and awk programs and queries are at home on a command line.
bool belongs_in_a_file(const Code& code) {
  return code.form == Code::Form::argument && code.language != Language::shell && code.language != Language::awk &&
         code.language != Language::sql && code.language != Language::windows_shell;
}

std::size_t characters_in(std::string_view text) {
  return text.size() - static_cast<std::size_t>(std::ranges::count_if(text, continues_character));
}

}  // namespace

Matches check_inline_code(const RuleContext& context) {
  Matches matches;
  const std::size_t most = context.registry.limits().inline_code_chars;
  for (int index = 0; index < static_cast<int>(context.trace.invocations.size()); ++index) {
    std::size_t characters = 0;
    for (const Code& code : context.trace.at(index).code) {
      if (belongs_in_a_file(code)) characters += characters_in(code.text.text);
    }
    if (characters <= most) continue;
    matches.push_back({rule::kInlineCodeTooLong, index,
                       concat({"This is ", std::to_string(characters), " characters of inline code; the limit is ",
                               std::to_string(most), "."})});
  }
  return matches;
}

}  // namespace argvet
