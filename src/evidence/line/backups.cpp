#include "evidence/line/backups.hpp"

#include <algorithm>

#include "paths/glob.hpp"
#include "paths/paths.hpp"

namespace argvet::evidence {
namespace {

/// git takes a file for binary if there is a NUL byte this early.
constexpr std::size_t kBinaryProbeBytes = 8000;

bool takes_in(const Path& scope, std::string_view path, bool with_folders) {
  for (; !scope.may_name(path); path = parent_of(path)) {
    if (!with_folders || path == "/") return false;
  }
  return true;
}

bool copies_whole_files(const Invocation& invocation) {
  const Arguments& args = invocation.args;
  const auto narrows = [](const Option& option) {
    return matches_one_of(option.name, "--exclude*|--include*|--filter|--ignore-existing|--update|--newer*|-x|-X|-u");
  };
  if (invocation.runs("cat")) return invocation.sink == Sink::file;
  return invocation.has(Trait::copies_files) && std::ranges::none_of(args.options, narrows) &&
         !(invocation.runs("cp") && args.has("-s|--symbolic-link|-l|--link|-n|--no-clobber|--attributes-only"));
}

}  // namespace

Backups::Backups(const Look& look) : look_(look), trace_(look.inspector.trace) {
  for (const Effect& effect : look.earlier.sources().empty() ? std::span<const Effect>{} : std::span(trace_.effects)) {
    if (effect.invocation == look.index && effect.access == Access::write && effect.path.fixed())
      own_writes_.push_back(&effect);
  }
  for (const int index : look.earlier.indices()) {
    if (trace_.at(index).runs("git")) add_git(index, certainty_of(trace_, index, look.index));
  }
  for (const Effect* source : look.earlier.sources()) add_copy(*source);
  std::ranges::stable_sort(steps_, {}, &Step::invocation);
}

void Backups::add_git(int index, Certainty certainty) {
  const Arguments& args = trace_.at(index).args;
  if (args.operand_is(0, "add")) return add_stage(index, certainty);
  if (args.operand_is(0, "stash")) return add_stash(index, certainty);
  if (args.operand_is(0, "diff")) return add_patch(index, certainty);
  // A hook often refuses a commit.
  if (!args.operand_is(0, "commit") || certainty != Certainty::succeeded || args.has("--dry-run|-p|--patch|-o|--only"))
    return;
  const bool takes_files = args.has("-a|--all") || args.operands.size() > 1;
  if (auto step = git_step(index, takes_files ? Step::Kind::keep_all : Step::Kind::commit_index, args.operands_from(1)))
    steps_.push_back(std::move(*step));
}

/// Nothing unless the line fixes the repository and the pathspecs.
std::optional<Backups::Step> Backups::git_step(int index, Step::Kind kind, std::span<const Word> pathspecs) const {
  const Invocation& git = trace_.at(index);
  if (!look_.inspector.may_spend(32 + 8 * pathspecs.size())) return std::nullopt;
  const std::optional<WorkingTree> repository = WorkingTree::of_command(look_, git);
  if (!repository || git.args.has("--pathspec-from-file")) return std::nullopt;
  Step step{kind, index, repository->top()};
  Arena& arena = look_.inspector.arena;
  const Path directory = fixed_path(arena.keep_text(repository->directory()));
  for (const Word& word : pathspecs) {
    if (word.has(Part::Kind::unknown) || word.text.starts_with(':')) return std::nullopt;
    step.scope.push_back(real(resolve(arena, word, directory, look_.inspector.request.environment)));
  }
  return step;
}

void Backups::add_stage(int index, Certainty certainty) {
  const Arguments& args = trace_.at(index).args;
  if (args.has("-n|--dry-run")) return;
  stages_ = true;
  std::optional<Step> step = git_step(index, Step::Kind::stage, args.operands_from(1));
  if (!step || certainty == Certainty::none || !args.has_only("-A|--all|-u|--update|-v|--verbose")) {
    stages_unknown_files_ = true;
  } else if (!step->scope.empty() || args.has("-A|--all|-u|--update")) {
    step->takes_untracked = !args.has("-u|--update");
    steps_.push_back(std::move(*step));
  }
}

void Backups::add_stash(int index, Certainty certainty) {
  const Invocation& git = trace_.at(index);
  const Arguments& args = git.args;
  if (args.operand_is(1, "pop")) {
    std::erase_if(steps_, [&](const Step& step) { return trace_.at(step.invocation).args.operand_is(0, "stash"); });
  }
  if (!pushes_stash(args) || certainty == Certainty::none || args.has("-p|--patch|-S|--staged")) return;
  const auto pathspecs =
      args.operand_is(1, "save") ? std::span<const Word>{} : args.operands_from(args.operand_is(1, "push") ? 2 : 1);
  std::optional<Step> step = git_step(index, Step::Kind::keep_all, pathspecs);
  if (!step) return;
  if (certainty != Certainty::succeeded) {
    const std::optional<WorkingTree> repository = WorkingTree::around(look_, step->top);
    if (!repository || ask_git(look_.inspector, [&] { return repository->can_stash(); }) != true) return;
  }
  step->takes_ignored = args.has("-a|--all");
  step->takes_untracked = step->takes_ignored || args.has("-u|--include-untracked");
  steps_.push_back(std::move(*step));
}

void Backups::add_patch(int index, Certainty certainty) {
  const Arguments& args = trace_.at(index).args;
  const bool is_patch =
      args.has_only("--binary|--cached|--staged|-p|--patch|--no-color|--no-ext-diff|--full-index|--output");
  const bool is_teed =
      trace_.at(index).sink == Sink::pipe && index + 1 < look_.index && trace_.at(index + 1).runs("tee");
  const bool to_file = is_teed || trace_.at(index).sink == Sink::file || args.has("--output");
  if (!is_patch || !to_file || !has_lasting_output(is_teed ? index + 1 : index, certainty)) return;
  const bool from_head = args.operand_is(1, "HEAD|@");
  const Step::Kind kind = args.has("--cached|--staged") ? Step::Kind::keep_staged
                          : from_head                   ? Step::Kind::keep_all
                                                        : Step::Kind::keep_unstaged;
  // Any other commit is taken for a path, and so covers no file.
  std::optional<Step> step = git_step(index, kind, args.operands_from(from_head ? 2 : 1));
  if (!step) return;
  step->takes_binary = args.has("--binary");
  steps_.push_back(std::move(*step));
}

void Backups::add_copy(const Effect& source) {
  const bool moves = source.access == Access::move;
  if (!moves && !copies_whole_files(trace_.at(source.invocation))) return;
  if (!source.path.rooted || source.path.has_unknown || source.search != nullptr) return;
  // The round with the pattern is not one before this, but another view of the same loop.
  if (look_.invocation.on_real_match && source.path.has_pattern && trace_.at(source.invocation).out_of_order) return;
  const Certainty certainty = certainty_of(trace_, source.invocation, look_.index);
  const bool lasts = source.access == Access::upload || has_lasting_output(source.invocation, certainty, moves);
  if (certainty == Certainty::none || !lasts) return;
  steps_.push_back({.invocation = source.invocation,
                    .scope = {real(source.path)},
                    .takes_untracked = true,
                    .takes_ignored = true,
                    .takes_folders = source.recursive});
}

/// Whether the invocation writes files, and they outlive the look's invocation. What it `moves` into harm's way is
/// counted at its new place instead.
bool Backups::has_lasting_output(int index, Certainty certainty, bool moves) const {
  if (certainty == Certainty::none || !look_.inspector.may_spend(look_.earlier.touches().size() / 4)) return false;
  bool writes = false;
  for (const Earlier::Touch& touch : look_.earlier.touches()) {
    const Effect& effect = *touch.effect;
    if (effect.invocation != index || (effect.access != Access::write && effect.access != Access::edit)) continue;
    writes = true;
    if (!effect.path.rooted || effect.path.has_unknown) continue;
    const std::string folder(effect.path.fixed() && !effect.path.trailing_slash ? parent_of(touch.place) : touch.place);
    const auto makes_folder = [&](const Earlier::Touch& other) {
      return other.effect->invocation < index && other.effect->access == Access::create &&
             is_within(other.place, folder);
    };
    const bool has_folder = look_.workspace.entry_at(folder) == Workspace::Entry::directory ||
                            std::ranges::any_of(look_.earlier.touches(), makes_folder);
    if ((certainty != Certainty::succeeded && !has_folder) || is_replaced_now(touch.place) ||
        (!moves && is_destroyed(touch.place, index)))
      return false;
  }
  return writes;
}

/// Whether the look's own invocation replaces the file at `place`.
bool Backups::is_replaced_now(const std::string& place) const {
  return std::ranges::any_of(own_writes_, [&](const Effect* effect) {
    const std::string_view name = base_name(place);
    if (base_name(effect->path.text) == name && real(effect->path).text == place)
      return look_.workspace.entry_at(place) != Workspace::Entry::directory;
    return effect->other != nullptr && base_name(effect->other->text) == name &&
           real(effect->path).text == parent_of(place);
  });
}

bool Backups::is_destroyed(const std::string& place, int after) const {
  if (!look_.inspector.may_spend(trace_.effects.size() / 4)) return true;
  return std::ranges::any_of(trace_.effects, [&](const Effect& effect) {
    const bool is_between = effect.invocation > after && effect.invocation <= look_.index;
    const bool destroys = effect.access == Access::remove || (effect.access == Access::write && !effect.recursive);
    return is_between && destroys && effect.path.rooted && !effect.path.has_unknown &&
           takes_in(real(effect.path), place, effect.access == Access::remove);
  });
}

/// With the links before its last name resolved, as the paths of changes are.
Path Backups::real(const Path& path) const {
  if (!path.rooted) return path;
  Path resolved = path;
  if (path.fixed()) {
    resolved.text = look_.inspector.arena.keep_text(
        path.trailing_slash ? look_.workspace.real_path(path.spelled)
                            : normal_path(look_.workspace.real_path(parent_of(path.spelled)), base_name(path.spelled)));
  } else if (const std::string prefix = path.fixed_prefix(); prefix != "/" && path.text.starts_with(prefix)) {
    resolved.text =
        look_.inspector.arena.join({escape_glob(look_.workspace.real_path(prefix)), path.text.substr(prefix.size())});
  }
  return resolved;
}

bool Backups::applies(const Step& step, const Change& change) const {
  if ((change.untracked() && !step.takes_untracked) || (change.ignored() && !step.takes_ignored)) return false;
  const auto holds = [&](const Path& scope) { return takes_in(scope, change.path, step.takes_folders); };
  if (!step.scope.empty() && std::ranges::none_of(step.scope, holds)) return false;
  if (!step.top.empty() && look_.workspace.working_tree_of(parent_of(change.path)) != step.top) return false;
  return step.takes_binary || !contains(look_.workspace.read_file(change.path, kBinaryProbeBytes).value_or(""), '\0');
}

Change Backups::left_of(Change change, int after) const {
  if (!look_.inspector.may_spend(steps_.size() * 2)) return change;
  for (const Step& step : steps_) {
    if (step.invocation <= after || change.is_safe() || !applies(step, change)) continue;
    switch (step.kind) {
      case Step::Kind::stage:
        if (change.unstaged != ' ') change.staged = change.unstaged == 'D' ? 'D' : 'M';
        change.unstaged = ' ';
        break;
      case Step::Kind::commit_index:
      case Step::Kind::keep_staged: change.staged = ' '; break;
      case Step::Kind::keep_unstaged: change.unstaged = ' '; break;
      case Step::Kind::copy:
        change.staged = change.has_two_versions() ? change.staged : ' ';
        change.unstaged = ' ';
        break;
      case Step::Kind::keep_all: change.staged = change.unstaged = ' '; break;
    }
  }
  return change;
}

}  // namespace argvet::evidence
