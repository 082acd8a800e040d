#include "saves/restore/materials.hpp"

#include "base/text.hpp"
#include "saves/restore/history.hpp"
#include "saves/store/kept_objects.hpp"
#include "workspace/real_workspace.hpp"

namespace argvet::saves {
namespace {

/// Where git converts line endings, a file with either kind counts as committed. Its size tells which it had.
std::string with_endings_for_size(std::string checked_out, std::int64_t size) {
  if (size == 0 || std::ssize(checked_out) == size) return checked_out;
  for (const std::string_view ending : {"\n", "\r\n"}) {
    std::string converted;
    for (const char c : checked_out) {
      if (c == '\n' && converted.ends_with('\r')) converted.pop_back();
      converted += c == '\n' ? ending : std::string_view(&c, 1);
    }
    if (std::ssize(converted) == size) return converted;
  }
  return checked_out;
}

}  // namespace

git::Repository Materials::git_of(Id tree) {
  const Trees& trees = timeline_.trees();
  const Tree& own = trees[tree];
  const std::string top = own.kind != Tree::Kind::repository ? own.top
                          : base_name(own.top) == ".git"     ? std::string(parent_of(own.top))
                                                             : trees[own.worktree].top;
  return {top, patient_deadline()};
}

void Materials::require_object(Id tree, const std::string& id) {
  const auto is_there = [&] { return git::attempt([&] { return git_of(tree).has_object(id); }) == true; };
  if (is_there()) return;
  for (const std::string& folder : git::folders_of(*real_workspace(), git_of(tree).top())) {
    const Id repository = timeline_.trees().find(Tree::Kind::repository, folder);
    if (repository != 0 && may_write_) KeptObjects(timeline_.store(), timeline_.trees()[repository]).bring_back();
  }
  if (!is_there()) throw NoCopy("git no longer has " + id);
}

void Materials::want(const Key& key, const State& state) {
  if (state.type == State::Type::committed && key.is_file())
    checkouts_[{key.tree, state.object}].wanted.insert(key.name);
}

/// git writes them among the drafts, where they get their line endings and modes.
void Materials::check_out(Id tree, const std::string& commit, Checkout& checkout) {
  constexpr std::size_t kMostPathspecs = 100;
  const std::set<std::string> wanted = std::exchange(checkout.wanted, {});
  require_object(tree, commit);
  const git::Repository git = git_of(tree);
  git::Pathspecs pathspecs;
  for (const std::string& name : wanted.size() <= kMostPathspecs ? wanted : std::set<std::string>())
    pathspecs.push_back(git::literal(name));
  std::vector<git::File> files = git.files_of(commit, pathspecs);
  std::erase_if(files,
                [&](const git::File& file) { return !wanted.contains(file.path) || file.version.is_submodule(); });
  std::string folder;
  try {
    folder = timeline_.store().scratch().new_path();
    git.check_out(files, folder, timeline_.store().scratch().new_path());
  } catch (const std::runtime_error&) {
    // With no room among the drafts, the files are read from git one by one.
    folder.clear();
  }
  for (const git::File& file : files)
    checkout.files[file.path] = {file.version, folder.empty() ? "" : join(folder, file.path)};
}

Version Materials::read(const Key& key, const State& state) {
  if (state.type == State::Type::link) return {state.text, state.mode};
  if (state.type != State::Type::committed) {
    if (state.content.empty()) throw NoCopy("it was not saved, since " + state.text);
    std::optional<std::string> bytes = timeline_.store().contents().read(state.content);
    if (!bytes) throw NoCopy("its copy has expired, or is damaged");
    return {*std::move(bytes), state.mode};
  }
  Checkout& checkout = checkouts_[{key.tree, state.object}];
  if (!checkout.files.contains(key.name)) {
    checkout.wanted.insert(key.name);
    check_out(key.tree, state.object, checkout);
  }
  const auto& [version, draft] = checkout.files[key.name];
  std::optional<std::string> bytes = S_ISLNK(version.mode) ? std::nullopt : bytes_of(draft);
  if (!bytes && version.mode != 0) bytes = git_of(key.tree).blob(version.id, SIZE_MAX);
  if (!bytes) throw NoCopy("git does not have it");
  return {with_endings_for_size(*std::move(bytes), state.size), state.mode != 0 ? state.mode : version.mode};
}

bool Materials::are_alike(const Key& key, const State& one, const State& other) {
  if (one.is_absent() || other.is_absent()) return one.type == other.type;
  if (one.is_folder() || other.is_folder()) return one.is_folder() == other.is_folder();
  if (!one.content.empty() && !other.content.empty()) return one.content == other.content || one.is_same_archive(other);
  if (one.type == State::Type::committed && other.type == one.type && one.object == other.object &&
      one.size == other.size)
    return true;
  if (one.is_unsaved() || other.is_unsaved()) return one.identity == other.identity && one.identity != 0;
  if (one.is_archive() || other.is_archive() ||
      (S_ISLNK(one.mode) != S_ISLNK(other.mode) && one.mode != 0 && other.mode != 0))
    return false;
  const auto digest = [&](const State& state) {
    return state.content.empty() ? digest_of_bytes(read(key, state).bytes) : state.content;
  };
  try {
    return digest(one) == digest(other);
  } catch (const std::runtime_error&) {
    return false;
  }
}

std::optional<std::string> Materials::merge(const std::string& now, const std::string& after,
                                            const std::string& before) {
  Scratch& scratch = timeline_.store().scratch();
  const std::string ours = scratch.file_with(now);
  return git::merged_files(std::string(parent_of(ours)), ours, scratch.file_with(after), scratch.file_with(before),
                           patient_deadline());
}

}  // namespace argvet::saves
