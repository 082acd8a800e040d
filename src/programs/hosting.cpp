#include "programs/catalog.hpp"
#include "programs/describe.hpp"

// Services that host applications, repositories and packages, and the clients of coding agents.
namespace argvet {
namespace {

/// Starts the operands from `first`, which are an argv or one string of shell code.
void launch_after_subcommand(Call& call, Machine machine, std::size_t first = 1) {
  const std::span<const Word> command = call.args.operands_from(first);
  if (command.empty()) return;
  Launch& launch = call.launches.add(
      {.label = call.arena.join({call.name, " ", call.args.operands.front().text}), .machine = machine});
  if (contains(command.front().text, ' ')) {
    launch.script = shell_code(command.front());
  } else {
    launch.argv = command;
  }
}

void add_hosted_statements(Call& call, std::string_view text_options, std::string_view file_options) {
  if (const Word* text = call.args.value(text_options)) {
    call.code.add({Language::sql, Code::Form::argument, *text});
  } else if (const Word* path = call.args.value(file_options)) {
    call.code.add(code_from_file(Language::sql, *path));
  } else {
    call.code.add(code_from_input(call, Language::sql));
  }
}

void describe_heroku(Call& call) {
  if (call.args.operand_is(0, "run|run:detached")) launch_after_subcommand(call, Machine::throwaway);
  if (call.args.operand_is(0, "run:inside")) launch_after_subcommand(call, Machine::remote, 2);
  if (call.args.operand_is(0, "redis:cli")) {
    call.launches.add({.label = "heroku redis:cli",
                       .argv = {call.arena.keep(call.literal("redis-cli")), 1},
                       .machine = Machine::remote});
  }
  if (call.args.operand_is(0, "pg:psql|psql")) add_hosted_statements(call, "-c|--command", "-f|--file");
}

void describe_railway(Call& call) {
  if (call.args.operand_is(0, "run|local")) launch_after_subcommand(call, Machine::local);
  if (call.args.operand_is(0, "ssh")) launch_after_subcommand(call, Machine::remote);
}

void describe_fly(Call& call) {
  const Word* command = call.args.value("-C|--command");
  if (command == nullptr || !call.args.operand_is(0, "ssh|console")) return;
  // No shell reads it.
  call.launches.add({.label = "fly console", .argv = split_quoted(call.arena, *command), .machine = Machine::remote});
}

void describe_wrangler(Call& call) {
  if (call.args.operand_is(0, "d1") && call.args.operand_is(1, "execute"))
    add_hosted_statements(call, "--command", "--file");
}

void describe_gh(Call& call) {
  if (call.args.operand_is(0, "gist") && call.args.operand_is(1, "create|new")) {
    call.use_all(Access::upload, call.args.operands_from(2));
  } else if (call.args.operand_is(0, "release") && call.args.operand_is(1, "create|new|upload")) {
    call.use_all(Access::upload, call.args.operands_from(3));
  }
  if (call.args.operand_is(0, "issue|pr|release")) call.use_values(Access::upload, "-F|--body-file|--notes-file");
}

constexpr Subcommand kHerokuCommands[] = {
    {"run|run:detached", {.valued = "-e|--env|-s|--size|--type", .options_end_at = 1}},
    {"pg:psql|psql", {"-c|--command|-f|--file"}},
};
constexpr Subcommand kRailwayCommands[] = {{"run|local|ssh", {.options_end_at = 1}}};
constexpr Subcommand kForgeCommands[] = {
    {"api", {"-X|--method|-f|--raw-field|-F|--field|-H|--header|--input|-q|--jq|-t|--template|--cache|-p|--preview"}},
    {"issue|pr|mr|release", {"-t|--title|-b|--body|-F|--body-file|--notes-file|-n|--notes|--description|--subject"}},
    {"gist", {"-d|--desc|-f|--filename"}},
    {"repo", {"--visibility|--description"}},
};

constexpr Program kHosting[] = {
    {"wrangler", with_short_help("-c|--config|-e|--env|--env-file|--cwd|--name|--command|--file"), describe_wrangler},
    {"vercel|vc", with_short_help("-t|--token|-S|--scope|-T|--team|--cwd|-A|--local-config|-Q|--global-config")},
    {"netlify|ntl|netlify-cli", with_short_help("--auth|--filter|-s|--site")},
    {"fly|flyctl", with_short_help("-a|--app|-c|--config|-t|--access-token|-o|--org|-r|--region|-C|--command"),
     describe_fly},
    {"heroku", with_short_help("-a|--app|-r|--remote|--confirm"), describe_heroku, kHerokuCommands},
    {"railway", with_short_help("-s|--service|-e|--environment|-p|--project"), describe_railway, kRailwayCommands},
    {"doctl", with_short_help("-t|--access-token|-c|--config|--context|-o|--output|-u|--api-url|--format")},
    {"hcloud|linode-cli", with_short_help("--context|--config|--format")},
    {"firebase|firebase-tools", with_short_help("-P|--project|--account|--token|-c|--config")},
    {"gh", with_short_help("-R|--repo|--hostname"), describe_gh, kForgeCommands},
    {"glab", with_short_help("-R|--repo|--hostname"), nullptr, kForgeCommands},
    {"cargo", with_short_help("-C|-Z|--config|--color|--registry|--index|--manifest-path|-p|--package")},
    {"twine|flit", with_short_help("-r|--repository|--repository-url|-f|--ini-file")},
    {"mvn|mvnw|gradle|gradlew", with_short_help("-D|--define|-P|-f|--file|-x|--exclude-task|--task")},
    {"gem", with_short_help("--host|-k|--key|--otp")},
    {"claude|claude-code", with_short_help("--permission-mode|--model|--append-system-prompt|--system-prompt")},
    {"codex", with_short_help("-s|--sandbox|-a|--ask-for-approval|-c|--config|-m|--model|-C|--cd|-p|--profile")},
    {"gemini|gemini-cli|qwen|qwen-code",
     with_short_help("--approval-mode|-p|--prompt|-i|--prompt-interactive|-m|--model")},
};

}  // namespace

ProgramTable hosting_programs() { return table_of<kHosting>(); }

}  // namespace argvet
