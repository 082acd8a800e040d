#include "base/text.hpp"
#include "outline.hpp"

namespace argvet::manual {
namespace {

std::string bash_offer(const Value& value) {
  switch (value.kind) {
    case Value::Kind::choice: return "_argvet_offer " + joined(value.choices, " ");
    case Value::Kind::file: return "_argvet_offer -f";
    case Value::Kind::directory: return "_argvet_offer -d";
    case Value::Kind::text: break;
  }
  return ":";
}

std::string arm(const std::string& subject, const std::string& pattern, const std::string& action) {
  return concat({"    ", single_quoted(subject), pattern, ") ", action, " ;;\n"});
}

/// Sets `command` from the words before the cursor.
std::string choice_of_command(const Outline& pages) {
  std::string text = "  for earlier in \"${COMP_WORDS[@]:1:COMP_CWORD-1}\"; do\n    case \"$command $earlier\" in\n";
  for (const Page& page : pages) {
    if (!page.path.empty()) text += "  " + arm(page.command(), "", "command+=\" $earlier\"");
  }
  return text + "    esac\n  done\n";
}

std::string option_values(const Outline& pages) {
  std::string text = "  case \"$command $previous\" in\n";
  for (const Page& page : pages) {
    for (const Parameter& option : page.options) {
      if (!option.takes_value) continue;
      for (const std::string& flag : option.flags) {
        text += arm(page.command() + " " + flag, "", bash_offer(option.value) + "; return");
      }
    }
  }
  return text + "  esac\n";
}

std::string options_and_operands(const Outline& pages) {
  std::string text = "  case $command:$word in\n";
  for (const Page& page : pages) {
    Value flags{.kind = Value::Kind::choice};
    for (const Parameter& option : page.options) flags.choices.push_back(option.flags.back());
    text += arm(page.command(), ":-*", bash_offer(flags));

    Value names{.kind = Value::Kind::choice};
    for (const Entry& subcommand : page.subcommands) names.choices.push_back(subcommand.name);
    if (!page.subcommands.empty()) text += arm(page.command(), ":*", bash_offer(names));
    if (!page.operands.empty()) text += arm(page.command(), ":*", bash_offer(page.operands.front().value));
  }
  return text + "  esac\n";
}

}  // namespace

std::string bash_completion(const Outline& pages) {
  return choice_of_command(pages) + option_values(pages) + options_and_operands(pages);
}

}  // namespace argvet::manual
