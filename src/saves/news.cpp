#include "saves/news.hpp"

#include <algorithm>

#include "base/text.hpp"
#include "inventory/inventory.hpp"

namespace argvet::saves {

void add_losses(News& news, Timeline& timeline, const Step& step) {
  const TargetMap targets(step.targets);
  const inventory::PathSet at_stake(step.at_stake.begin(), step.at_stake.end());
  for (Change& change : timeline.index().changes_of(step.id)) {
    if (change.harm != Harm::loss || change.undone_by != 0) continue;
    const Key& key = change.key;
    std::string path = timeline.trees().path_of(key);
    // A word of the call, such as a tag's name, is a target as if it were a path.
    const auto is_its_name = [&](const Target& target) {
      return target.path.ends_with(key.name.substr(key.name.find('/', std::string_view("refs/").size())));
    };
    const bool is_named = key.kind == Key::Kind::ref
                              ? std::ranges::any_of(step.targets, is_its_name)
                              : key.is_file() && (targets.at(path) > Footprint::Action::mention ||
                                                  (key.name.empty() && targets.reaches_into(path)));
    if (is_named || at_stake.contains(key.name) || inventory::lies_in(path, at_stake)) continue;
    const auto is_told = [&](const News::Loss& loss) { return key.kind == Key::Kind::staged && loss.path == path; };
    if (std::ranges::none_of(news.losses, is_told)) news.losses.push_back({std::move(change), std::move(path)});
  }
}

void add_gaps(News& news, const Present& present) {
  if (!present.problem.empty()) news.problem = present.problem;
  for (const auto& [id, view] : present.views) {
    const Tree& tree = view.tree;
    if (view.is_late) news.gaps.push_back({tree.top, "it is too large to look through within the limit `save_ms`"});
    if (!tree.is_listed && !tree.git_failure.empty())
      news.gaps.push_back(
          {tree.top, concat({tree.git_failure, "; files are saved once they change, or a call names them"})});
    for (const auto& [key, state] : view.entries) {
      const bool is_passing = state.text == reason::kBusy && !state.is_database();
      const bool lacks_copy = state.is_unsaved() || state.text == reason::kLargeRepository;
      if (lacks_copy && !state.is_generated() && state.object.empty() && !is_passing && present.problem.empty())
        news.gaps.push_back({join(tree.top, key.name), state.text});
    }
  }
}

}  // namespace argvet::saves
