#include "outline.hpp"

#include "base/text.hpp"
#include "front/cli/cli.hpp"
#include "rules/registry.hpp"

namespace argvet::manual {
namespace {

Value value_of(const CommandOption& option) {
  const bool named = !option.value_name.empty() && option.names.starts_with('-');
  Value value{.name = named ? option.value_name : option.names, .choices = option.choices};
  if (value.name == "ID") {
    const Registry built_in;
    for (const Rule& rule : built_in.rules()) value.choices.emplace_back(rule.id);
  }
  if (!value.choices.empty()) value.kind = Value::Kind::choice;
  if (is_one_of(value.name, "FILE|PATH")) value.kind = Value::Kind::file;
  if (value.name == "DIR") value.kind = Value::Kind::directory;
  return value;
}

void add_parameter(Page& page, const CommandOption& option) {
  Parameter parameter{.help = option.help,
                      .takes_value = !std::holds_alternative<bool*>(option.target),
                      .value = value_of(option),
                      .repeats = std::holds_alternative<std::vector<std::string>*>(option.target),
                      .required = option.required};
  if (option.names.starts_with('-')) {
    for (const std::string_view flag : Split(option.names, ',')) parameter.flags.emplace_back(flag);
  }
  (parameter.flags.empty() ? page.operands : page.options).push_back(parameter);
}

void add_pages(Outline& pages, const Command& command, const std::string& path) {
  Page page{.path = path, .summary = command.summary, .runs = static_cast<bool>(command.run)};
  for (const CommandOption& option : command.options) add_parameter(page, option);
  for (const Command& subcommand : command.subcommands)
    page.subcommands.push_back({subcommand.name, subcommand.summary});
  page.options.push_back({.flags = {"-h", "--help"}, .help = "Print the help", .takes_value = false});
  pages.push_back(page);
  for (const Command& subcommand : command.subcommands) {
    add_pages(pages, subcommand, path.empty() ? subcommand.name : path + " " + subcommand.name);
  }
}

}  // namespace

Outline outline() {
  Outline pages;
  add_pages(pages, {.subcommands = all_commands()}, "");
  pages.front().options.push_back({.flags = {"--version"}, .help = "Print the version", .takes_value = false});
  return pages;
}

std::string joined(const std::vector<std::string>& words, std::string_view separator) {
  std::string text;
  for (const std::string& word : words) text.append(text.empty() ? "" : separator).append(word);
  return text;
}

std::string escaped(std::string_view text, std::string_view special) {
  std::string result;
  for (const char c : text) {
    if (contains(special, c)) result += '\\';
    result += c;
  }
  return result;
}

}  // namespace argvet::manual
