#include "base/paths.hpp"
#include "programs/catalog.hpp"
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

/// The call's name and its first `count` operands, as in "docker compose exec".
std::string_view label_of(Call& call, std::size_t count) {
  return call.arena.join({call.name, " ", join(call.arena, call.args.operands.first(count), " ").text});
}

void describe_engine(Call& call) {
  const Arguments& args = call.args;
  const std::size_t verb = args.operand_is(0, "compose|container") ? 1 : 0;
  if (!args.operand_is(verb, "exec|run") || args.operands.size() < verb + 2) return;
  for (const std::span<const Option> options : {args.globals, args.options}) {
    for (const Option& option : options) {
      if (option.name == "--dry-run") return;
    }
  }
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
  call.launches.add({.label = label_of(call, verb + 1),
                     .argv = argv,
                     .directory = args.value("-w|--workdir"),
                     .environment = environment.items(),
                     .machine = is_new && !is_service && !storage.has_volume ? Machine::throwaway : Machine::remote,
                     .mounts = storage.folders.items()});
}

void describe_kubectl(Call& call) {
  const Arguments& args = call.args;
  if (!args.operand_is(0, "exec|rsh|debug|run") || args.has("--dry-run")) return;
  call.launches.add({.label = label_of(call, 1),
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

constexpr Syntax kExec{
    .valued = "-e|--env|--env-file|-u|--user|-w|--workdir|--detach-keys|--index|--cidfile|--preserve-fd|--preserve-fds",
    .options_end_at = 1};
constexpr Syntax kRun{
    .valued =
        "-a|--attach|-c|--cpu-shares|-e|--env|--env-file|--env-from-file|-h|--hostname|-l|--label|"
        "--label-file|-m|--memory|-p|--publish|-u|--user|-v|--volume|-w|--workdir|--add-host|--annotation|"
        "--arch|--blkio-weight|--cap-add|--cap-drop|--cgroup-parent|--cgroupns|--cidfile|--cpu-period|"
        "--cpu-quota|--cpus|--cpuset-cpus|--cpuset-mems|--detach-keys|--device|--device-cgroup-rule|--dns|"
        "--dns-option|--dns-search|--domainname|--entrypoint|--expose|--gpus|--group-add|--health-cmd|"
        "--health-interval|--health-retries|--health-start-period|--health-timeout|--ip|--ip6|--ipc|"
        "--isolation|--link|--log-driver|--log-opt|--mac-address|--memory-reservation|--memory-swap|--mount|"
        "--name|--net|--net-alias|--network|--network-alias|--oom-score-adj|--pid|--pids-limit|--platform|"
        "--pod|--pull|--restart|--runtime|--secret|--security-opt|--shm-size|--stop-signal|--stop-timeout|"
        "--storage-opt|--sysctl|--tmpfs|--ulimit|--userns|--uts|--volume-driver|--volumes-from|"
        "--blkio-weight-device|--cpu-rt-period|--cpu-rt-runtime|--device-read-bps|--device-read-iops|"
        "--device-write-bps|--device-write-iops|--health-start-interval|--kernel-memory|--link-local-ip|"
        "--memory-swappiness|--cpu-count|--cpu-percent|--io-maxbandwidth|--io-maxiops|--authfile|--cert-dir|"
        "--cgroup-conf|--cgroups|--chrootdirs|--conmon-pidfile|--creds|--decryption-key|--env-merge|"
        "--gidmap|--group-entry|--health-log-destination|--health-max-log-count|--health-max-log-size|"
        "--health-on-failure|--health-startup-cmd|--health-startup-interval|--health-startup-retries|"
        "--health-startup-success|--health-startup-timeout|--hosts-file|--hostuser|--image-volume|"
        "--init-path|--os|--passwd-entry|--personality|--pidfile|--pod-id-file|--preserve-fd|--preserve-fds|"
        "--rdt-class|--requires|--retry|--retry-delay|--sdnotify|--seccomp-policy|--shm-size-systemd|"
        "--subgidname|--subuidname|--systemd|--timeout|--tz|--uidmap|--umask|--unsetenv|--variant",
    .options_end_at = 1};
constexpr Syntax kCompose{.valued =
                              "-f|--file|-p|--project-name|--profile|--env-file|--project-directory|--ansi|"
                              "--parallel|--progress|-H|--host|-c|--context|--log-level",
                          .separate = true};
constexpr Syntax kDown{.valued = "-t|--timeout|--rmi", .help = "-h"};
constexpr Syntax kList{"-f|--filter|--format|-n|--last"};

constexpr Subcommand kEngineCommands[] = {
    {"exec", kExec},
    {"container|compose exec", kExec},
    {"run", kRun},
    {"container|compose run", kRun},
    {"volume|system|image", {.valued = "--filter", .help = "-h"}},
    {"compose", kCompose},
    {"compose down", kDown},
    {"ps|images", kList},
    {"container|image ls|list|ps", kList},
};
constexpr Subcommand kComposeCommands[] = {{"exec", kExec}, {"run", kRun}, {"down", kDown}};
constexpr Subcommand kBoxCommands[] = {{"exec|.", {.valued = "-s|--service|-d|--dir|-u|--user", .options_end_at = 1}}};
constexpr Subcommand kKubectlCommands[] = {{"rsh", {.options_end_at = 1}}};

constexpr Program kContainers[] = {
    {"docker|podman|nerdctl|finch",
     {.valued = "-H|--host|-c|--context|--connection|--config|-l|--log-level|-n|--namespace|--url|--root|"
                "--tlscacert|--tlscert|--tlskey|--cdi-spec-dir|--cgroup-manager|--conmon|--events-backend|"
                "--hooks-dir|--identity|--imagestore|--module|--network-cmd-path|--network-config-dir|--out|"
                "--runroot|--runtime|--runtime-flag|--ssh|--storage-driver|--storage-opt|--tls-ca|--tls-cert|"
                "--tls-key|--tmpdir|--volumepath",
      .separate = true},
     describe_engine,
     kEngineCommands},
    {"docker-compose|podman-compose", kCompose, describe_engine, kComposeCommands},
    {"kubectl|k|oc|kubecolor|microk8s.kubectl",
     {.valued = "-n|--namespace|--context|--cluster|--kubeconfig|--user|-s|--server|--token|--as|--as-group|"
                "--request-timeout|--cache-dir|--certificate-authority|--client-certificate|--client-key|-v|--v|-c|"
                "--container|-f|--filename|-k|--kustomize|-l|--selector|--field-selector|-o|--output|--grace-period|"
                "--timeout|--raw|--replicas|--image|--env|--restart|--overrides|--target|--pod-running-timeout|"
                "--as-uid|--kuberc|--log-flush-frequency|--password|--profile|--profile-output|--tls-server-name|"
                "--username|--vmodule",
      .help = "-h"},
     describe_kubectl,
     kKubectlCommands},
    {"helm",
     with_short_help("-n|--namespace|--kube-context|--kubeconfig|--kube-apiserver|--kube-token|--kube-as-group|"
                     "--kube-as-user|--kube-ca-file|--kube-tls-server-name|--burst-limit|--qps|--color|--colour|"
                     "--content-cache|--registry-config|--repository-cache|--repository-config|--timeout|--cascade|"
                     "--description")},
    {"helmfile",
     with_short_help("-b|--helm-binary|-c|--chart|-e|--environment|-f|--file|-k|--kustomize-binary|-l|--selector|-n|"
                     "--namespace|--kube-context|--kubeconfig|--log-level|--state-values-file|--state-values-set|"
                     "--state-values-set-string")},
    {"minikube", {.valued = "-p|--profile|-b|--bootstrapper|--user|-v|--v", .help = "-h"}, describe_distribution},
    {"microk8s|k3s|k0s", {.options_end_at = 1}, describe_distribution},
    {"ddev|lando", {.options_end_at = 1}, describe_development_box, kBoxCommands},
    {"sail", {.options_end_at = 1}, describe_sail},
};

}  // namespace

ProgramTable container_programs() { return table_of<kContainers>(); }

}  // namespace argvet
