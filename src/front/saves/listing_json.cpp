#include <algorithm>
#include <nlohmann/json.hpp>

#include "front/common/json.hpp"
#include "front/saves/listing.hpp"
#include "front/state/folder.hpp"

namespace argvet {
namespace {

/// By `Step::Kind`.
constexpr std::string_view kCauses[] = {"call", "outside", "undo", "rewind", "redo"};

std::string_view kind_of_change(const saves::Change& change) {
  using enum saves::Key::Kind;
  const saves::State& state = change.before.is_absent() ? change.after : change.before;
  if (change.key.kind == staged) return "staged";
  if (change.key.kind == stash) return "stash";
  if (change.key.kind != file) return change.after.is_absent() || change.before.is_absent() ? "branch" : "moved_branch";
  if (state.type == saves::State::Type::git_folder) return "repository";
  return S_ISDIR(state.mode)                                   ? "folder"
         : change.before.type == saves::State::Type::committed ? "committed_file"
                                                               : "file";
}

Json change_as_json(const saves::Change& change, const saves::Trees& trees) {
  const saves::Tree& tree = trees[change.key.tree];
  const std::string& top = tree.kind == saves::Tree::Kind::repository ? trees[tree.worktree].top : tree.top;
  const std::string path = trees.path_of(change.key);
  std::string name = !change.key.is_file()                             ? change.key.name
                     : is_below(path, top) && !change.key.name.empty() ? std::string(relative_to(top, path))
                                                                       : path;
  if (change.key.kind == saves::Key::Kind::ref && name.starts_with("refs/heads/"))
    name.erase(0, std::string_view("refs/heads/").size());
  return {{"kind", kind_of_change(change)}, {"tree", top}, {"name", name}};
}

Json save_as_json(const ListedSave& save, const std::optional<saves::Turn>& turn, saves::History& history) {
  const saves::Step& step = save.step;
  Json lost = Json::array();
  Json changed = Json::array();
  Json created = Json::array();
  for (const saves::Change& change : save.changes) {
    if (change.key.kind == saves::Key::Kind::head) continue;
    const bool is_lost = step.kind == saves::Step::Kind::call && history.is_open(change);
    (is_lost ? lost : change.before.is_absent() ? created : changed).push_back(change_as_json(change, history.trees()));
  }
  const auto text_or_null = [](const std::string& text) { return text.empty() ? Json() : Json(text); };
  return {
      {"id", step.id},
      {"time", utc_text(step.time / saves::kSecond)},
      {"command", step.command},
      {"undone", step.undone_by != 0 || (lost.empty() && std::ranges::any_of(save.changes, &saves::Change::undone_by))},
      {"lost", lost},
      {"changed", changed},
      {"created", created},
      {"cause", kCauses[static_cast<std::size_t>(step.kind)]},
      {"turn", turn ? Json(turn->id) : Json()},
      {"prompt", text_or_null(turn ? turn->prompt : "")},
      {"agent", text_or_null(turn ? turn->agent : "")},
      {"conversation", text_or_null(step.author.conversation)},
      {"subagent", text_or_null(step.author.subagent)}};
}

}  // namespace

std::string listing_as_json(const SavesListing& listing, saves::History& history) {
  std::map<saves::Id, Json, std::greater<>> saves;
  for (const ListedGroup& group : listing.groups) {
    for (const ListedSave& save : group.saves) saves[save.step.id] = save_as_json(save, group.turn, history);
  }
  Json list = Json::array();
  for (auto& [id, save] : saves) list.push_back(std::move(save));
  return dump({{"schema", 1}, {"saves", list}}) + '\n';
}

}  // namespace argvet
