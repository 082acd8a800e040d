#include "paths/paths.hpp"
#include "programs/describe.hpp"

// Container engines and clusters, whose `exec` and `run` start a command on another machine.
namespace argvet {
namespace {

/// What a new container is given that outlives it.
struct Storage {
  List<Mount> folders;
  bool has_volume = false;

  void add(const Word& source, const Word& inside) {
    if (source.leading_unknown() != nullptr || source.text.find_first_of("/.~") == 0) {
      folders.add({source, inside});
    } else {
      has_volume = true;
    }
  }
};

/// "source:inside[:options]"
void add_volume(Call& call, const Word& value, Storage& storage) {
  const std::span<const Word> fields = split(call.arena, value, ":");
  if (fields.size() < 2) return;
  for (const std::string_view option : Split(fields.size() > 2 ? fields[2].text : "", ',')) {
    if (is_one_of(option, "ro|readonly|O")) return;
  }
  storage.add(fields[0], fields[1]);
}

/// "type=bind,source=…,target=…"
void add_mount(Call& call, const Word& value, Storage& storage) {
  std::optional<Word> source;
  std::optional<Word> inside;
  for (const Word& field : split(call.arena, value, ",")) {
    if (field.is("ro|readonly|ro=true|readonly=true|ro=1|readonly=1")) return;
    const std::size_t equals = field.text.find('=');
    if (equals == npos) continue;
    const std::string_view key = field.text.substr(0, equals);
    if (is_one_of(key, "source|src")) source = slice(call.arena, field, equals + 1);
    if (is_one_of(key, "target|destination|dst")) inside = slice(call.arena, field, equals + 1);
  }
  if (source && inside) storage.add(*source, *inside);
}

/// The program that gets the arguments of `run`, for the images that are known to be one tool.
std::optional<Word> entry_point(Call& call, const Word& image) {
  if (const Word* chosen = call.args.value("--entrypoint"))
    return chosen->text.empty() ? std::nullopt : std::optional(*chosen);
  std::string_view name = base_name(image.text);
  name = name.substr(0, name.find_first_of(":@"));
  if (name == "aws-cli") return call.literal("aws");
  if (!contains(image.text, '/') || !is_one_of(name, "flyway|git|helm|kubectl|migrate|rclone|restic|terraform"))
    return std::nullopt;
  return call.literal(name);
}

}  // namespace

void describe_engine(Call& call) {
  const Arguments& args = call.args;
  const std::size_t verb = args.operand_is(0, "compose|container") ? 1 : 0;
  if (!args.operand_is(verb, "exec|run") || args.operands.size() < verb + 2) return;
  if (args.has("--dry-run") || args.global_options().has("--dry-run")) return;
  Storage storage{List<Mount>(call.arena), args.has("--volumes-from")};
  List<Assignment> environment(call.arena);
  for (const Option& option : args.options) {
    if (option.value == nullptr) continue;
    std::span<const Word> value(option.value, 1);
    if (is_one_of(option.name, "-e|--env")) environment.add_all(take_assignments(call.arena, value));
    if (is_one_of(option.name, "-v|--volume")) add_volume(call, *option.value, storage);
    if (option.name == "--mount") add_mount(call, *option.value, storage);
  }
  std::span<const Word> argv = args.operands_from(verb + (args.operand_is(verb + 2, "--") ? 3 : 2));
  const bool is_new = args.operand_is(verb, "run");
  if (const std::optional<Word> program = is_new ? entry_point(call, args.operands[verb + 1]) : std::nullopt)
    argv = followed_by(call.arena, {&*program, 1}, argv);
  // A service of Compose has the volumes that its file gives it.
  const bool is_service = args.operand_is(0, "compose") || call.name.ends_with("-compose");
  call.launches.add({.label = call.label(verb + 1),
                     .argv = argv,
                     .directory = args.value("-w|--workdir"),
                     .environment = environment.items(),
                     .machine = is_new && !is_service && !storage.has_volume ? Machine::throwaway : Machine::remote,
                     .mounts = storage.folders.items()});
}

void describe_kubectl(Call& call) {
  const Arguments& args = call.args;
  if (!args.operand_is(0, "exec|rsh|debug|run") || args.has("--dry-run")) return;
  call.launches.add({.label = call.label(1),
                     .argv = args.operands_from(args.before_dashes.value_or(args.operand_is(2, "--") ? 3 : 2)),
                     .machine = args.operand_is(0, "run") ? Machine::throwaway : Machine::remote});
}

/// A small cluster brings its own copies of the tools.
void describe_distribution(Call& call) {
  if (!call.args.operand_is(0, "kubectl|helm|helm3")) return;
  const std::span<const Word> rest = call.args.operands_from(call.args.operand_is(1, "--") ? 2 : 1);
  call.launches.add({.argv = followed_by(call.arena, call.args.operands.first(1), rest)});
}

/// Laravel's Sail passes a command to the project's container, or else to Compose.
void describe_sail(Call& call) {
  const Arguments& args = call.args;
  if (args.operand_is(0, "artisan|art|a")) {
    const Word artisan = call.literal("artisan");
    call.launches.add(
        {.argv = followed_by(call.arena, {&artisan, 1}, args.operands_from(1)), .machine = Machine::remote});
  } else if (args.operand_is(0, "php|mysql|mariadb|psql|npx")) {
    call.launches.add({.argv = args.operands, .machine = Machine::remote});
  } else if (args.operand_is(0, "down|rm|exec|run")) {
    const Word compose = call.literal("docker-compose");
    call.launches.add({.argv = followed_by(call.arena, {&compose, 1}, args.operands)});
  }
}

/// DDEV and Lando run the project's tools in its container.
void describe_development_box(Call& call) {
  const Arguments& args = call.args;
  if (args.operand_is(0, "exec|.")) {
    call.launches.add({.script = shell_code(join(call.arena, args.operands_from(1), " ")), .machine = Machine::remote});
  } else if (args.operand_is(0, "artisan|console|drush|wp|php|mysql|mariadb|psql|npx|redis-cli")) {
    call.launches.add({.argv = args.operands, .machine = Machine::remote});
  }
}

}  // namespace argvet
