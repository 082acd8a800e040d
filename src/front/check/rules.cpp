#include <algorithm>
#include <memory>
#include <nlohmann/json.hpp>

#include "base/text.hpp"
#include "engine/analyze.hpp"
#include "front/check/origins.hpp"
#include "front/check/reference.hpp"
#include "front/common/environment.hpp"
#include "front/common/io.hpp"
#include "front/common/json.hpp"
#include "front/common/subcommands.hpp"
#include "front/common/terminal.hpp"
#include "hosts/common/host.hpp"
#include "policy/configuration.hpp"
#include "programs/examples.hpp"
#include "rules/policy.hpp"

namespace argvet {
namespace {

struct RulesOptions {
  bool json = false;
  bool markdown = false;
  std::vector<std::string> rule_files;
  std::string id;

  Configuration configuration() const { return require_configuration(process_environment(), rule_files); }
};

Json to_json(const Configuration& configuration, const Rule& rule) {
  const RuleOrigins origins = origins_of(configuration, rule);
  const auto list = [](Strings texts) { return Json(std::vector<std::string>(texts.begin(), texts.end())); };
  return {{"id", rule.id},
          {"pack", rule.pack},
          {"tier", origins.tier},
          {"why", rule.why},
          {"successor", rule.successor},
          {"fixtures", {{"known_bad", list(rule.known_bad)}, {"known_good", list(rule.known_good)}}},
          {"set_by", origins.files},
          {"locked", rule.locked}};
}

std::string padded(std::string_view text, std::size_t width) {
  return concat({text, std::string(width - std::min(width - 1, text.size()), ' ')});
}

int list_rules(const RulesOptions& options) {
  if (options.markdown) {
    print(rule_reference(Registry()));
    return kExitPassed;
  }
  const Configuration configuration = options.configuration();
  Json all = Json::array();
  std::string table;
  for (const Rule* rule : by_pack(as_written(configuration.registry))) {
    all.push_back(to_json(configuration, *rule));
    table += concat({padded(rule->pack, 12), padded(origins_of(configuration, *rule).tier, 7), rule->id, "\n"});
  }
  print(options.json ? dump(all) + "\n" : table);
  return kExitPassed;
}

int show_rule(const RulesOptions& options) {
  const Configuration configuration = options.configuration();
  const Rule* rule = as_written(configuration.registry).find(options.id);
  if (rule == nullptr) throw UsageError(concat({"no rule has the id ", options.id, " (see `argvet rules list`)"}));
  const RuleOrigins origins = origins_of(configuration, *rule);
  std::string text =
      concat({rule->id, "\n  pack:    ", rule->pack, "\n  tier:    ", origins.tier, rule->locked ? ", locked" : "",
              "\n  why:     ", printable(rule->why), "\n  instead: ", printable(rule->successor), "\n"});
  for (const std::string_view command : rule->known_bad) text += concat({"  fires:   ", printable(command), "\n"});
  for (const std::string_view command : rule->known_good) text += concat({"  passes:  ", printable(command), "\n"});
  for (const auto& [field, file] : origins.files) text += concat({"  set by:  ", printable(file), ": ", field, "\n"});
  if (origins.awaits_trust) text += "  Until you run `argvet trust`, the project's file does not loosen it.\n";
  print(options.json ? dump(to_json(configuration, *rule)) + "\n" : text);
  return kExitPassed;
}

/// Fixtures are judged without a workspace, in the same made-up project on every machine.
bool fires(const Registry& registry, const Rule& rule, std::string_view command) {
  Environment environment{.cwd = "/home/dev/project",
                          .home = "/home/dev",
                          .config_home = "/home/dev/.config",
                          .state_home = "/home/dev/.local/state",
                          .data_home = "/home/dev/.local/share"};
  environment.hosts = host_folders(environment);
  const Report report =
      analyze({command, environment, rule.scope == Scope::approver ? Mode::approver : Mode::live}, registry, nullptr);
  return std::ranges::count(report.findings, rule.id, &Finding::rule) > 0;
}

/// Such a fixture lies just to one side of a default limit, and says nothing about a limit that the user has moved.
bool probes_default_limit(const Registry& built_in, const Rule& rule, std::string_view command) {
  if (rule.pack != "reading" && rule.id != "inline-code-too-long") return false;
  const Rule* original = built_in.find(rule.id);
  return std::ranges::count(original->known_bad, command) + std::ranges::count(original->known_good, command) > 0;
}

bool is_built_in_hazard(const Registry& built_in, const Rule& rule, std::string_view command) {
  const Rule* original = built_in.find(rule.id);
  return original != nullptr && std::ranges::count(original->known_bad, command) > 0;
}

int test_rules(const RulesOptions& options) {
  // The files count as they are written, so that a change can be tested before it is committed.
  Registry registry = as_written(options.configuration().registry);
  registry.set_policy(nullptr);
  const Registry built_in;
  // A user may well make an exception for the very command that a built-in rule has as its example.
  Registry without_exceptions = registry;
  without_exceptions.drop_exceptions();
  std::size_t passed = 0;
  std::size_t failed = 0;
  for (const Rule& rule : registry.rules()) {
    if (!registry.is_on(rule) || rule.needs_workspace) continue;
    for (const bool should_fire : {true, false}) {
      for (const std::string_view command : should_fire ? rule.known_bad : rule.known_good) {
        const Registry& judge = probes_default_limit(built_in, rule, command)                ? built_in
                                : should_fire && is_built_in_hazard(built_in, rule, command) ? without_exceptions
                                                                                             : registry;
        const bool right = fires(judge, rule, command) == should_fire;
        ++(right ? passed : failed);
        if (!right)
          print(concat(
              {rule.id, should_fire ? " misses known_bad: " : " fires on known_good: ", printable(command), "\n"}));
      }
    }
  }
  const std::vector<NamedProgram>& programs = registry.settings().programs;
  for (const NamedProgram& entry : programs) {
    for (const ProgramExample& example : entry.program->examples) {
      const std::string summary = summarize(example.command, programs);
      ++(summary == example.summary ? passed : failed);
      if (summary != example.summary)
        print(concat(
            {printable(entry.name), " reads `", printable(example.command), "` as: ", printable(summary), "\n"}));
    }
  }
  print(concat({"fixtures: ", std::to_string(passed), " passed, ", std::to_string(failed), " failed\n"}));
  return failed == 0 ? kExitPassed : kExitStopped;
}

}  // namespace

Command rules_command() {
  const auto options = std::make_shared<RulesOptions>();
  const CommandOption json{"--json", &options->json, "Print JSON"};
  const CommandOption files{"--rules", &options->rule_files, "Also apply this configuration file", "FILE"};
  return {.name = "rules",
          .summary = "List, show and test the rules in force",
          .subcommands = {
              {"list",
               "List every rule with its pack and verdict",
               {json, files, {"--markdown", &options->markdown, "Print the reference of the built-in rules"}},
               [options] { return list_rules(*options); }},
              {"show",
               "Show one rule with its examples",
               {json, files, {.names = "ID", .target = &options->id, .help = "The rule's id", .required = true}},
               [options] { return show_rule(*options); }},
              {"test",
               "Check every rule against its examples, without running them",
               {{"FILE", &options->rule_files, "Also apply this configuration file"}},
               [options] { return test_rules(*options); }},
          }};
}

}  // namespace argvet
