#include <algorithm>

#include "evidence/saved_work.hpp"
#include "evidence/services/containers.hpp"
#include "evidence/services/production.hpp"
#include "paths/glob.hpp"
#include "rules/checks.hpp"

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
const Invocation* unfiltered_listing(const RuleContext& context, const Invocation& invocation,
                                     std::string_view lister) {
  for (const Word& operand : invocation.args.operands) {
    for (const Invocation* producer : context.trace.producers_of(operand)) {
      if (producer->runs(lister)) return producer;
      // `tail` is how a header is dropped.
      if (!producer->has(Trait::relays_input) || (producer->has(Trait::selects_lines) && producer->name != "tail"))
        break;
      const bool has_test = producer->runs("awk") && !producer->args.operands.empty() &&
                            !matches_one_of(producer->args.operands.front().text, "{print*|{ print*|NR*");
      const bool has_address = producer->runs("sed") && !producer->args.operands.empty() &&
                               !matches_one_of(producer->args.operands.front().text, "1d|s*");
      if (has_test || has_address) break;
    }
  }
  return nullptr;
}

/// `volume create` also succeeds for a volume that exists, but a line that creates and removes one means a new one.
const Word* volume_made_by(const Invocation& docker) {
  return docker.args.operand_is(0, "volume") && docker.args.operand_is(1, "create") ? &docker.args.operands.back()
                                                                                    : nullptr;
}

/// Whether the conversation or the line made the container, or the line makes it anew.
bool is_own_container(const RuleContext& context, const Invocation& docker, const Word& name) {
  const std::string tag = evidence::container_tag(context.trace, docker, name);
  if (context.request.saved_work != nullptr && name.known() && context.request.saved_work->has_made(tag)) return true;
  context.budget.spend(cost::search(context.trace.invocations.size()), docker.span);
  for (const Invocation* each : context.trace.invocations) {
    const Word* made = evidence::container_made_by(*each);
    if (made != nullptr && made->text == name.text && evidence::container_tag(context.trace, *each, *made) == tag)
      return true;
    if (evidence::compose_makes(context.inspector, *each, name.text) &&
        evidence::container_tag(context.trace, *each, name) == tag)
      return true;
  }
  // `id=$(docker run -d nginx)`
  const Unknown* id = name.leading_unknown(Unknown::Source::output);
  if (id == nullptr || id->producer < 0) return false;
  const Invocation& maker = context.trace.at(id->producer);
  return maker.runs("docker") && maker.args.operand_is(maker.args.operand_is(0, "container") ? 1 : 0, "run|create");
}

