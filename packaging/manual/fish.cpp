#include "base/text.hpp"
#include "outline.hpp"

namespace argvet::manual {
namespace {

std::string fish_quoted(std::string_view text) { return "'" + escaped(text, "'\\") + "'"; }

std::string fish_offer(const Value& value) {
  switch (value.kind) {
    case Value::Kind::choice: return " -f -a " + fish_quoted(joined(value.choices, " "));
    case Value::Kind::file: return " -F";
    case Value::Kind::directory: return " -f -a '(__fish_complete_directories (commandline -ct))'";
    case Value::Kind::text: break;
  }
  return " -f";
}

std::string line(const std::string& condition, const std::string& what, std::string_view description) {
  const std::string described = description.empty() ? "" : " -d " + fish_quoted(description);
  return concat({"complete -c argvet -n ", fish_quoted(trim(condition)), what, described, "\n"});
}

std::string spelling_of(const Parameter& option) {
  std::string text;
  for (const std::string& flag : option.flags) {
    text += flag.starts_with("--") ? " -l " + flag.substr(2) : " -s " + flag.substr(1);
  }
  return option.takes_value ? text + " -r" + fish_offer(option.value) : text;
}

}  // namespace

std::string fish_completion(const Outline& pages) {
  std::string text;
  for (const Page& page : pages) {
    const std::string after = "__argvet_after " + page.path;
    const std::string within = page.subcommands.empty() ? "__argvet_within " + page.path : after;
    for (const Entry& subcommand : page.subcommands) text += line(after, " -a " + subcommand.name, subcommand.summary);
    for (const Parameter& option : page.options) text += line(within, spelling_of(option), option.help);
    for (const Parameter& operand : page.operands) text += line(within, fish_offer(operand.value), "");
  }
  return text;
}

}  // namespace argvet::manual
