#include <algorithm>

#include "rules/checks/checks.hpp"

// Changes to a machine's own set-up.
namespace argvet {
namespace {

/// Whether the line keeps what `crontab -l` prints, to extend it or as a backup.
bool saves_crontab(Scene& scene, const Invocation& replacement) {
  scene.budget.spend(scene.trace.invocations.size() / 8, replacement.span);
  return std::any_of(scene.trace.invocations.begin(), scene.trace.invocations.end(), [](const Invocation* each) {
    return each->runs("crontab") && each->args.has("-l") && each->sink != Sink::terminal;
  });
}

/// The text that becomes the table, or null if it comes from a file that the line has not written.
const Word* new_table(Scene& scene, const Invocation& crontab) {
  static constexpr Word kNothing;
  if (crontab.args.operands.empty() || crontab.args.operand_is(0, "-|/dev/stdin")) {
    return crontab.input != nullptr ? crontab.input : &kNothing;
  }
  const Word& file = crontab.args.operands.front();
  if (file.is("/dev/null")) return &kNothing;
  const Unknown* unknown = file.leading_unknown();
  if (unknown != nullptr && unknown->source == Unknown::Source::pipe) return unknown->word;
  scene.budget.spend(scene.trace.effects.size() / 4, crontab.span);
  for (const Effect& effect : scene.trace.effects) {
    if (effect.access == Access::write && same_value(effect.word, file)) return effect.content;
  }
  return nullptr;
}

}  // namespace

bool refine_written_partitions(Scene& /*scene*/, const Invocation& invocation, Match& /*match*/) {
  // The editors change nothing before the answer `w`.
  return invocation.input != nullptr && (!invocation.input->known() || contains(invocation.input->text, 'w'));
}

bool refine_lasting_machine(Scene& /*scene*/, const Invocation& invocation, Match& /*match*/) {
  return invocation.machine != Machine::throwaway;
}

bool refine_crontab_replacement(Scene& scene, const Invocation& invocation, Match& match) {
  // A table that comes whole from elsewhere may well be an edited copy of the old one.
  const Word* table = new_table(scene, invocation);
  return table != nullptr && table->leading_unknown() == nullptr && !saves_crontab(scene, invocation) &&
         refine_lasting_machine(scene, invocation, match);
}

}  // namespace argvet
