#include "engine/footprint.hpp"

#include <algorithm>
#include <set>
#include <utility>

#include "paths/paths.hpp"

namespace argvet {
namespace {

/// A line that names more paths than this is saved in part.
constexpr std::size_t kMostPlaces = 1000;
constexpr std::size_t kMostTargets = 20'000;

bool names_its_file(const Effect& effect) {
  if (!effect.path.rooted || effect.path.has_unknown) return false;
  // A copy or a move may land within the folder that it names.
  return effect.access == Access::remove ||
         (!effect.path.has_pattern && !effect.recursive && effect.search == nullptr && effect.other == nullptr);
}

class FootprintBuilder {
 public:
  explicit FootprintBuilder(const Environment& environment) : environment_(environment) {}

  void add(const Effect& effect) {
    if (effect.machine != Machine::local) return;
    if (effect.access < Access::write) {
      only_read_.emplace(effect.invocation, effect.word.text);
      return;
    }
    // It may be anywhere, or reach the project through a link.
    add_place(environment_.cwd);
    is_exact_ = is_exact_ && names_its_file(effect);
    if (!effect.path.rooted) return;
    add_place(effect.path.fixed_prefix());
    if (effect.access == Access::create || effect.path.has_unknown || footprint_.targets.size() >= kMostTargets) return;

    using Harm = Footprint::Target::Harm;
    const bool removes = effect.access == Access::remove;
    const Harm harm = removes ? Harm::remove : effect.access == Access::write ? Harm::replace : Harm::edit;
    // What is moved or given another mode still has its contents.
    if (effect.access == Access::move || effect.access == Access::change) return;
    footprint_.targets.push_back({concat({effect.path.spelled, effect.path.trailing_slash ? "/" : ""}), harm,
                                  effect.path.has_pattern, effect.recursive || effect.search != nullptr,
                                  effect.path.globbing});
  }

  /// A program that may change anything works where it runs, and on what its arguments name.
  void add(const Invocation& invocation, int index) {
    if (footprint_.writer.empty()) footprint_.writer = invocation.name.empty() ? "?" : invocation.name;
    add_place(environment_.cwd);
    const std::string directory = invocation.directory.fixed_prefix();
    if (directory.empty()) return;
    add_place(directory);
    for (const Word& word : invocation.argv.subspan(invocation.argv.empty() ? 0 : 1)) {
      if (!only_read_.contains({index, word.text})) add_named_place(word.known_prefix(), directory);
    }
    for (const Assignment& assignment : invocation.environment)
      add_named_place(assignment.value.known_prefix(), directory);
  }

  Footprint finish() {
    footprint_.is_exact = is_exact_ && footprint_.writer.empty();
    return std::move(footprint_);
  }

 private:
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
  std::set<std::string> places_;
  /// The words that an invocation is known to read, by its index.
  std::set<std::pair<int, std::string_view>> only_read_;
};

}  // namespace

Footprint footprint_of(const Trace& trace, const Environment& environment) {
  FootprintBuilder builder(environment);
  for (const Effect& effect : trace.effects) builder.add(effect);
  for (int index = 0; index < static_cast<int>(trace.invocations.size()); ++index) {
    // A container or another host may have this tree mounted, so the machine does not matter.
    if (trace.at(index).side_effects > SideEffects::no_files) builder.add(trace.at(index), index);
  }
  for (const UnreadScript& script : trace.unread_scripts) builder.add(trace.at(script.invocation), script.invocation);
  return builder.finish();
}

}  // namespace argvet
