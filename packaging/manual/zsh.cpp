#include <algorithm>

#include "base/text.hpp"
#include "outline.hpp"

namespace argvet::manual {
namespace {

std::string function_for(std::string path) {
  std::replace(path.begin(), path.end(), ' ', '_');
  return "_argvet_" + (path.empty() ? "main" : path);
}

std::string action_for(const Value& value) {
  switch (value.kind) {
    case Value::Kind::choice: return ":" + value.name + ":(" + joined(value.choices, " ") + ")";
    case Value::Kind::file: return ":" + value.name + ":_files";
    case Value::Kind::directory: return ":" + value.name + ":_files -/";
    case Value::Kind::text: break;
  }
  return ":" + value.name + ": ";
}

std::vector<std::string> specifications_of(const Page& page) {
  std::vector<std::string> lines;
  for (const Parameter& option : page.options) {
    for (const std::string& flag : option.flags) {
      const std::string_view attaches = !option.takes_value ? "" : flag.starts_with("--") ? "=" : "+";
      lines.push_back(
          single_quoted(concat({option.repeats ? "*" : "", flag, attaches, "[", escaped(option.help, "[]\\"), "]",
                                option.takes_value ? action_for(option.value) : ""})));
    }
  }
  for (const Parameter& operand : page.operands) {
    lines.push_back(single_quoted((operand.repeats ? "*" : "") + action_for(operand.value)));
  }
  if (!page.subcommands.empty()) lines.emplace_back("': :->command' '*:: :->rest'");
  return lines;
}

std::string dispatch_of(const Page& page) {
  std::string text = "  local -a subcommands=(\n";
  for (const Entry& entry : page.subcommands) text += "    " + single_quoted(entry.name + ":" + entry.summary) + "\n";
  text += "  )\n  case $state:$line[1] in\n    command:*) _describe command subcommands ;;\n";
  for (const Entry& entry : page.subcommands) {
    const std::string path = page.path.empty() ? entry.name : page.path + " " + entry.name;
    text += concat({"    rest:", entry.name, ") ", function_for(path), " ;;\n"});
  }
  return text + "    *) return 1 ;;\n  esac\n";
}

}  // namespace

std::string zsh_completion(const Outline& pages) {
  std::string text;
  for (const Page& page : pages) {
    text += function_for(page.path) + "() {\n  local context state state_descr line\n  local -A opt_args\n";
    text += "  _arguments -S \\\n    " + joined(specifications_of(page), " \\\n    ");
    text += page.subcommands.empty() ? "\n" : " && return\n" + dispatch_of(page);
    text += "}\n\n";
  }
  return text;
}

}  // namespace argvet::manual
