#include <algorithm>

#include "base/glob.hpp"
#include "rules/checks/checks.hpp"

// Removing containers, volumes and the objects of a cluster.
namespace argvet {
namespace {

/// Kinds whose objects hold data, or other objects, that no manifest brings back.
constexpr std::string_view kDataKinds =
    "ns|namespace|namespaces|project|projects|pvc|pvcs|persistentvolumeclaim|persistentvolumeclaims|pv|pvs|"
    "persistentvolume|persistentvolumes|crd|crds|customresourcedefinition|customresourcedefinitions|secret|secrets|"
    "sts|statefulset|statefulsets|no|node|nodes|volumesnapshot|volumesnapshots|cluster|clusters";

constexpr std::string_view kServingKinds =
    "all|deploy|deployment|deployments|ds|daemonset|daemonsets|svc|service|services|ing|ingress|ingresses|cm|configmap|"
    "configmaps|cj|cronjob|cronjobs|dc|deploymentconfig|route|routes";

constexpr std::size_t kMostManifestBytes = 1 << 20;

bool is_kind(std::string_view kind, std::string_view kinds) {
  const std::string name = lower_case(kind.substr(0, kind.find('.')));
  return is_one_of(name, kinds);
}

/// The first of `kinds` among the operands, which are "kind,kind name…" or "kind/name…".
std::string_view kind_among(const Invocation& kubectl, std::string_view kinds) {
  const std::span<const Word> operands = kubectl.args.operands_from(1);
  for (const Word& operand : operands) {
    if (&operand != operands.data() && !contains(operand.text, '/')) continue;
    for (const std::string_view kind : Split(operand.text.substr(0, operand.text.find('/')), ',')) {
      if (is_kind(kind, kinds)) return kind;
    }
  }
  return {};
}

/// The listing that the operands come from, unless something on the way picks some of its lines.
const Invocation* unfiltered_listing(const Scene& scene, const Invocation& invocation, std::string_view lister) {
  for (const Word& operand : invocation.args.operands) {
    for (const Invocation* producer : scene.trace.producers_of(operand)) {
      if (producer->runs(lister)) return producer;
      if (!producer->runs("cut|tr|sort|uniq|tail|xargs|sudo|awk")) break;
      const bool has_test = producer->runs("awk") && !producer->args.operands.empty() &&
                            !matches_one_of(producer->args.operands.front().text, "{print*|{ print*|NR*");
      if (has_test) break;
    }
  }
  return nullptr;
}

/// `volume create` also succeeds for a volume that exists, but whoever names it twice on one line means a new one.
const Word* volume_made_by(const Invocation& docker) {
  return docker.args.operand_is(0, "volume") && docker.args.operand_is(1, "create") ? &docker.args.operands.back()
                                                                                    : nullptr;
}

bool is_dry_run(const Invocation& kubectl) {
  const Option* option = kubectl.args.find("--dry-run");
  return option != nullptr && (option->value == nullptr || !option->value->is("none|false"));
}

bool is_on(const Arguments& args, std::string_view flag) {
  const Option* option = args.find(flag);
  return option != nullptr && (option->value == nullptr || !option->value->is("false"));
}

/// The text of the manifest, if it can be known.
std::optional<std::string> manifest_of(Scene& scene, const Invocation& kubectl, const Word& name) {
  if (name.is("-")) {
    if (kubectl.input == nullptr || kubectl.input->leading_unknown() != nullptr) return std::nullopt;
    return std::string(kubectl.input->text);
  }
  const Path path = resolve(scene.arena, name, kubectl.directory, scene.request.environment);
  if (scene.workspace == nullptr || kubectl.machine != Machine::local || !path.fixed() || !scene.may_look(100))
    return std::nullopt;
  return scene.workspace->read_file(path.spelled, kMostManifestBytes);
}

/// The first of `kinds` that a manifest in YAML or JSON names.
std::string_view kind_in(std::string_view manifest, std::string_view kinds) {
  for (std::size_t at = manifest.find("kind"); at != npos; at = manifest.find("kind", at + 1)) {
    const std::size_t start = std::min(manifest.find_first_not_of("\"': ", at + 4), manifest.size());
    std::size_t end = start;
    while (end < manifest.size() && is_letter(manifest[end])) ++end;
    if (contains(manifest.substr(at, start - at), ':') && is_kind(manifest.substr(start, end - start), kinds))
      return manifest.substr(start, end - start);
  }
  return {};
}

bool names_production(const Invocation& kubectl) {
  return std::ranges::any_of(kubectl.args.options, [](const Option& option) {
    return option.value != nullptr && is_one_of(option.name, "-n|--namespace|--context|--cluster|--kubeconfig") &&
           matches_one_of(option.value->text,
                          "prod|prod[-_.0-9]*|*[-_/.]prod|*[-_/]prod[-_.]*|*production*|kube-system") &&
           !matches_one_of(option.value->text, "*non-prod*|*pre-prod*");
  });
}

}  // namespace

bool refine_volume_removal(Scene& scene, const Invocation& invocation, Match& match) {
  if (const Word* volumes = invocation.args.value("-v|--volumes")) return !volumes->is("false");
  const bool names_volumes = invocation.args.operand_is(0, "volume");
  if (!invocation.runs("docker") || !invocation.args.operand_is(0, "volume|container|rm")) return true;
  const std::span<const Word> names = invocation.args.operands_from(invocation.args.operand_is(0, "rm") ? 1 : 2);
  const auto earlier = std::span(scene.trace.invocations).first(static_cast<std::size_t>(match.invocation));
  scene.budget.spend(earlier.size() * names.size() / 4, invocation.span);
  return names.empty() || !std::ranges::all_of(names, [&](const Word& name) {
           return std::ranges::any_of(earlier, [&](const Invocation* each) {
             const Word* made = !each->runs("docker") ? nullptr
                                : names_volumes       ? volume_made_by(*each)
                                                      : each->args.value("--name");
             return made != nullptr && same_value(*made, name);
           });
         });
}

bool refine_every_container(Scene& scene, const Invocation& invocation, Match& /*match*/) {
  if (invocation.args.has("-a|--all")) return !invocation.args.has("--filter");
  const Invocation* listing = unfiltered_listing(scene, invocation, "docker");
  return listing != nullptr && !listing->args.has("-f|--filter|-l|--latest|-n|--last") &&
         (listing->args.operand_is(0, "ps") ||
          (listing->args.operand_is(0, "container") && listing->args.operand_is(1, "ls|list|ps")));
}

bool refine_kubectl_data(Scene& scene, const Invocation& invocation, Match& match) {
  std::string_view kind = kind_among(invocation, kDataKinds);
  // `kubectl get pvc -o name | xargs kubectl delete`
  if (invocation.args.operands.size() == 2 && invocation.args.operands.back().leading_unknown() != nullptr) {
    for (const Invocation* producer : scene.trace.producers_of(invocation.args.operands.back())) {
      if (kind.empty() && producer->runs("kubectl")) kind = kind_among(*producer, kDataKinds);
    }
  }
  match.detail = concat({"It deletes objects of the kind ", kind, "."});
  return !kind.empty() && !is_dry_run(invocation);
}

bool refine_kubectl_sweep(Scene& scene, const Invocation& invocation, Match& /*match*/) {
  constexpr std::string_view kSelectors = "-l|--selector|--field-selector";
  if (is_dry_run(invocation)) return false;
  if (invocation.args.operand_is(0, "apply")) return is_on(invocation.args, "--prune");
  if (invocation.args.has(kSelectors)) return false;
  if (is_on(invocation.args, "--all") || is_on(invocation.args, "-A|--all-namespaces")) return true;
  const Invocation* listing = unfiltered_listing(scene, invocation, "kubectl");
  return listing != nullptr && listing->args.operands.size() == 2 && !listing->args.has(kSelectors) &&
         !contains(listing->args.operands.back().text, '/') &&
         std::ranges::none_of(listing->argv, [](const Word& word) { return matches_one_of(word.text, "*\\[[0-9?]*"); });
}

bool refine_kubectl_manifest(Scene& scene, const Invocation& invocation, Match& match) {
  if (is_dry_run(invocation)) return false;
  bool serves = false;
  for (const Option& option : invocation.args.options) {
    if (option.value == nullptr || !is_one_of(option.name, "-f|--filename|-k|--kustomize")) continue;
    const std::optional<std::string> manifest = manifest_of(scene, invocation, *option.value);
    if (!manifest) return true;
    if (const std::string_view kind = kind_in(*manifest, kDataKinds); !kind.empty()) {
      match.detail = concat({"The manifest names a ", kind, "."});
      return true;
    }
    serves = serves || !kind_in(*manifest, kServingKinds).empty();
  }
  match.detail = "It deletes what serves an application, until the manifest is applied again.";
  match.replaces_why = true;
  if (!names_production(invocation)) match.at_most = Verdict::warn;
  return serves;
}

bool refine_kubectl_outage(Scene& /*scene*/, const Invocation& invocation, Match& match) {
  const bool loses_pods = invocation.args.operand_is(0, "drain|adm") &&
                          invocation.args.has("--force|--delete-emptydir-data|--delete-local-data");
  if (!loses_pods && !names_production(invocation)) match.at_most = Verdict::warn;
  return !is_dry_run(invocation) &&
         (!invocation.args.operand_is(0, "delete") || !kind_among(invocation, kServingKinds).empty());
}

}  // namespace argvet