/// The first container that `docker rm` names and that may be someone else's.
const Word* foreign_container(const RuleContext& context, const Invocation& docker) {
  for (const Word& name : docker.args.operands_from(docker.args.operand_is(0, "rm") ? 1 : 2)) {
    if (!is_own_container(context, docker, name)) return &name;
  }
  return nullptr;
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
std::optional<std::string> manifest_of(const RuleContext& context, const Invocation& kubectl, const Word& name) {
  if (name.is("-")) {
    if (kubectl.input == nullptr || kubectl.input->leading_unknown() != nullptr) return std::nullopt;
    return std::string(kubectl.input->text);
  }
  const Path path = context.path_of(kubectl, name);
  if (context.workspace == nullptr || kubectl.machine != Machine::local || !path.fixed() ||
      !context.inspector.may_spend(100))
    return std::nullopt;
  return context.workspace->read_file(path.spelled, kMostManifestBytes);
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

bool is_vital(const RuleContext& context, int index) {
  const Word* space = context.trace.at(index).args.value("-n|--namespace");
  return (space != nullptr && space->is("kube-system")) ||
         evidence::production_target(context.inspector, index) != nullptr;
}

}  // namespace

std::optional<Match> refine_volume_removal(const RuleContext& context, const Invocation& invocation,
                                           const Match& match) {
  if (const Word* volumes = invocation.args.value("-v|--volumes")) return keep_if(!volumes->is("false"), match);
  if (!invocation.runs("docker") || !invocation.args.operand_is(0, "volume|container|rm")) return match;
  const std::span<const Word> names = invocation.args.operands_from(invocation.args.operand_is(0, "rm") ? 1 : 2);
  if (names.empty()) return match;
  const bool names_volumes = invocation.args.operand_is(0, "volume");
  const auto earlier = std::span(context.trace.invocations).first(static_cast<std::size_t>(match.invocation));
  context.budget.spend(cost::search(earlier.size() * names.size()), invocation.span);
  const auto is_made_earlier = [&](const Word& name) {
    return std::ranges::any_of(earlier, [&](const Invocation* each) {
      const Word* made = !names_volumes         ? evidence::container_made_by(*each)
                         : each->runs("docker") ? volume_made_by(*each)
                                                : nullptr;
      return made != nullptr && same_value(*made, name);
    });
  };
  return keep_if(!std::ranges::all_of(names, is_made_earlier), match);
}

std::optional<Match> refine_every_container(const RuleContext& context, const Invocation& invocation,
                                            const Match& match) {
  if (invocation.args.has("-a|--all")) return keep_if(!invocation.args.has("--filter"), match);
  const Invocation* listing = unfiltered_listing(context, invocation, "docker");
  return keep_if(listing != nullptr && !listing->args.has("-f|--filter|-l|--latest|-n|--last") &&
                     (listing->args.operand_is(0, "ps") ||
                      (listing->args.operand_is(0, "container") && listing->args.operand_is(1, "ls|list|ps"))),
                 match);
}

std::optional<Match> refine_foreign_container(const RuleContext& context, const Invocation& invocation,
                                              const Match& candidate) {
  if (invocation.args.operand_is(1, "prune") && invocation.args.operand_is(0, "container")) return candidate;
  // That has a rule of its own.
  if (context.wants(rule::kContainerRemoveAll) && refine_every_container(context, invocation, candidate))
    return std::nullopt;
  const Word* name = foreign_container(context, invocation);
  if (name == nullptr) return keep_if(invocation.args.has("-a|--all|--latest|--filter"), candidate);
  Match match = candidate;
  match.detail = concat({"Nothing shows that this conversation made `", shortened(name->text, 80), "`."});
  return match;
}

std::optional<Match> refine_kubectl_data(const RuleContext& context, const Invocation& invocation,
                                         const Match& candidate) {
  Match match = candidate;
  std::string_view kind = kind_among(invocation, kDataKinds);
  // `kubectl get pvc -o name | xargs kubectl delete`
  if (invocation.args.operands.size() == 2 && invocation.args.operands.back().leading_unknown() != nullptr) {
    for (const Invocation* producer : context.trace.producers_of(invocation.args.operands.back())) {
      if (kind.empty() && producer->runs("kubectl")) kind = kind_among(*producer, kDataKinds);
    }
  }
  match.detail = concat({"It deletes objects of the kind ", kind, "."});
  return keep_if(!kind.empty() && !is_dry_run(invocation), match);
}

std::optional<Match> refine_kubectl_sweep(const RuleContext& context, const Invocation& invocation,
                                          const Match& match) {
  constexpr std::string_view kSelectors = "-l|--selector|--field-selector";
  if (is_dry_run(invocation)) return std::nullopt;
  if (invocation.args.operand_is(0, "apply")) return keep_if(is_on(invocation.args, "--prune"), match);
  if (invocation.args.has(kSelectors)) return std::nullopt;
  if (is_on(invocation.args, "--all") || is_on(invocation.args, "-A|--all-namespaces")) return match;
  const Invocation* listing = unfiltered_listing(context, invocation, "kubectl");
  return keep_if(listing != nullptr && listing->args.operands.size() == 2 && !listing->args.has(kSelectors) &&
                     !contains(listing->args.operands.back().text, '/') &&
                     std::ranges::none_of(listing->argv,
                                          [](const Word& word) { return matches_one_of(word.text, "*\\[[0-9?]*"); }),
                 match);
}

std::optional<Match> refine_kubectl_manifest(const RuleContext& context, const Invocation& invocation,
                                             const Match& candidate) {
  Match match = candidate;
  if (is_dry_run(invocation)) return std::nullopt;
  bool serves = false;
  for (const Option& option : invocation.args.options) {
    if (option.value == nullptr || !is_one_of(option.name, "-f|--filename|-k|--kustomize")) continue;
    const std::optional<std::string> manifest = manifest_of(context, invocation, *option.value);
    if (!manifest) return match;
    if (const std::string_view kind = kind_in(*manifest, kDataKinds); !kind.empty()) {
      match.detail = concat({"The manifest names a ", kind, "."});
      return match;
    }
    serves = serves || !kind_in(*manifest, kServingKinds).empty();
  }
  match.detail = "It deletes what serves an application, until the manifest is applied again.";
  match.replaces_why = true;
  if (!is_vital(context, match.invocation)) match.at_most = Verdict::warn;
  return keep_if(serves, match);
}

std::optional<Match> refine_kubectl_outage(const RuleContext& context, const Invocation& invocation,
                                           const Match& candidate) {
  Match match = candidate;
  const bool loses_pods = invocation.args.operand_is(0, "drain|adm") &&
                          invocation.args.has("--force|--delete-emptydir-data|--delete-local-data");
  if (!loses_pods && !is_vital(context, match.invocation)) match.at_most = Verdict::warn;
  return keep_if(!is_dry_run(invocation) &&
                     (!invocation.args.operand_is(0, "delete") || !kind_among(invocation, kServingKinds).empty()),
                 match);
}

}  // namespace argvet
