#include <algorithm>
#include <string>
#include <unordered_map>
#include <vector>

#include "flow/walk/walker.hpp"
#include "paths/glob.hpp"
#include "paths/paths.hpp"
#include "programs/lines/filter.hpp"

// A loop over a glob, with the files that match it now.
namespace argvet::flow {
namespace {

constexpr std::size_t kMostListedEntries = 50'000;
/// The look at each effect goes through all the others.
constexpr std::size_t kMostKeptEffects = 128;
constexpr std::string_view kShellsOwnVariables = "BASH*|EPOCH*|*RANDOM|SECONDS|REPLY|OPT*|*PWD|_|match|MATCH";

bool changes_local_file(const Effect& effect) {
  return effect.machine == Machine::local && effect.access >= Access::write && effect.access != Access::change;
}

/// Whether it is the same in every round of the loop, though not known.
bool is_steady(const Trace& trace, const Invocation& user, const Unknown& value, int first_of_loop) {
  const std::span<const Invocation* const> in_loop =
      std::span(trace.invocations).subspan(static_cast<std::size_t>(first_of_loop));
  if (value.source == Unknown::Source::variable) {
    const auto may_assign = [](const Invocation* each) { return each->runs("eval|source|."); };
    return is_name(value.name) && value.word == nullptr && user.shell->variables.find(value.name) == nullptr &&
           !matches_one_of(value.name, kShellsOwnVariables) && std::ranges::none_of(in_loop, may_assign);
  }
  if (value.source != Unknown::Source::output || value.producer < 0) return false;
  if (value.producer < first_of_loop) return true;
  // A round takes less than a second.
  const Invocation& clock = trace.at(value.producer);
  const auto is_coarse = [](const Word& word) { return word.known() && !contains(word.text, 'N'); };
  const auto waits = [](const Invocation* each) {
    return each->runs("sleep") || each->side_effects == SideEffects::any;
  };
  return clock.runs("date") && clock.args.options.empty() && std::ranges::all_of(clock.argv, is_coarse) &&
         std::ranges::none_of(in_loop, waits);
}

/// In `mv "$f" "$f_new.mov"` each round has the same target, whatever that is. It is given its spelling as its name.
void name_steady_target(Walker& walker, Effect& move, Effect& write, int first_of_loop) {
  const Invocation& mv = walker.trace.at(write.invocation);
  const Word& target = write.word;
  if (!write.path.has_unknown || mv.shell == nullptr || !mv.directory.fixed() || target.has(Part::Kind::pattern))
    return;
  // Without a file's type at its end it may be a folder.
  if (target.parts.back().unknown != nullptr || !contains(base_name(target.parts.back().text), '.')) return;
  walker.budget.spend(cost::search(static_cast<std::size_t>(walker.last_index() - first_of_loop)), target.span);
  for (const Part& part : target.parts) {
    if (part.unknown != nullptr && !is_steady(walker.trace, mv, *part.unknown, first_of_loop)) return;
  }
  write.path = fixed_path(walker.arena.keep_text(normal_path(mv.directory.text, target.text)));
  move.other = walker.arena.keep(write.path);
}

}  // namespace

std::span<const Word> real_matches(Walker& walker, const Word& glob, const State& state) {
  Workspace& workspace = *walker.workspace;
  const Path pattern = walker.resolve(glob, state);
  const std::string_view written = glob.known_prefix().substr(0, glob.known_prefix().rfind('/') + 1);
  const Path folder = walker.resolve(literal_word(walker.arena, walker.arena.join({written, "x"}), glob.span), state);
  if (!pattern.rooted || pattern.has_unknown || !folder.fixed()) return {};
  // A match is spelled with the folder as the glob has it, and then the components that follow.
  std::size_t depth = 0;
  for (const std::string_view name : Split(folder.spelled, '/')) depth += name.empty() ? 0 : 1;

  std::size_t listed = 0;
  auto paths = expand_glob(pattern.spelled, pattern.globbing, [&](const std::string& path) {
    if (workspace.entry_at(path) != Workspace::Entry::directory) return std::optional(std::vector<Workspace::Child>());
    auto children = workspace.children_of(path);
    listed += children ? children->size() + cost::kRecord : 0;
    return listed <= kMostListedEntries ? children : std::nullopt;
  });
  if (!paths) return {};
  walker.budget.spend(listed, glob.span);
  std::ranges::sort(*paths);
  const bool wants_folders = glob.text.ends_with('/');
  List<Word> words(walker.arena);
  for (const std::string& path : *paths) {
    if (words.size() == kMostRealRounds) break;
    if (wants_folders ? workspace.entry_at(path) != Workspace::Entry::directory
                      : workspace.own_entry_at(path) == Workspace::Entry::missing)
      continue;
    std::size_t start = 0;
    for (std::size_t passed = 0; passed < depth; ++passed) start = path.find('/', start) + 1;
    const std::string_view text =
        walker.arena.join({written, std::string_view(path).substr(start), wants_folders ? "/" : ""});
    words.add(literal_word(walker.arena, text, glob.span));
  }
  return words.items();
}

std::span<const Word> real_listing(Walker& walker, const Word& output, bool splits) {
  const Unknown* text = output.leading_unknown();
  if (text == nullptr || output.parts.size() != 1 || text->source != Unknown::Source::output || text->producer < 0)
    return {};
  const Invocation& ls = walker.trace.at(text->producer);
  const auto is_plain = [](const Option& option) { return is_one_of(option.name, "-1|-d"); };
  if (!ls.runs("ls") || ls.machine != Machine::local || ls.shell == nullptr ||
      !std::ranges::all_of(ls.args.options, is_plain))
    return {};
  const Part star{Part::Kind::pattern, "*", ls.span};
  const Word all{star.text, {&star, 1}, star.span};
  const bool enters_folders = !ls.args.operands.empty() && !ls.args.has("-d");
  List<Word> names(walker.arena);
  for (const Word& operand : ls.args.operands.empty() ? std::span(&all, 1) : ls.args.operands) {
    if (!operand.has(Part::Kind::pattern) || walker.budget.running_low()) continue;
    for (const Word& name : real_matches(walker, operand, *ls.shell)) {
      if (enters_folders &&
          walker.workspace->entry_at(walker.resolve(name, *ls.shell).spelled) == Workspace::Entry::directory)
        continue;
      if (!splits || !contains(name.text, ' ')) names.add(name);
    }
  }
  return names.items();
}

std::span<const Word> with_real_sources(Walker& walker, std::span<const Word> argv, const State& state) {
  if (argv.empty() || !argv.front().is("mv")) return argv;
  List<Word> words(walker.arena);
  for (const Word& word : argv) {
    const bool expands = word.has(Part::Kind::pattern) && !walker.budget.running_low();
    const std::span<const Word> matches = expands ? real_matches(walker, word, state) : std::span<const Word>();
    words.add_all(matches.empty() ? std::span(&word, 1) : matches);
  }
  return words.items();
}

std::optional<Word> rewritten_name(Walker& walker, const Invocation& filter) {
  constexpr std::size_t kFilterSteps = 20'000;
  const Word* input = filter.input;
  if (!filter.runs("sed|cut|tr") || filter.program == nullptr || input == nullptr || !input->known())
    return std::nullopt;
  const std::string_view name = input->text.substr(0, input->text.find('\n'));
  if (name.size() + 1 != input->text.size()) return std::nullopt;
  Budget budget({.steps = kFilterSteps});
  const std::optional<lines::Text> output =
      lines::output_of({filter.name, *filter.program, filter.args, walker.arena, budget}, {{lines::marked(name)}});
  walker.budget.spend(cost::kPatternTable, filter.span);
  if (!output || output->lines.size() != 1) return std::nullopt;
  return literal_word(walker.arena, walker.arena.join({lines::bytes_of(output->lines.front()), "\n"}), filter.span);
}

bool needs_real_names(const Walker& walker, std::size_t first, const Context& context) {
  if (walker.workspace == nullptr || context.machine != Machine::local || context.dormant ||
      walker.budget.running_low())
    return false;
  return std::ranges::any_of(std::span(walker.trace.effects).subspan(first), [](const Effect& effect) {
    return changes_local_file(effect) && (effect.access == Access::write || effect.path.has_unknown);
  });
}

void keep_harmful_rounds(Walker& walker, std::span<const std::size_t> starts, int first_of_loop) {
  if (starts.empty()) return;
  std::vector<Effect>& effects = walker.trace.effects;
  for (std::size_t at = starts.front(); at + 1 < effects.size() && !walker.budget.running_low(); ++at) {
    Effect& next = effects[at + 1];
    if (effects[at].access == Access::move && next.access == Access::write && next.invocation == effects[at].invocation)
      name_steady_target(walker, effects[at], next, first_of_loop);
  }
  const auto effects_of = [&](std::size_t round) {
    const std::size_t end = round + 1 < starts.size() ? starts[round + 1] : effects.size();
    return std::span(effects).subspan(starts[round], end - starts[round]);
  };
  std::vector<bool> meets_another(starts.size());
  std::vector<bool> hits_a_file(starts.size());
  std::unordered_map<std::string_view, std::size_t> last_round_at;
  for (std::size_t round = 0; round < starts.size(); ++round) {
    for (const Effect& effect : effects_of(round)) {
      if (!changes_local_file(effect) || !effect.path.fixed()) continue;
      const auto entry = last_round_at.try_emplace(effect.path.text, round).first;
      if (entry->second != round) meets_another[round] = meets_another[entry->second] = true;
      entry->second = round;
      hits_a_file[round] =
          hits_a_file[round] || (effect.access != Access::move && effect.access != Access::create &&
                                 walker.workspace->own_entry_at(effect.path.spelled) != Workspace::Entry::missing);
    }
  }
  std::vector<bool> is_kept(starts.size());
  std::size_t count = 0;
  const auto keep = [&](const std::vector<bool>& chosen, std::size_t most) {
    for (std::size_t round = 0; round < starts.size() && count < most; ++round) {
      if (!chosen[round] || is_kept[round]) continue;
      is_kept[round] = true;
      count += effects_of(round).size();
    }
  };
  // A round that meets another is kept only with those before it, which may have moved its file away.
  keep(meets_another, kMostKeptEffects / 2);
  for (std::size_t round = 0; round < starts.size(); ++round)
    hits_a_file[round] = hits_a_file[round] && !meets_another[round];
  keep(hits_a_file, kMostKeptEffects);

  std::vector<Effect> kept;
  for (std::size_t round = 0; round < starts.size(); ++round) {
    if (is_kept[round]) kept.insert(kept.end(), effects_of(round).begin(), effects_of(round).end());
  }
  effects.resize(starts.front());
  effects.insert(effects.end(), kept.begin(), kept.end());
}

}  // namespace argvet::flow
