#include <algorithm>
#include <string>
#include <unordered_map>
#include <vector>

#include "flow/walk/walker.hpp"
#include "paths/glob.hpp"

// A loop over a glob, with the files that match it now.
namespace argvet::flow {
namespace {

constexpr std::size_t kMostListedEntries = 50'000;
/// The look at each effect goes through all the others.
constexpr std::size_t kMostKeptEffects = 128;

bool changes_local_file(const Effect& effect) {
  return effect.machine == Machine::local && effect.access >= Access::write && effect.access != Access::change;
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

bool needs_real_names(const Trace& trace, std::size_t first) {
  return std::ranges::any_of(std::span(trace.effects).subspan(first), [](const Effect& effect) {
    return changes_local_file(effect) && (effect.access == Access::write || effect.path.has_unknown);
  });
}

void keep_harmful_rounds(Walker& walker, std::span<const std::size_t> starts) {
  if (starts.empty()) return;
  std::vector<Effect>& effects = walker.trace.effects;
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
