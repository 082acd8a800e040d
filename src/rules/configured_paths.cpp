#include "rules/configured_paths.hpp"

#include <algorithm>

#include "git/repository.hpp"
#include "paths/glob.hpp"
#include "paths/paths.hpp"

namespace argvet {

Area::Area(const RuleContext& context, const ConfiguredPath& configured) : context_(context) {
  const std::string_view written = configured.pattern;
  const bool from_home = written == "~" || written.starts_with("~/");
  const std::string_view start = from_home                    ? context.request.environment.home
                                 : !configured.folder.empty() ? configured.folder
                                                              : context.inspector.working_tree();
  pattern_ = normal_path(escape_glob(start), from_home ? concat({".", written.substr(1)}) : written);
  const std::string folder = Path{.text = pattern_, .rooted = true, .has_pattern = true}.fixed_prefix();
  const std::size_t end = std::min(escape_glob(folder).size(), pattern_.size());
  real_pattern_ = normal_path("/", concat({escape_glob(real(folder)), "/", pattern_.substr(end)}));
}

void Area::extend_to_worktree(const std::string& tree) {
  Workspace& workspace = *context_.workspace;
  const std::optional<std::string> own =
      workspace.working_tree_of(Path{.text = real_pattern_, .rooted = true, .has_pattern = true}.fixed_prefix());
  if (!own || *own == tree) return;
  const git::Names ours = git::folders_of(workspace, *own);
  const git::Names theirs = git::folders_of(workspace, tree);
  if (ours.empty() || theirs.empty() || ours.back() != theirs.back()) return;
  own_tree_ = *own;
  other_tree_ = tree;
}

std::string Area::in_own_tree(std::string_view text) const {
  return is_within(text, other_tree_) ? concat({own_tree_, text.substr(other_tree_.size())}) : std::string(text);
}

bool Area::holds(const Path& path) const {
  if (!path.rooted || path.has_unknown) return false;
  if (!path.has_pattern) return holds_place(real(path.spelled));
  // A wildcard before a slash may match a link that leads out.
  const std::string folder = path.fixed_prefix();
  if (path.trailing_slash || contains(path.spelled, "/..") || parent_of(path.text) != escape_glob(folder)) return false;
  return path.text == pattern_ || in_own_tree(path.text) == pattern_ || holds_place(real(folder));
}

bool Area::holds(const Invocation& invocation) const {
  const auto stays = [&](const Word& word) {
    context_.budget.spend(cost::kRecord, word.span);
    return holds(context_.path_of(invocation, word));
  };
  const auto option_stays = [&](const Option& option) { return option.value == nullptr || stays(*option.value); };
  return holds(invocation.directory) && std::ranges::all_of(invocation.args.operands, stays) &&
         std::ranges::all_of(invocation.args.options, option_stays) &&
         std::ranges::all_of(invocation.args.globals, option_stays) &&
         std::ranges::all_of(invocation.environment, [&](const Assignment& each) { return stays(each.value); });
}

bool Area::holds_place(std::string_view place) const {
  const auto is_area = [&](std::string_view path) { return glob_matches_path(real_pattern_, path); };
  return std::ranges::any_of(path_and_parents(place), is_area) ||
         std::ranges::any_of(path_and_parents(in_own_tree(place)), is_area);
}

std::string Area::real(std::string_view path) const {
  return context_.workspace != nullptr ? context_.workspace->real_path(path) : normal_path("/", path);
}

bool is_protected(const RuleContext& context, std::string_view place) {
  return std::ranges::any_of(context.registry.settings().protected_paths,
                             [&](const ConfiguredPath& path) { return Area(context, path).holds_place(place); });
}

}  // namespace argvet
