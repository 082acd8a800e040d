#include "engine/footprint.hpp"

#include <algorithm>
#include <set>
#include <utility>

#include "evidence/services/containers.hpp"
#include "paths/paths.hpp"

namespace argvet {
namespace {

/// A line that names more paths than this is saved in part.
constexpr std::size_t kMostPlaces = 1000;
constexpr std::size_t kMostTargets = 20'000;

using Action = Footprint::Action;

Action action_of(Access access) {
  switch (access) {
    case Access::create: return Action::create;
    case Access::change: return Action::change;
    case Access::write: return Action::replace;
    case Access::move: return Action::move;
    case Access::remove: return Action::remove;
    default: return Action::edit;
  }
}

bool is_known(const Path& path) { return path.rooted && !path.has_unknown; }

/// Whether all that it changes can be listed beforehand.
bool names_its_files(const Effect& effect) {
  if (!is_known(effect.path) || (effect.other != nullptr && !is_known(*effect.other))) return false;
  return effect.access != Access::write || (!effect.path.has_pattern && effect.search == nullptr);
}

class FootprintBuilder {
 public:
  explicit FootprintBuilder(const Environment& environment) : environment_(environment) {}

  /// `directory` is where its command runs.
  void add(const Effect& effect, const Path& directory) {
    if (effect.machine != Machine::local) return;
    if (effect.access < Access::write) {
      only_read_.emplace(effect.invocation, effect.word.text);
      if (effect.recursive || effect.search != nullptr) searched_.push_back(&effect.path);
      return;
    }
    // It may be anywhere, or reach the project through a link.
    add_place(environment_.cwd);
    is_exact_ = is_exact_ && names_its_files(effect);
    if (!is_known(effect.path)) add_folder(effect.path.rooted ? effect.path : directory);
    // Its path may come from a search earlier on the line, as in `grep -rl … | xargs sed -i`.
    for (const Path* searched : effect.path.rooted ? std::vector<const Path*>() : std::exchange(searched_, {}))
      add_folder(*searched);
    if (!effect.path.rooted) return;
    add_place(effect.path.fixed_prefix());
    if (effect.path.has_unknown) return;
    const Path* source = effect.access != Access::move && effect.access != Access::remove && effect.other != nullptr &&
                                 is_known(*effect.other)
                             ? effect.other
                             : nullptr;
    add_target({concat({effect.path.spelled, effect.path.trailing_slash ? "/" : ""}), action_of(effect.access),
                effect.path.has_pattern, effect.recursive || effect.search != nullptr, effect.path.globbing,
                source == nullptr     ? ""
                : source->has_pattern ? std::string(source->spelled)
                                      : escape_glob(source->spelled)});
  }

  void add_containers(const Trace& trace, const Invocation& invocation) {
    if (!invocation.runs("docker|docker-compose") || invocation.dormant) return;
    const Word* name = evidence::container_made_by(invocation);
    if (name != nullptr && name->known())
      footprint_.creations.push_back(evidence::container_tag(trace, invocation, *name));
    if (name == nullptr && !invocation.args.operand_is(invocation.args.operand_is(0, "container") ? 1 : 0, "rm|remove"))
      return;
    footprint_.uses_containers = true;
    add_place(environment_.cwd);
  }

  /// A program that may change anything works where it runs, and on what its arguments name.
  void add(const Invocation& invocation, int index) {
    if (footprint_.writer.empty()) footprint_.writer = invocation.name.empty() ? "?" : invocation.name;
    runs_others_ = runs_others_ || !invocation.runs("git");
    add_place(environment_.cwd);
    const std::string directory = invocation.directory.fixed_prefix();
    if (directory.empty()) return;
    add_place(directory);
    add_folder(invocation.directory);
    for (const Word& word : invocation.argv.subspan(invocation.argv.empty() ? 0 : 1)) {
      if (only_read_.contains({index, word.text})) continue;
      add_named_place(word.known_prefix(), directory);
      if (invocation.directory.fixed() && !word.has(Part::Kind::unknown)) add_mention(word, directory);
    }
    for (const Assignment& assignment : invocation.environment)
      add_named_place(assignment.value.known_prefix(), directory);
  }

  Footprint finish() {
    footprint_.is_exact = is_exact_ && footprint_.writer.empty();
    footprint_.runs_only_git = !footprint_.writer.empty() && !runs_others_;
    return std::move(footprint_);
  }

 private:
  void add_target(Footprint::Target target) {
    is_exact_ = is_exact_ && footprint_.targets.size() < kMostTargets;
    if (footprint_.targets.size() < kMostTargets) footprint_.targets.push_back(std::move(target));
  }

  /// For a folder in which files may change that the line does not name.
  void add_folder(const Path& path) {
    const std::string folder = path.fixed_prefix();
    if (!folder.empty() && !is_within(folder, environment_.cwd) && folders_.insert(folder).second)
      add_target({folder, Action::mention});
  }

  /// Targets are stored, so a word that may be a credential or a sentence is left out.
  void add_mention(const Word& word, const std::string& directory) {
    std::string text = word.known() ? std::string(word.text) : word.as_glob();
    if (text.starts_with('-')) text.erase(0, contains(text, '=') ? text.find('=') + 1 : npos);
    if (text.empty() || text.size() > 255 || text.find_first_of("\n:=;") != npos) return;
    add_target({normal_path(word.known() ? directory : escape_glob(directory), text), Action::mention, !word.known()});
  }

  /// Other words stay below the directory, which is a place already.
  void add_named_place(std::string_view text, std::string_view directory) {
    if (text.starts_with('-'))
      text.remove_prefix(contains(text, '=') ? text.find('=') + 1 : std::min<std::size_t>(2, text.size()));
    const bool may_lead_out = text.starts_with('/') || text.starts_with("..") ||
                              !is_within(directory, environment_.cwd) || is_within(environment_.home, directory);
    if (may_lead_out && !text.empty() && text.size() < 1024 && !contains(text, '\n'))
      add_place(normal_path(directory, text));
  }

  void add_place(const std::string& path) {
    if (places_.size() < kMostPlaces && places_.insert(path).second) footprint_.places.push_back(path);
  }

  const Environment& environment_;
  Footprint footprint_;
  bool is_exact_ = true;
  bool runs_others_ = false;
  std::set<std::string> places_;
  std::set<std::string> folders_;
  std::vector<const Path*> searched_;
  /// The words that an invocation is known to read, by its index.
  std::set<std::pair<int, std::string_view>> only_read_;
};

}  // namespace

Footprint footprint_of(const Trace& trace, const Environment& environment) {
  FootprintBuilder builder(environment);
  for (const Effect& effect : trace.effects) builder.add(effect, trace.at(effect.invocation).directory);
  for (int index = 0; index < static_cast<int>(trace.invocations.size()); ++index) {
    builder.add_containers(trace, trace.at(index));
    // A container or another host may have this tree mounted, so the machine does not matter.
    if (trace.at(index).side_effects > SideEffects::no_files) builder.add(trace.at(index), index);
  }
  for (const UnreadScript& script : trace.unread_scripts) builder.add(trace.at(script.invocation), script.invocation);
  return builder.finish();
}

}  // namespace argvet
