#include <algorithm>

#include "flow/walk/walker.hpp"
#include "paths/glob.hpp"
#include "paths/paths.hpp"
#include "programs/code/inline_code.hpp"

namespace argvet::flow {
namespace {

constexpr std::size_t kOrdinaryDepth = 16;

/// What a path in a container reaches of this machine through one mount.
std::optional<Path> through(Walker& walker, const ResolvedMount& mount, const Effect& effect) {
  const Path& path = effect.path;
  if (!path.rooted || !mount.inside.fixed()) return std::nullopt;
  if (is_below(path.text, mount.inside.text)) {
    Path host = mount.host;
    host.has_pattern = host.has_pattern || path.has_pattern;
    host.has_unknown = host.has_unknown || path.has_unknown;
    host.trailing_slash = path.trailing_slash;
    const std::string_view rest = path.text.substr(mount.inside.text == "/" ? 0 : mount.inside.text.size());
    const std::string_view root = mount.host.text == "/" ? "" : mount.host.text;
    host.text = host.spelled =
        walker.arena.join({mount.host.fixed() && !host.fixed() ? escape_glob(root) : root, rest});
    return host;
  }
  for (std::string_view folder = mount.inside.text;; folder = parent_of(folder)) {
    if (path.may_name(folder)) return mount.host;
    if (!effect.recursive || folder == "/") return std::nullopt;
  }
}

void note_new_folder(Walker& walker, const Effect& effect) {
  if (walker.workspace == nullptr || effect.machine != Machine::local) return;
  if (effect.access == Access::remove || effect.access == Access::move) walker.new_folders.erase(effect.path.text);
  if (effect.access != Access::create || effect.by_redirection || !effect.path.fixed() ||
      effect.invocation > walker.last_index())
    return;
  const Invocation& maker = walker.trace.at(effect.invocation);
  if (maker.runs("mkdir") && !maker.dormant &&
      walker.workspace->own_entry_at(effect.path.spelled) == Workspace::Entry::missing)
    walker.new_folders.insert(effect.path.text);
}

}  // namespace

bool is_stream(std::string_view path) {
  return path.starts_with("/dev/") &&
         (is_one_of(path.substr(5), "null|stdin|stdout|stderr|tty|zero|random|urandom|full") ||
          path.starts_with("/dev/fd/"));
}

void add_effect(Walker& walker, const FileUse& use, bool by_redirection, int invocation, const State& state,
                const Context& context) {
  if (state.follows_wrong_guess()) return;
  // No program can open the empty path.
  if (use.path.text.empty() || (is_stream(use.path.text) && use.access < Access::remove)) return;
  walker.budget.spend(4 + (use.path.text.size() + state.directory->path.spelled.size()) / 16, use.path.span);
  Effect effect{.access = use.access,
                .word = use.path,
                .recursive = use.recursive,
                .content = use.content,
                .by_redirection = by_redirection,
                .machine = context.machine,
                .invocation = invocation};
  if (const Unknown* first = use.path.leading_unknown(Unknown::Source::found)) {
    effect.path = walker.resolve(*first->word, state);
    // A path that is made from a found one is somewhere below the folder too.
    effect.search = use.path.parts.size() == 1
                        ? first
                        : walker.arena.keep(Unknown{.source = first->source, .filtered = true, .word = first->word});
  } else {
    effect.path = walker.resolve(use.path, state);
  }
  // The rules may ask about each folder on the way to it.
  const std::string_view whole = effect.path.spelled;
  const auto depth = static_cast<std::size_t>(std::ranges::count(whole, '/'));
  walker.budget.spend(depth > kOrdinaryDepth ? depth * (16 + whole.size() / 256) : 0, use.path.span);
  // Code in another language mostly removes what it has made or picked out, so only what can be resolved is judged.
  if (use.access == Access::remove && effect.path.has_unknown &&
      (is_computed(use.path) || (!use.path.text.starts_with('/') && is_computed(state.directory->word)))) {
    return;
  }
  if (use.other != nullptr) effect.other = walker.arena.keep(walker.resolve(*use.other, state));
  for (const ResolvedMount& mount : context.mounts) {
    if (const std::optional<Path> host = through(walker, mount, effect)) {
      Effect& mapped = walker.trace.effects.emplace_back(effect);
      mapped.path = *host;
      mapped.machine = Machine::local;
      if (is_within(effect.path.text, mount.inside.text)) return;
    }
  }
  note_new_folder(walker, effect);
  if (context.machine != Machine::throwaway) walker.trace.effects.push_back(effect);
}

}  // namespace argvet::flow
