#include "evidence/services/production.hpp"

#include <algorithm>
#include <vector>

#include "evidence/line/earlier.hpp"
#include "paths/glob.hpp"

namespace argvet::evidence {
namespace {

/// The runs of letters, also parted where a capital follows a small letter.
std::vector<std::string_view> letter_runs(std::string_view text) {
  const auto is_capital = [](char c) { return c != to_lower(c); };
  std::vector<std::string_view> runs;
  for (std::size_t start = 0, end = 0; start < text.size(); start = end) {
    end = start + 1;
    if (!is_letter(text[start])) continue;
    while (end < text.size() && is_letter(text[end]) && !(is_capital(text[end]) && !is_capital(text[end - 1]))) ++end;
    runs.push_back(text.substr(start, end - start));
  }
  return runs;
}

/// Without a login before `@` or a `password=` setting.
std::string_view without_login(std::string_view address) {
  const std::size_t at = address.rfind('@');
  if (at != npos && address.find(':') < at) address.remove_prefix(at + 1);
  return address.substr(0, lower_case(address).find("password="));
}

/// As `"$url"` does after `url=$PROD_URL`.
bool holds_production_variable(const Word& word) {
  return std::ranges::any_of(word.parts, [](const Part& part) {
    return part.unknown != nullptr && part.unknown->source == Unknown::Source::variable &&
           !production_word(part.unknown->name).empty();
  });
}

const Word* chosen_earlier(Inspector& inspector, int index, std::string_view name) {
  const Invocation& user = inspector.trace.at(index);
  inspector.budget.spend(cost::search(static_cast<std::size_t>(index)), user.span);
  while (--index >= 0) {
    const Invocation& each = inspector.trace.at(index);
    if (each.form != nullptr && each.form->chooses == name && !each.dormant && each.machine == user.machine &&
        !each.args.operands.empty())
      return &each.args.operands.back();
  }
  return nullptr;
}

const Word* selected_target(Inspector& inspector, int index, const Selector& selector) {
  const Invocation& invocation = inspector.trace.at(index);
  const Arguments& args = invocation.args;
  switch (selector.source) {
    case Selector::Source::flags:
      return args.has(selector.flags) ? args.value(selector.flags)
                                      : Arguments{.options = args.globals}.value(selector.flags);
    case Selector::Source::operands:
      return selector.first < args.operands.size() ? &args.operands[selector.first] : nullptr;
    case Selector::Source::last_operand: return args.operands.empty() ? nullptr : &args.operands.back();
    case Selector::Source::chosen: return chosen_earlier(inspector, index, selector.flags);
    case Selector::Source::variables:
      for (const std::string_view name : Split(selector.flags, '|')) {
        if (const Word* value = invocation.variable(name)) return value;
      }
      return nullptr;
    default: return nullptr;
  }
}

/// As the tools that make such a cluster or stand-in name it.
constexpr std::string_view kLocalNames =
    "kind-*|k3d-*|minikube|microk8s|docker-desktop|rancher-desktop|orbstack|colima|localstack";
constexpr std::string_view kLocalHosts =
    "localhost|127.0.0.1|0.0.0.0|localhost.localstack.cloud|s3.localhost.localstack.cloud";

bool is_local(std::string_view target) {
  const std::size_t scheme = target.find("://");
  if (scheme == npos) return matches_one_of(target, kLocalNames);
  const std::string_view authority = *Split(target.substr(scheme + 3), '/');
  return !contains(authority, '@') &&
         (authority.starts_with("[::1]") || is_one_of(*Split(authority, ':'), kLocalHosts));
}

/// The context that the user's kubeconfig selects, unless the line may change that.
std::string current_kube_context(Inspector& inspector, int index) {
  const Environment& environment = inspector.request.environment;
  if (inspector.workspace == nullptr || inspector.trace.at(index).machine != Machine::local) return "";
  const std::string file = environment.kubeconfig.empty() ? environment.home + "/.kube/config" : environment.kubeconfig;
  const Earlier earlier(inspector, index);
  const auto may_switch = [](const Invocation* each) {
    return each->side_effects == SideEffects::any && !each->has(Trait::may_act_locally);
  };
  if (!file.starts_with('/') || earlier.may_write(file) || std::ranges::any_of(earlier.invocations(), may_switch))
    return "";
  const std::string text = inspector.workspace->read_file(file, 1 << 20).value_or("");
  for (const std::string_view line : Split(text, '\n')) {
    if (line.starts_with("current-context:")) return std::string(trim(line.substr(line.find(':') + 1)));
  }
  return "";
}

/// Null if the invocation names another kubeconfig, or a cluster.
const Word* kube_context_in_force(Inspector& inspector, int index) {
  const Invocation& invocation = inspector.trace.at(index);
  if (invocation.args.has("--kubeconfig|--cluster|--server") || invocation.variable("KUBECONFIG") != nullptr)
    return nullptr;
  const std::string_view name = inspector.arena.keep_text(current_kube_context(inspector, index));
  return inspector.arena.keep(literal_word(inspector.arena, name, invocation.span));
}

}  // namespace

std::string_view production_word(std::string_view text) {
  const std::vector<std::string_view> runs = letter_runs(without_login(text));
  const auto is = [&](std::size_t at, std::string_view choices) {
    return at < runs.size() && is_one_of(lower_case(runs[at]), choices);
  };
  for (std::size_t at = 0; at < runs.size(); ++at) {
    if (is(at, "prod|production|prd|proddb") && !(at > 0 && is(at - 1, "non|pre|not|no")) &&
        !is(at + 1, "copy|clone|dump|snapshot|like|test"))
      return runs[at];
  }
  return {};
}

const Word* production_target(Inspector& inspector, int index) {
  for (; index >= 0; index = inspector.trace.at(index).launcher) {
    const Program* program = inspector.trace.at(index).program;
    for (const Selectors choices : program != nullptr ? program->targets : std::span<const Selectors>{}) {
      const Word* target = nullptr;
      for (auto each = choices.begin(); each != choices.end() && target == nullptr; ++each)
        target = selected_target(inspector, index, *each);
      if (target == nullptr && choices.back().flags == "kube-context") target = kube_context_in_force(inspector, index);
      if (target == nullptr) continue;
      inspector.budget.spend_on_text(target->text.size(), target->span);
      if (!production_word(target->text).empty() || holds_production_variable(*target)) return target;
    }
  }
  return nullptr;
}

std::string local_target(Inspector& inspector, int index) {
  const Invocation& invocation = inspector.trace.at(index);
  const Invocation& tool =
      invocation.launcher >= 0 && inspector.trace.at(invocation.launcher).has(Trait::runs_local_cluster)
          ? inspector.trace.at(invocation.launcher)
          : invocation;
  if (tool.has(Trait::runs_local_cluster) && invocation.machine == Machine::local &&
      !invocation.args.has("--context|--cluster|--server|--kubeconfig"))
    return std::string(tool.name);
  if (!invocation.has(Trait::may_act_locally) || invocation.machine != Machine::local ||
      production_target(inspector, index) != nullptr) {
    return "";
  }
  std::string name;
  std::string address;
  bool has_contexts = false;
  for (const Selectors choices : invocation.program->targets) {
    if (contains(choices.front().flags, "--namespace")) continue;
    has_contexts = has_contexts || choices.back().flags == "kube-context";
    const Word* target = nullptr;
    for (auto each = choices.begin(); each != choices.end() && target == nullptr; ++each)
      target = selected_target(inspector, index, *each);
    if (target == nullptr) continue;
    std::string& found = contains(target->text, "://") ? address : name;
    if (found.empty() || is_local(found)) found = target->text;
  }
  // An address overrides whatever a context or profile says.
  const std::string target = !address.empty()               ? address
                             : name.empty() && has_contexts ? current_kube_context(inspector, index)
                                                            : name;
  return is_local(target) && production_word(target).empty() ? target : "";
}

std::string production_note(const Word& target) {
  const std::string_view name = without_login(target.text);
  return concat({"It acts on `", shortened(name.substr(0, name.find('?')), 80), "`, which is named for production."});
}

}  // namespace argvet::evidence
