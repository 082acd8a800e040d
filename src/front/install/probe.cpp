#include <unistd.h>

#include <algorithm>

#include "base/budget.hpp"
#include "base/process.hpp"
#include "base/text.hpp"
#include "engine/analyze.hpp"
#include "front/common/environment.hpp"
#include "front/install/diagnosis.hpp"
#include "front/install/hook_line.hpp"
#include "front/install/kept_program.hpp"
#include "hosts/common/marketplace.hpp"
#include "paths/paths.hpp"
#include "workspace/real_workspace.hpp"

extern char** environ;  // NOLINT(readability-redundant-declaration): macOS has it in no header.

namespace argvet {
namespace {

/// The hook only reads these; and neither would do harm if it ran.
constexpr std::string_view kRefusedSample = ": 'argvet doctor' )";
constexpr std::string_view kPlainSample = ": 'argvet doctor'";

/// The program, if the line is one plain call of `PROGRAM hook`.
std::optional<std::string> program_of(const std::string& line, const Environment& environment) {
  const Report report =
      analyze({.command = line, .environment = environment, .list_commands = true}, Registry(), nullptr);
  if (!report.commands || report.commands->size() != 1) return std::nullopt;
  const std::vector<std::string>& argv = report.commands->front().argv;
  return argv.size() >= 2 && argv[1] == "hook" ? std::optional(argv[0]) : std::nullopt;
}

/// A project's settings come from whoever wrote the project, so only `install`'s own lines are run on their word.
bool may_run(const HookFile& file, const HookEntry& entry, const std::string& path) {
  if (!file.in_project || is_project_hook_line(*file.host, entry.command)) return true;
  const std::unique_ptr<Workspace> workspace = real_workspace();
  return workspace->real_path(path) == workspace->real_path(own_path()) && entry.command == hook_line(*file.host, path);
}

/// `variables` are "NAME=value", and take the place of this process's own.
std::optional<ProcessResult> run_briefly(std::vector<std::string> argv,
                                         const std::vector<std::string>& variables = {}) {
  ProcessSpec spec{.argv = std::move(argv),
                   .environment = variables,
                   .deadline = std::chrono::steady_clock::now() + std::chrono::seconds(10),
                   .most_bytes = 1 << 20};
  for (char** variable = environ; *variable != nullptr; ++variable) {
    const std::string_view name = *Split(*variable, '=');
    const auto replaces_it = [&](const std::string& other) { return *Split(other, '=') == name; };
    if (name != kPluginVariable && std::ranges::none_of(variables, replaces_it))
      spec.environment.emplace_back(*variable);
  }
  return run_process(spec);
}

std::optional<ProcessResult> ask(const HookFile& file, const HookEntry& entry, std::string_view sample) {
  // With nowhere to keep state, a sample counts neither in the log nor as the hook's last answer.
  std::vector<std::string> variables{"XDG_STATE_HOME=/dev/null"};
  if (!file.plugin.empty()) variables.push_back(concat({"CLAUDE_PLUGIN_ROOT=", parent_of(parent_of(file.path))}));
  return run_briefly({"/bin/sh", "-c", R"(printf %s "$1" | /bin/sh -c "$2")", "sh",
                      Form{file.host->registration.sample}.with(sample).out, entry.command},
                     variables);
}

std::string version_text_of(const Host& host) {
  std::string text;
  for (const std::string_view name : Split(host.programs, '|')) {
    const std::optional<std::string> program = find_on_path(std::string(name));
    const std::optional<ProcessResult> result = program ? run_briefly({*program, "--version"}) : std::nullopt;
    if (result) text += result->output + '\n';
  }
  return text;
}

/// Whether the answer is the host's denial to the letter, with the sample's rule in its reason.
bool is_denial(const Form& deny, const ProcessResult& answer) {
  const Json value = Json::parse(answer.output, nullptr, false);
  if (answer.status != deny.status || !value.is_object()) return false;
  const Json flat = value.flatten();
  for (const Json& field : flat) {
    if (!field.is_string() || !contains(field.get<std::string>(), Unreadable::kUnparsable)) continue;
    return deny.with(field.get<std::string>()).out == answer.output;
  }
  return false;
}

Problem wrong_answer(const HookEntry& entry, std::string_view fault, const std::optional<ProcessResult>& answer) {
  const std::string seen = !answer
                               ? "it gave no answer in time"
                               : concat({"it ended with status ", std::to_string(answer->status), " and printed ",
                                         answer->output.empty() ? "nothing" : shortened(trim(answer->output), 200)});
  return {"wrong-answer", concat({"`", entry.command, "` ", fault, ": ", seen, "."})};
}

}  // namespace

std::string install_advice(const HookFile& file) {
  if (!file.plugin.empty()) return concat({" Update the plugin ", file.plugin, "."});
  return concat({" Run `argvet install ", file.host->name, file.in_project ? " --project" : "", "`."});
}

std::vector<Problem> inspect(const HookFile& file, const HookEntry& entry, const Environment& environment,
                             bool with_version) {
  if (file.host->inspect == nullptr) return {};
  const std::unique_ptr<Workspace> workspace = real_workspace();
  const auto version_text = [&] { return with_version ? version_text_of(*file.host) : ""; };
  Inspection inspection{{*file.host, environment, project_root(environment), *workspace}, file, entry, version_text};
  file.host->inspect(inspection);
  return inspection.problems;
}

std::optional<Problem> probe(const HookFile& file, const HookEntry& entry, const Environment& environment) {
  const std::string advice = install_advice(file);
  const std::optional<std::string> program = is_project_hook_line(*file.host, entry.command)
                                                 ? program_for_projects(environment).value_or("argvet")
                                             : file.plugin.empty() ? program_of(entry.command, environment)
                                                                   : std::nullopt;
  const std::string path =
      !program || contains(*program, '/') ? program.value_or("") : find_on_path(*program).value_or("");
  if (program && access(path.c_str(), X_OK) != 0) {
    return Problem{"missing-program", concat({"The program ", *program, " is missing or cannot be run.", advice})};
  }
  if (!may_run(file, entry, path)) {
    return Problem{"not-tested", concat({"The project registers `", entry.command,
                                         "`, which is not this program, so it was not run.", advice})};
  }
  if (const auto answer = ask(file, entry, kRefusedSample); !answer || !is_denial(file.host->replies.deny, *answer)) {
    return wrong_answer(entry, "did not deny a sample in this host's protocol", answer);
  }
  // A warning here is about the configuration, which is reported on its own.
  const auto passes = [&](const std::string& output) {
    return output == file.host->replies.pass.with("").out || contains(output, "argvet warn");
  };
  if (const auto answer = ask(file, entry, kPlainSample); !answer || answer->status != 0 || !passes(answer->output)) {
    return wrong_answer(entry, "did not let a plain sample pass", answer);
  }
  if (program && !program->starts_with('/')) {
    return Problem{
        "relative-program",
        concat({"`", entry.command, "` works here, but the host may have another PATH or directory.", advice})};
  }
  return std::nullopt;
}

}  // namespace argvet
