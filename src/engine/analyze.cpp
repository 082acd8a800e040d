#include "engine/analyze.hpp"

#include <new>

#include "engine/footprint.hpp"
#include "engine/policy_verdict.hpp"
#include "engine/report_builder.hpp"
#include "engine/secret_masks.hpp"
#include "engine/wrapped_commands.hpp"
#include "evidence/line/failures.hpp"
#include "flow/flow.hpp"
#include "inventory/inventory.hpp"
#include "rules/checks.hpp"
#include "rules/exceptions.hpp"
#include "rules/policy.hpp"

namespace argvet {
namespace {

constexpr std::size_t kUsualArenaBytes = 32 << 10;

// The lower layers cannot see the generated ids.
static_assert(Unreadable::kUnparsable == rule::kCommandUnparsable.text());
static_assert(Unreadable::kTooLong == rule::kCommandTooLong.text());
static_assert(Unreadable::kTooComplex == rule::kCommandTooComplex.text());
static_assert(Unreadable::kHoldsNul == rule::kCommandHoldsNul.text());
static_assert(Unreadable::kBraceCap == rule::kBraceExpansionCap.text());

void read_command(const RuleContext& context, Trace& trace) {
  const std::string_view command = context.request.command;
  if (const std::size_t nul = command.find('\0'); nul != npos) {
    throw Unreadable(Unreadable::kHoldsNul, "It holds a NUL byte.", {nul, nul + 1});
  }
  trace_command(context.request, context.workspace, context.arena, context.budget, trace,
                context.registry.settings().programs);
}

void save_work(const Request& request, const Trace& trace, Budget& budget, inventory::Inventory* inventory) {
  if (request.saved_work == nullptr) return;
  const auto began = std::chrono::steady_clock::now();
  request.saved_work->prepare(footprint_of(trace, request.environment), inventory);
  budget.postpone(std::chrono::steady_clock::now() - began);
}

/// Runs `work`, and turns whatever stops it into a finding.
template <class Work>
void refusing_on_failure(ReportBuilder& report, const Work& work) {
  try {
    work();
  } catch (const Unreadable& refusal) {
    report.add(refusal);
  } catch (const std::bad_alloc&) {
    report.add({Unreadable::kTooComplex, "Reading it ran out of memory.", {}});
  } catch (const std::exception& error) {
    report.add({Unreadable::kUnparsable, concat({"argvet failed (", error.what(), ")"}), {}});
  }
}

void apply_exceptions(const RuleContext& context, Matches& matches, ReportBuilder& report) {
  for (const Exception& exception : context.registry.settings().exceptions) {
    if (std::erase_if(matches, [&](const Match& match) { return covers(context, exception, match); }) == 0) continue;
    report.note(concat(
        {"An exception to ", exception.rule, " applies", exception.reason.empty() ? "." : ": ", exception.reason}));
  }
}

Report judge(const Request& request, const Registry& registry, Workspace* workspace, inventory::Inventory* inventory,
             bool with_visits) {
  alignas(void*) std::byte room[kUsualArenaBytes];
  Arena arena(room);
  Budget budget(registry.limits());
  Trace trace;
  evidence::Inspector inspector(request, trace, workspace, inventory, arena, budget);
  const RuleContext context{request, trace, registry, workspace, inspector, arena, budget};
  ReportBuilder report(context);
  Matches matches;
  bool is_read = false;
  refusing_on_failure(report, [&] {
    read_command(context, trace);
    save_work(request, trace, budget, inventory);
    is_read = true;
    find_matches(context, matches);
    find_wrapped_commands(context, matches);
    std::erase_if(matches, [&](const Match& match) {
      return match.invocation >= 0 && evidence::is_ruled_out(inspector, trace.at(match.invocation));
    });
    if (inspector.git_failed())
      report.note("git was missing, slow or failed, so what would be lost could not be checked.");
    apply_exceptions(context, matches, report);
  });
  // A person may still let it through.
  if (!is_read && request.saved_work != nullptr)
    request.saved_work->prepare({.places = {request.environment.cwd}}, inventory);
  Report finished = report.finish(matches, with_visits);
  mask_secrets(inspector, finished);
  return finished;
}

}  // namespace

Report analyze(const Request& request, const Registry& registry, Workspace* workspace) {
  const bool with_visits = registry.policy() != nullptr && registry.policy()->registry_at;
  std::optional<inventory::Inventory> inventory;
  if (workspace != nullptr) inventory.emplace(*workspace, request.environment.state_home + "/argvet");
  return judge_under_policy(registry, request.mode, [&](const Registry& each) {
    return judge(request, each, workspace, inventory ? &*inventory : nullptr, with_visits);
  });
}

}  // namespace argvet
