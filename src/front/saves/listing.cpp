#include "front/saves/listing.hpp"

#include <algorithm>

#include "base/text.hpp"
#include "front/common/numbers.hpp"
#include "front/saves/words.hpp"
#include "front/state/folder.hpp"

namespace argvet {
namespace {

using saves::Change;

constexpr std::size_t kMostListedSaves = 400;
constexpr std::size_t kMostListedNames = 8;

std::string labelled(std::string_view indent, std::string_view label, const std::vector<Change>& changes,
                     const saves::Trees& trees) {
  return changes.empty() ? ""
                         : concat({indent, label, ": ", list_of(names_of(changes, trees), kMostListedNames), "\n"});
}

/// What some saves did, taken together.
std::string summary_of(std::span<const ListedSave> listed, saves::History& history, std::string_view indent) {
  std::map<saves::Key, Change> net;
  std::string text;
  std::size_t losses = 0;
  for (const auto& [step, changes] : listed) {
    std::vector<Change> lost;
    for (const Change& change : changes) {
      if (change.harm == saves::Harm::loss && step.kind == saves::Step::Kind::call && history.is_open(change)) {
        lost.push_back(change);
      } else {
        net.try_emplace(change.key, change).first->second.before = change.before;
      }
    }
    if (lost.empty() || ++losses > kMostListedNames) continue;
    text += labelled(indent, listed.size() == 1 ? "lost" : "lost after save " + std::to_string(step.id), lost,
                     history.trees());
  }
  std::vector<Change> kinds[3];
  std::size_t generated = 0;
  for (const auto& [key, change] : net) {
    const bool is_generated = change.before.is_generated() || change.after.is_generated();
    if (key.kind == saves::Key::Kind::head || !saves::differs(change.before, change.after)) continue;
    if (is_generated && !change.after.is_deliberate) {
      generated += S_ISDIR(change.before.mode) || S_ISDIR(change.after.mode) ? 0 : 1;
    } else if (key.kind != saves::Key::Kind::staged || !net.contains({key.tree, saves::Key::Kind::file, key.name})) {
      kinds[change.before.is_absent() ? 1 : change.after.is_absent() ? 2 : 0].push_back(change);
    }
  }
  text += concat({labelled(indent, "changed", kinds[0], history.trees()),
                  labelled(indent, "new", kinds[1], history.trees()),
                  labelled(indent, "removed", kinds[2], history.trees())});
  return generated == 0 ? text : concat({text, indent, "build output: ", counted(generated, "file"), "\n"});
}

bool is_taken_back(std::span<const ListedSave> listed) {
  return std::ranges::all_of(listed, [](const ListedSave& save) {
    return save.step.undone_by != 0 || std::ranges::count(save.changes, 0, &Change::undone_by) == 0;
  });
}

std::string title_of(const ListedGroup& group, bool by_call) {
  const saves::Step& first = group.saves.back().step;
  const saves::Step& last = group.saves.front().step;
  const std::string ids = first.id == last.id
                              ? "save " + std::to_string(first.id)
                              : concat({"saves ", std::to_string(first.id), " to ", std::to_string(last.id)});
  const std::string_view mark = is_taken_back(group.saves) ? ", taken back" : "";
  if (group.turn) {
    saves::Turn turn = *group.turn;
    if (turn.prompt.empty()) turn.prompt = shortened(first.command, 80);
    return concat({heading_of(turn), by_call ? "" : concat({"  (", ids, mark, ")"}), "\n"});
  }
  if (first.kind == saves::Step::Kind::outside)
    return concat({"outside any call, seen ", local_time_text(last.time), "  (", ids, mark, ")\n"});
  return concat({heading_of(first), mark.empty() ? "\n" : "  (taken back)\n"});
}

}  // namespace

SavesListing list_history(saves::History& history, const SavesFilter& filter, bool is_complete) {
  SavesListing listing;
  std::vector<ListedGroup>& groups = listing.groups;
  std::size_t count = 0;
  history.each_step(filter.paths, [&](const saves::Step& step, std::vector<Change>& changes) {
    if (utc_text(step.time / saves::kSecond) < filter.since) return false;
    if ((changes.empty() && !is_complete) || !step.author.conversation.starts_with(filter.conversation)) return true;
    // Changes outside any call are gathered, from one turn to the next.
    const bool is_outside = step.kind == saves::Step::Kind::outside;
    auto group = std::ranges::find_if(groups, [&](const ListedGroup& each) {
      return is_outside ? &each == &groups.back() && each.saves.front().step.kind == step.kind
                        : each.turn && each.turn->id == step.turn;
    });
    const bool is_full = filter.most != 0 && groups.size() >= filter.most;
    if (group == groups.end() && is_full) {
      listing.has_more = true;
      return std::ranges::any_of(groups,
                                 [&](const ListedGroup& each) { return each.turn && each.turn->began <= step.time; });
    }
    if (group == groups.end()) group = groups.insert(groups.end(), {history.index().turn(step.turn)});
    group->saves.push_back({step, std::move(changes)});
    if (is_complete || ++count < kMostListedSaves) return true;
    listing.has_more = true;
    return false;
  });
  return listing;
}

std::string listing_as_text(const SavesListing& listing, saves::History& history, bool by_call) {
  std::string text;
  for (const ListedGroup& group : listing.groups) {
    text += title_of(group, by_call);
    if (!by_call || !group.turn) {
      text += summary_of(group.saves, history, "  ");
      continue;
    }
    for (const ListedSave& save : group.saves) {
      const std::string subagent = save.step.author.subagent.empty() ? "" : ", by a subagent";
      text +=
          concat({"  save ", std::to_string(save.step.id), subagent, is_taken_back({&save, 1}) ? ", taken back" : "",
                  ", before: ", cause_of(save.step), "\n", summary_of({&save, 1}, history, "    ")});
    }
  }
  if (listing.has_more) text += "There are older saves: `argvet saves -n 0` lists them all.\n";
  return text.empty() ? "No changes have been saved here.\n" : text;
}

}  // namespace argvet
