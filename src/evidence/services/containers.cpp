#include "evidence/services/containers.hpp"

#include "paths/glob.hpp"
#include "paths/paths.hpp"

namespace argvet::evidence {

const Word* container_made_by(const Invocation& invocation) {
  const Arguments& args = invocation.args;
  if (!invocation.runs("docker|docker-compose") || invocation.dormant) return nullptr;
  return args.operand_is(args.operand_is(0, "container|compose") ? 1 : 0, "run|create") ? args.value("--name")
                                                                                        : nullptr;
}

std::string container_tag(const Trace& trace, const Invocation& docker, const Word& name) {
  std::string tag = concat({"container:", name.text});
  const Word* engine = Arguments{.options = docker.args.globals}.value("-H|--host|-c|--context|--connection|--url");
  for (const std::string_view variable : {"DOCKER_HOST", "DOCKER_CONTEXT"}) {
    if (engine == nullptr) engine = docker.variable(variable);
  }
  // An address may hold a login.
  const auto add_place = [&](const Word& place) { tag += concat({"@", place.text.substr(place.text.rfind('@') + 1)}); };
  if (engine != nullptr) add_place(*engine);
  for (const Invocation* step = &docker; step->machine != Machine::local && step->launcher >= 0;) {
    step = &trace.at(step->launcher);
    if (step->machine != Machine::local && !step->runs("ssh")) continue;
    add_place(step->runs("ssh") && !step->args.operands.empty() ? step->args.operands.front() : step->argv.front());
  }
  return tag;
}

bool compose_makes(Inspector& inspector, const Invocation& invocation, std::string_view name) {
  constexpr std::size_t kMostComposeBytes = 256 << 10;
  const Arguments& args = invocation.args;
  const std::size_t depth = invocation.runs("docker") && args.operand_is(0, "compose") ? 1 : 0;
  if ((depth == 0 && !invocation.runs("docker-compose")) || !args.operand_is(depth, "up") || invocation.dormant ||
      invocation.machine != Machine::local || !invocation.directory.fixed() || inspector.workspace == nullptr ||
      !inspector.may_spend(100))
    return false;
  const auto value_of = [&](std::string_view option) {
    const Word* value = args.value(option);
    return value != nullptr ? value : Arguments{.options = args.globals}.value(option);
  };
  const Word* chosen = value_of("-f|--file");
  const Word* project = value_of("-p|--project-name");
  for (const std::string_view file : Split(
           chosen != nullptr ? chosen->text : "compose.yaml|compose.yml|docker-compose.yaml|docker-compose.yml", '|')) {
    const std::string path = normal_path(invocation.directory.text, file);
    const std::string text = inspector.workspace->read_file(path, kMostComposeBytes).value_or("");
    // Unless it is told otherwise, Compose calls a container PROJECT-SERVICE-1.
    const std::string prefix = escape_glob(lower_case(project != nullptr ? project->text : base_name(parent_of(path))));
    for (std::string_view line : Split(text, '\n')) {
      const std::string_view key = trim(take_field(line, ':'));
      std::string value(trim(line));
      std::erase_if(value, [](char c) { return contains("'\"", c); });
      if (key == "container_name"
              ? value == name
              : value.empty() && glob_matches(concat({prefix, "[-_]", escape_glob(key), "[-_][0-9]"}), name))
        return true;
    }
  }
  return false;
}

}  // namespace argvet::evidence
