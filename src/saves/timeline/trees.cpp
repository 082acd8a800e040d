#include "saves/timeline/trees.hpp"

#include <algorithm>

#include "base/text.hpp"
#include "git/repository.hpp"
#include "paths/classes.hpp"
#include "workspace/real_workspace.hpp"

namespace argvet::saves {
namespace {

/// Inodes are used again, so the folder's birth counts too. 0 if there is no such folder.
std::uint64_t folder_identity(const std::string& path) {
  const std::optional<FileStatus> status = path.starts_with('/') ? status_of(path) : std::nullopt;
  if (!status || !S_ISDIR(status->mode)) return 0;
  const Workspace::Time born = real_workspace()->birth_of(path).value_or(Workspace::Time());
  return mixed(status->inode, std::to_string(born.time_since_epoch().count()));
}

/// What no other repository has, and a move to another disk leaves as it is: the first line of the reflog, or the
/// random name of the oldest reftable. Both change when git tidies up. 0 if there is neither.
std::uint64_t birthmark_of(const std::string& top) {
  for (const char* file : {"/.git/logs/HEAD", "/.git/reftable/tables.list"}) {
    const std::string lines = bytes_of(top + file, 512).value_or("");
    if (!lines.empty()) return mixed(0, lines.substr(0, lines.find('\n')));
  }
  return 0;
}

}  // namespace

Trees::Trees(Store& store, const Environment& environment)
    : store_(store), environment_(environment), cwd_(resolved(environment.cwd)), home_(resolved(environment.home)) {
  for (Tree& tree : store.index().trees()) trees_[tree.id] = std::move(tree);
}

const Tree& Trees::operator[](Id id) const {
  static const Tree kExpired{.kind = Tree::Kind::place};
  const auto found = trees_.find(id);
  return found == trees_.end() ? kExpired : found->second;
}

std::string Trees::path_of(const Key& key) const {
  return join((*this)[key.tree].top, key.kind <= Key::Kind::staged ? key.name : "");
}

void Trees::put(Tree tree) {
  if (std::abs(time_now() - tree.seen) > kDay) tree.seen = time_now();
  if (tree.id != 0 && tree == (*this)[tree.id]) return;
  store_.index().put(tree);
  trees_[tree.id] = std::move(tree);
}

const Tree* Trees::at(Tree::Kind kind, std::string_view top) const {
  for (const auto& [id, tree] : trees_) {
    if (tree.kind == kind && tree.top == top) return &tree;
  }
  return nullptr;
}

bool Trees::may_be_project(std::string_view folder) const {
  if (holds_home(folder) || is_kernel_path(folder) || is_within(folder, resolved(environment_.state_home + "/argvet")))
    return false;
  return !is_shared_folder(folder, home_) && folder != resolved(environment_.temp_dir);
}

std::string Trees::top_around(const std::string& path) const {
  for (std::string_view folder = path; !holds_home(folder); folder = parent_of(folder)) {
    if (status_of(join(folder, ".git"))) return std::string(folder);
  }
  // A folder without git is a project once an agent has worked in it.
  for (std::string_view folder = path; !holds_home(folder); folder = parent_of(folder)) {
    if (at(Tree::Kind::working, folder) != nullptr) return std::string(folder);
  }
  return is_within(path, cwd_) && may_be_project(cwd_) ? cwd_ : "";
}

bool Trees::is_folder_of_documents(const std::string& path) const {
  return is_in_home(path) && !contains(path.substr(home_.size()), "/.") &&
         S_ISDIR(status_of(path).value_or(FileStatus()).mode) && top_around(path).empty() && is_worth_saving(path);
}

bool Trees::is_worth_saving(const std::string& path) const {
  if (holds_home(path) || is_kernel_path(path) || is_cache_elsewhere(path, environment_)) return false;
  for (const std::string& temporary : {resolved(environment_.temp_dir), resolved("/tmp")}) {
    if (is_within(path, temporary) && !is_within(cwd_, temporary) && !is_within(home_, temporary)) return false;
  }
  return true;
}

/// Takes the trees within along.
void Trees::move(const std::string& from, const std::string& to) {
  for (auto& [id, tree] : trees_) {
    if (!is_within(tree.top, from)) continue;
    tree.top = to + tree.top.substr(from.size());
    store_.index().put(tree);
  }
}

/// Whether the other folder that is now at the tree's place goes on with its project.
bool Trees::is_successor(const Tree& tree) {
  const std::vector<std::string> names = names_in(tree.top);
  const auto is_at_work_here = [&](const Step& step) {
    return std::ranges::count(step.trees, tree.id) > 0 && time_now() - step.time < 10 * kMinute;
  };
  const std::vector<Step> open = store_.index().open_steps();
  if (names.empty() || std::ranges::any_of(open, is_at_work_here)) return true;
  if (tree.birthmark != 0 && tree.birthmark == birthmark_of(tree.top)) return true;
  const git::Repository repository(tree.top, std::chrono::steady_clock::now() + std::chrono::seconds(1));
  const auto sizes = git::attempt([&] { return repository.sizes(tree.landmarks); });
  if (sizes && std::ranges::any_of(*sizes, [](const auto& size) { return size.has_value(); })) return true;
  // Without commits to go by, a copy of the project still has one of its files.
  const Entries entries = store_.index().entries(tree.id);
  return tree.landmarks.empty() && std::ranges::any_of(entries, [&](const auto& entry) {
           const auto& [key, state] = entry;
           const std::optional<FileStatus> status =
               key.is_file() && state.size > 0 ? status_of(path_of(key)) : std::nullopt;
           return status && status->size == state.size &&
                  digest_of_bytes(bytes_of(path_of(key)).value_or("")) == state.content;
         });
}

Id Trees::recognise(const std::string& top) {
  const std::uint64_t identity = folder_identity(top);
  const std::uint64_t birthmark = birthmark_of(top);
  const Tree* present = at(Tree::Kind::working, top);
  if (present != nullptr && (identity == 0 || present->identity == identity)) {
    Tree known = *present;
    if (birthmark != 0) known.birthmark = birthmark;
    put(known);
    return known.id;
  }
  if (identity == 0) return 0;

  const Tree* found = nullptr;
  for (const auto& [id, tree] : trees_) {
    const bool is_copy = present == nullptr && birthmark != 0 && tree.birthmark == birthmark && found == nullptr;
    if (tree.identity == identity || (is_copy && folder_identity(tree.top) == 0)) found = &tree;
  }
  if (found == nullptr && present != nullptr && (present->identity == 0 || is_successor(*present))) found = present;
  if (present != nullptr && found != present) move(top, concat({"(", std::to_string(present->id), ")", top}));
  if (found == nullptr) return 0;
  if (found != present) move(std::string(found->top), top);
  Tree known = *found;
  known.identity = identity;
  known.birthmark = birthmark;
  put(known);
  return known.id;
}

Id Trees::find(Tree::Kind kind, const std::string& top) {
  if (kind == Tree::Kind::working) return recognise(top);
  const Tree* tree = at(kind, top);
  if (tree != nullptr) put(*tree);
  return tree == nullptr ? 0 : tree->id;
}

Id Trees::find_or_add(Tree::Kind kind, const std::string& top) {
  if (const Id known = find(kind, top)) return known;
  const bool is_working = kind == Tree::Kind::working;
  put({.kind = kind,
       .top = top,
       .identity = is_working ? folder_identity(top) : 0,
       .birthmark = is_working ? birthmark_of(top) : 0});
  return trees_.rbegin()->first;
}

Id Trees::here() {
  const std::string top = top_around(cwd_);
  return top.empty() ? find_or_add(Tree::Kind::place, cwd_) : find_or_add(Tree::Kind::working, top);
}

void Trees::follow_rename(Id id) {
  const Tree tree = (*this)[id];
  if (tree.kind != Tree::Kind::working || !tree.top.starts_with('/') || folder_identity(tree.top) == tree.identity)
    return;
  const std::string parent(parent_of(tree.top));
  for (const std::string& name : names_in(parent)) {
    if (tree.identity != 0 && folder_identity(join(parent, name)) == tree.identity)
      return move(tree.top, join(parent, name));
  }
}

}  // namespace argvet::saves
