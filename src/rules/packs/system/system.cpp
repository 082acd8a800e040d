#include <algorithm>

#include "paths/paths.hpp"
#include "rules/checks.hpp"

// Changes to a machine's own set-up.
namespace argvet {
namespace {

/// Whether the line keeps what `crontab -l` prints, to extend it or as a backup.
bool saves_crontab(const RuleContext& context, const Invocation& replacement) {
  context.budget.spend(cost::skim(context.trace.invocations.size()), replacement.span);
  return std::ranges::any_of(context.trace.invocations, [](const Invocation* each) {
    return each->runs("crontab") && each->args.has("-l") && each->sink != Sink::terminal;
  });
}

/// The text that becomes the table, or null if it comes from a file that the line has not written.
const Word* new_table(const RuleContext& context, const Invocation& crontab) {
  static constexpr Word kNothing;
  if (crontab.args.operands.empty() || crontab.args.operand_is(0, "-|/dev/stdin")) {
    return crontab.input != nullptr ? crontab.input : &kNothing;
  }
  const Word& file = crontab.args.operands.front();
  if (file.is("/dev/null")) return &kNothing;
  if (const Unknown* pipe = file.leading_unknown(Unknown::Source::pipe)) return pipe->word;
  context.budget.spend(cost::search(context.trace.effects.size()), crontab.span);
  for (const Effect& effect : context.trace.effects) {
    if (effect.access == Access::write && same_value(effect.word, file)) return effect.content;
  }
  return nullptr;
}

}  // namespace

std::optional<Match> refine_lasting_machine(const RuleContext& /*context*/, const Invocation& invocation,
                                            const Match& match) {
  return keep_if(invocation.machine != Machine::throwaway, match);
}

std::optional<Match> refine_shared_server(const RuleContext& /*context*/, const Invocation& invocation,
                                          const Match& match) {
  const Word* socket = invocation.args.global_options().value("-L|-S");
  const bool is_own = (socket != nullptr && base_name(socket->text) != "default") ||
                      invocation.variable(invocation.runs("pm2") ? "PM2_HOME" : "TMUX_TMPDIR") != nullptr;
  return keep_if(!is_own && invocation.machine != Machine::throwaway, match);
}

std::optional<Match> refine_crontab_replacement(const RuleContext& context, const Invocation& invocation,
                                                const Match& match) {
  // A table that comes whole from elsewhere may well be an edited copy of the old one.
  const Word* table = new_table(context, invocation);
  return keep_if(table != nullptr && table->leading_unknown() == nullptr && !saves_crontab(context, invocation) &&
                     invocation.machine != Machine::throwaway,
                 match);
}

}  // namespace argvet
