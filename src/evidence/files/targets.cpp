#include "evidence/files/targets.hpp"

#include "evidence/files/find_expression.hpp"
#include "evidence/line/conditions.hpp"
#include "paths/glob.hpp"
#include "paths/paths.hpp"

namespace argvet::evidence {
namespace {

using Entry = Workspace::Entry;
using Paths = std::vector<std::string>;

std::optional<Paths> expand(const Look& look, const Path& pattern) {
  std::optional<Paths> paths = expand_glob(pattern.spelled, pattern.globbing, [&](const std::string& folder) {
    if (look.workspace.entry_at(folder) != Entry::directory) return std::optional(std::vector<Workspace::Child>());
    auto children = look.workspace.children_of(folder);
    return children && look.inspector.may_spend(children->size() + 4) ? children : std::nullopt;
  });
  // After `**`, a name is tried in every folder.
  if (paths && pattern.globbing.any_depth)
    std::erase_if(*paths, [&](const std::string& path) { return look.workspace.own_entry_at(path) == Entry::missing; });
  return paths;
}

/// Walks as `find` would.
class Search {
 public:
  Search(const Look& look, const FindCommand& command, bool takes_folders)
      : look_(look), command_(command), takes_folders_(takes_folders) {}

  /// Returns whether it got through. `printed` is how find spells `path`.
  bool visit(const std::string& path, const std::string& printed, Entry entry, std::size_t depth) {
    if (entry == Entry::missing) return true;
    if (entry == Entry::link && command_.follows_links && look_.workspace.entry_at(path) == Entry::directory) {
      return false;
    }
    const FindChoice choice = choice_of(command_, {printed, entry, depth});
    if (choice.chosen && (entry != Entry::directory || takes_folders_)) {
      found.push_back(path);
      return true;
    }
    if (entry != Entry::directory || !choice.descends) return true;
    const auto children = look_.workspace.children_of(path);
    if (!children || !look_.inspector.may_spend(children->size() + 4)) return false;
    for (const Workspace::Child& child : *children) {
      if (!visit(below(path, child.name), below(printed, child.name), child.entry, depth + 1)) return false;
    }
    return true;
  }

  Paths found;

 private:
  static std::string below(std::string_view folder, std::string_view name) {
    return concat({folder, folder.ends_with('/') ? "" : "/", name});
  }

  const Look& look_;
  const FindCommand& command_;
  bool takes_folders_;
};

std::optional<Paths> search_results(const Look& look, const Effect& effect, const Paths& starts) {
  const Unknown& search = *effect.search;
  if (search.find == nullptr) return starts;

  // `-delete` takes a folder only once it is empty.
  Search walk(look, *search.find, effect.recursive && effect.invocation != search.producer);
  for (const std::string& start : starts) {
    const std::string path = search.find->follows_roots ? look.workspace.real_path(start) : start;
    const std::string printed =
        search.word->known() ? std::string(search.word->text)
                             : concat({search.word->text.substr(0, search.word->text.rfind('/') + 1), base_name(path)});
    if (!walk.visit(path, printed, look.workspace.own_entry_at(path), 0)) return std::nullopt;
  }
  return std::move(walk.found);
}

}  // namespace

std::optional<Paths> entries_named(const Look& look, const Path& path) {
  if (!path.rooted || path.has_unknown) return std::nullopt;
  std::optional<Paths> paths = path.has_pattern ? expand(look, path) : Paths{std::string(path.spelled)};
  if (!paths || !look.inspector.may_spend(paths->size() * 2)) return std::nullopt;
  if (path.has_pattern && path.trailing_slash) {
    std::erase_if(*paths, [&](const std::string& match) { return look.workspace.entry_at(match) != Entry::directory; });
  }
  for (std::string& entry : *paths) {
    entry = path.trailing_slash ? look.workspace.real_path(entry)
                                : normal_path(look.workspace.real_path(parent_of(entry)), base_name(entry));
  }
  return paths;
}

bool overstates_targets(const Look& look, const Effect& effect) {
  if (effect.path.fixed() && effect.search == nullptr && !look.invocation.on_real_match) return false;
  if (is_picked_in_loop(look.inspector, effect.invocation)) return true;
  if (effect.search == nullptr) return false;
  if (effect.search->find == nullptr) return effect.search->filtered;
  for (int step = effect.search->producer + 1; step < effect.invocation; ++step) {
    const Invocation& between = look.inspector.trace.at(step);
    if (between.has(Trait::selects_lines) && between.sink == Sink::pipe) return true;
  }
  return effect.search->find->is_vague;
}

std::optional<Paths> targets_of(const Look& look, const Effect& effect) {
  std::optional<Paths> paths = entries_named(look, effect.path);
  if (paths && effect.search != nullptr) return search_results(look, effect, *paths);
  if (paths && !effect.recursive && effect.access == Access::remove) {
    std::erase_if(*paths,
                  [&](const std::string& path) { return look.workspace.own_entry_at(path) == Entry::directory; });
  }
  return paths;
}

}  // namespace argvet::evidence
