#include "saves/timeline/file_listing.hpp"

#include <algorithm>

#include "base/text.hpp"
#include "paths/classes.hpp"

namespace argvet::saves {
namespace {

using inventory::Item;
using Worth = State::Worth;

State state_of_item(const Item& item, std::string_view name, Time moment) {
  using enum Item::Skip;
  State state = state_from(item.path, item.status, moment);
  state.worth = worth_of(name, item.looks_generated);
  if (item.skip == none) return state;
  state.type = item.skip == nested_repository ? State::Type::nested
               : item.skip == data_folder     ? State::Type::data_folder
                                              : State::Type::skipped;
  if (item.skip == cache) state.worth = Worth::cache;
  if (item.skip == tool_state || item.skip == own_state) state.worth = Worth::other_tools;
  if (item.skip == data_folder || item.skip == nested_repository) state.worth = Worth::work;
  state.text = item.skip == out_of_time             ? reason::kLate
               : item.skip == unreadable            ? reason::kUnreadable
               : state.worth == Worth::other_tools  ? reason::kOtherTools
               : state.worth >= Worth::generated    ? reason::kGenerated
               : state.type == State::Type::skipped ? reason::kLargeFolder
                                                    : "";
  return state;
}

}  // namespace

Worth worth_of(std::string_view name, bool looks_generated) {
  if (!looks_generated || secrecy_of(name) == Secrecy::likely || is_database(name)) return Worth::work;
  if (is_litter(base_name(name))) return Worth::generated;
  if (is_upload(name)) return Worth::work;
  if (is_build_output(name)) return Worth::generated;
  return looks_handwritten(base_name(name)) ? Worth::work : Worth::maybe_generated;
}

template <class Question>
bool FileListing::ask_git(const Question& question) {
  try {
    question();
    view_.tree.git_failed = 0;
    view_.tree.git_failure.clear();
    return true;
  } catch (const git::GitError& error) {
    view_.tree.git_failed = time_now();
    view_.tree.git_failure = error.what();
    return false;
  }
}

void FileListing::add_items(const inventory::Listing& listing) {
  for (const Item& item : listing.items) {
    const std::string name(relative_to(view_.tree.top, item.path));
    if (item.is_tracked() && item.change.head.mode != 0) edited.insert(name);
    if (item.status.entry != Workspace::Entry::missing && !name.empty())
      files[name] = state_of_item(item, name, moment_);
  }
}

/// git's copy of such a file is not the file.
void FileListing::add_filtered(const git::Names& tracked, const std::string& commit) {
  for (const std::string& name : view_.git->filtered(tracked)) {
    const std::string path = join(view_.tree.top, name);
    const std::optional<FileStatus> status = status_of(path);
    if (!status || !S_ISREG(status->mode) || resolved(parent_of(path)) != parent_of(path)) continue;
    const auto [place, is_clean] = files.try_emplace(name, state_from(path, *status, moment_));
    place->second.is_filtered = true;
    if (is_clean) place->second.object = commit;
  }
}

/// Asking git about each file takes long, and few repositories need it.
bool FileListing::has_filters() const {
  std::vector<std::string> paths{join(view_.tree.top, ".gitattributes")};
  for (const std::string& folder : git::folders_of(context_.inventory.workspace(), view_.tree.top))
    paths.push_back(join(folder, "info/attributes"));
  for (const git::Index::Entry& entry : index_.entries) {
    if (entry.path.ends_with("/.gitattributes")) paths.push_back(join(view_.tree.top, entry.path));
  }
  const auto names_filter = [](const std::string& path) { return contains(bytes_of(path).value_or(""), "filter="); };
  const auto is_filter = [](const git::Setting& setting) {
    return setting.key.starts_with("filter.") && !setting.key.starts_with("filter.lfs.");
  };
  const std::vector<git::Setting> settings = view_.git->all_settings();
  return std::ranges::any_of(paths, names_filter) || std::ranges::any_of(settings, is_filter);
}

bool FileListing::add_tree() {
  return ask_git([&] {
    const inventory::Listing& listing = context_.inventory.of_tree(view_.tree.top, context_.listing_deadline);
    const git::Head& head = listing.status.head;
    index_ = listing.index;
    add_items(listing);
    view_.tree.has_filters = has_filters();
    git::Names tracked;
    for (std::size_t i = 0; view_.tree.has_filters && i < index_.entries.size(); ++i)
      tracked.emplace_back(index_.entries[i].path);
    add_filtered(tracked, head.commit);

    Entries entries;
    entries[{view_.tree.id, Key::Kind::head}] = {
        .type = State::Type::object, .object = head.commit, .text = head.branch};
    for (const git::Change& change : listing.status.changes) {
      if (!change.tracked() || change.unmerged() || change.staged == ' ') continue;
      if (change.head.is_submodule() || change.index.is_submodule()) continue;
      entries[{view_.tree.id, Key::Kind::staged, change.path}] = {
          .type = State::Type::object, .mode = change.index.mode, .object = change.index.id};
    }
    git_entries = std::move(entries);
    asked_.insert("");
  });
}

bool FileListing::add_from_git(const NameSet& names) {
  return ask_git([&] {
    inventory::PathSet paths;
    for (const std::string& name : names) paths.insert(join(view_.tree.top, name));
    const inventory::Listing listing = context_.inventory.of_paths(view_.tree.top, paths, context_.listing_deadline);
    index_ = listing.index;
    add_items(listing);
    asked_.insert(names.begin(), names.end());
    if (!view_.tree.has_filters) return;
    git::Names tracked(edited.begin(), edited.end());
    for (const git::Index::Entry& entry : index_.entries) {
      if (is_in(entry.path, names)) tracked.emplace_back(entry.path);
    }
    add_filtered(tracked, view_.head_commit());
  });
}

void FileListing::add_folder_without_git() {
  add_items(context_.inventory.of_folder(view_.tree.top, context_.listing_deadline));
  asked_.insert("");
}

void FileListing::add_walked(const std::string& name, inventory::Walk::Ground ground) {
  inventory::Listing listing;
  context_.inventory.walk(listing.items, context_.listing_deadline).add(join(view_.tree.top, name), ground);
  add_items(listing);
}

bool FileListing::is_committed(const std::string& name) const {
  return has_asked_about(name) && !files.contains(name) && index_.find(name) != nullptr;
}

}  // namespace argvet::saves
