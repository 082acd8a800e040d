#include "evidence/services/containers.hpp"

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

}  // namespace argvet::evidence
