#include "front/cli/cli.hpp"

#include <CLI/CLI.hpp>

#include "front/common/io.hpp"

namespace argvet {
namespace {

void bind(CLI::App& app, const CommandOption& option) {
  CLI::Option* bound = std::visit(
      [&]<class T>(T* target) {
        if constexpr (std::is_same_v<T, bool>) {
          return app.add_flag(option.names, *target, option.help);
        } else if constexpr (std::is_same_v<T, std::optional<std::string>>) {
          const auto set = [target](const std::string& value) { *target = value; };
          return app.add_option_function<std::string>(option.names, set, option.help);
        } else {
          return app.add_option(option.names, *target, option.help);
        }
      },
      option.target);
  bound->type_name(option.value_name)->required(option.required);
  if (!option.choices.empty()) bound->check(CLI::IsMember(option.choices));
  // A repeatable option takes one word each time, and leaves the operands alone.
  if (option.names.starts_with('-')) bound->allow_extra_args(false);
}

void bind(CLI::App& parent, const Command& command, const Command*& chosen) {
  CLI::App& app = *parent.add_subcommand(command.name, command.summary);
  app.preparse_callback([&](std::size_t) { chosen = &command; });
  app.require_subcommand(command.run ? 0 : 1, 1);
  for (const CommandOption& option : command.options) bind(app, option);
  for (const Command& subcommand : command.subcommands) bind(app, subcommand, chosen);
}

}  // namespace

int run_cli(int argc, const char* const* argv) {
  CLI::App app("Stops a coding agent's destructive commands, and brings back lost work. It is not a sandbox.",
               "argvet");
  app.set_version_flag("--version", "argvet " ARGVET_VERSION);
  app.require_subcommand(0, 1);
  const std::vector<Command> commands = all_commands();
  const Command* chosen = nullptr;
  for (const Command& command : commands) bind(app, command, chosen);
  try {
    app.parse(argc, argv);
    if (chosen != nullptr) return chosen->run();
    write_all(2, app.help());
  } catch (const CLI::Success& request) {
    return app.exit(request);
  } catch (const CLI::ParseError& error) {
    complain(std::string(error.what()) + " (see --help)");
  } catch (const std::exception& error) {
    complain(error.what());
  }
  return kExitError;
}

}  // namespace argvet
