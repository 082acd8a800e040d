#include <algorithm>

#include "base/glob.hpp"
#include "base/paths.hpp"
#include "rules/checks/checks.hpp"
#include "rules/checks/listings.hpp"
#include "rules/checks/places.hpp"
#include "rules/checks/removal_losses.hpp"
#include "rules/disposable.hpp"

// Removing, moving and recursively changing files.
namespace argvet {
namespace {

Match& report(Scene& scene, std::string_view rule, const Effect& effect, std::string detail) {
  return scene.matches.emplace_back(
      Match{.rule = rule, .invocation = effect.invocation, .detail = std::move(detail), .path = &effect.path});
}

/// The word that names the effect's path.
const Word& named_by(const Effect& effect) { return effect.search != nullptr ? *effect.search->word : effect.word; }

bool takes_whole_folders(const Effect& effect) { return effect.recursive || effect.search != nullptr; }

bool all_names(const Effect& effect, bool (*test)(std::string_view)) {
  if (effect.search == nullptr || effect.search->name.empty()) return false;
  for (const std::string_view name : Split(effect.search->name, '|')) {
    if (!test(name)) return false;
  }
  return true;
}

Protection protection_reached(Scene& scene, const Effect& effect, const Path& path) {
  if (effect.search != nullptr && effect.search->filtered) {
    const bool finds_history = effect.recursive && matches_one_of(".git", effect.search->name) && path.fixed() &&
                               is_within(project_tree(scene), path.text);
    return finds_history ? Protection{"the repository's history"} : Protection{};
  }
  Protection protection = protection_of(scene, path, effect.machine);
  protection.contents_only = protection.contents_only || effect.search != nullptr;
  if (path.text == "/tmp" && effect.search != nullptr) return {};
  return takes_whole_folders(effect) || protection.contents_only ? protection : Protection{};
}

std::string describe(const Scene& scene, std::string_view verb, const Protection& protection, const Path& path) {
  return concat({"It would ", verb, protection.contents_only ? " the contents of " : " ", protection.what, " (",
                 shown(scene, path), ")."});
}

/// "NAME" for a part that is written `$NAME` or `${NAME}`.
std::string_view variable_name(const Part& part) {
  std::string_view name = part.text;
  if (!name.starts_with('$')) return {};
  name.remove_prefix(1);
  if (name.starts_with('{') && name.ends_with('}')) name = name.substr(1, name.size() - 2);
  return is_name(name) || is_digits(name) ? name : std::string_view{};
}

bool may_be_empty(const Part& part) { return part.unknown != nullptr && part.unknown->may_be_empty; }

/// Makes each variable that may be empty fail instead, if the first such part is a plain variable.
std::optional<Fix> guard_variables(const Scene& scene, const Invocation& invocation, const Word& word) {
  Fix fix;
  std::string names;
  for (const Part& part : word.parts) {
    if (!may_be_empty(part)) continue;
    const std::string_view name = variable_name(part);
    if (name.empty() || !scene.is_written(invocation, part.span, part.text)) break;
    names += concat({names.empty() ? "" : " or ", name});
    fix.edits.push_back({part.span, concat({"${", name, ":?}"})});
  }
  fix.description = concat({"Fail if ", names, " is empty"});
  return names.empty() ? std::nullopt : std::optional(fix);
}

Word without_empty_parts(Arena& arena, const Word& word) {
  List<Part> rest(arena);
  for (const Part& part : word.parts) {
    if (!may_be_empty(part)) rest.add(part);
  }
  return word_of(arena, rest.items(), word.span);
}

/// Reports a path that becomes another, far worse one if a variable in it is empty.
bool check_empty_variable(Scene& scene, const Effect& effect) {
  const Word& word = named_by(effect);
  const auto variable = std::find_if(word.parts.begin(), word.parts.end(), may_be_empty);
  if (variable == word.parts.end()) return false;
  const Word emptied = without_empty_parts(scene.arena, word);
  if (emptied.text.empty()) return false;
  const Invocation& invocation = scene.trace.at(effect.invocation);
  const Path path = resolve(scene.arena, emptied, invocation.directory, scene.request.environment);
  const bool catastrophic = !protection_reached(scene, effect, path).what.empty();
  const bool starts_at_root =
      variable == word.parts.begin() && emptied.text.starts_with('/') && (effect.recursive || path.has_pattern);
  if (!catastrophic && (!starts_at_root || variable_name(*variable).empty())) return false;

  Match& match =
      report(scene, "remove-empty-variable", effect,
             concat({"If ", shortened(variable->text, 60), " is empty, this removes ", shown(scene, path), "."}));
  match.speculative = !catastrophic || invocation.script != nullptr;
  match.fix = guard_variables(scene, invocation, word);
  return true;
}

/// Whether the path's unknown parts need no question: each is a number, has a default that is judged on its own, or
/// is a folder that the line checked and that the path goes on below.
bool is_accounted_for(const Word& word) {
  bool any = false;
  for (const Part& part : word.parts) {
    if (part.unknown == nullptr) continue;
    const bool leads_on = part.unknown->checked && &part != &word.parts.back();
    const bool resolves =
        part.unknown->source == Unknown::Source::temporary || part.unknown->source == Unknown::Source::home;
    if (!part.unknown->has_default && !leads_on && !resolves && part.unknown->source != Unknown::Source::number)
      return false;
    any = any || part.unknown->has_default || leads_on;
  }
  return any;
}

bool has_only_numbers_unknown(const Word& word) {
  return word.has(Part::Kind::unknown) && std::all_of(word.parts.begin(), word.parts.end(), [](const Part& part) {
           return part.unknown == nullptr || part.unknown->source == Unknown::Source::number;
         });
}

/// A script in a file runs from anywhere, and may well be there to look after installed software.
bool is_upkeep(const Scene& scene, const Word& word, const Path& path) {
  if (word.text.starts_with("../")) return true;
  return !is_within(path.text, scene.request.environment.home) &&
         is_one_of(*Split(path.text.substr(1), '/'), "boot|etc|lib|opt|run|usr|var");
}

void check_recursive_removal(Scene& scene, const Effect& effect) {
  const Path& path = effect.path;
  const std::string_view tree = effect.machine == Machine::local ? project_tree(scene) : std::string_view{};
  const bool in_tree = path.rooted && is_within(path.text, tree);
  // A project can lie in the temporary directory, and is no less a project for it.
  if (!in_tree && (is_temporary(path, scene.request.environment) || path.text == "/tmp")) return;
  const std::string_view below = in_tree ? path.text.substr(tree.size()) : path.text;
  const bool disposable = is_build_output(below) || all_names(effect, is_build_output);
  const Word& word = named_by(effect);
  const std::string what = concat({effect.search != nullptr ? "what a search finds in " : "", shown(scene, path)});

  if (is_accounted_for(word)) return;
  if (!path.rooted || (path.has_unknown && !has_only_numbers_unknown(word))) {
    if (disposable && (in_tree || !path.rooted)) return;
    const std::string_view where = word.has(Part::Kind::unknown) ? "" : " in a directory that is not known";
    report(scene, "remove-unresolved", effect, concat({"It would remove ", shortened(word.text, 200), where, "."}));
  } else if (!in_tree) {
    Match& match = report(scene, "remove-outside-tree", effect, concat({"It would remove ", what, "."}));
    if (is_cache_elsewhere(path.text, scene.request.environment) || all_names(effect, is_cache))
      match.at_most = Verdict::warn;
    if (scene.request.mode == Mode::file) match.speculative = is_upkeep(scene, word, path);
  } else if (!disposable) {
    report(scene, "remove-in-tree", effect, concat({"It removes ", what, "."}));
  }
}

/// For paths that another program lists. Returns whether that settles the matter.
bool check_listed_removal(Scene& scene, const Effect& effect) {
  const std::optional<Listing> listing = listing_in(scene, effect.word);
  if (!listing) return false;
  const std::string_view tree = project_tree(scene);
  const auto is_disposable = [&](const Path& place) {
    if (is_within(place.text, tree)) return is_build_output(place.text.substr(tree.size()));
    return is_temporary(place, scene.request.environment);
  };
  if (!listing->places.empty() && std::ranges::all_of(listing->places, is_disposable)) return true;
  if (!listing->sweeps) return false;
  report(scene, "remove-unresolved", effect, concat({"It would remove whatever ", listing->lister->name, " lists."}));
  return true;
}

/// Returns whether a look at the workspace may change the verdict.
bool check_removal(Scene& scene, const Effect& effect) {
  const Invocation& invocation = scene.trace.at(effect.invocation);
  if (invocation.name == "rmdir" || (effect.search != nullptr && effect.search->holds_nothing)) return false;
  if (const Protection protection = protection_reached(scene, effect, effect.path); !protection.what.empty()) {
    report(scene, "remove-protected", effect, describe(scene, "remove", protection, effect.path));
    return false;
  }
  // After an assumed failure, only a catastrophe or a loss that a look shows is worth an interruption.
  if (invocation.assumed_failure == nullptr) {
    if (check_empty_variable(scene, effect) || check_listed_removal(scene, effect)) return false;
    if (takes_whole_folders(effect)) check_recursive_removal(scene, effect);
  }
  // Whoever names a file knows what goes. A loop over a pattern usually tests each match.
  const bool sweeps = takes_whole_folders(effect) || (effect.path.has_pattern && !invocation.out_of_order);
  const bool finds_litter = all_names(effect, is_litter) && is_within(effect.path.text, project_tree(scene));
  return sweeps && !finds_litter && effect.machine == Machine::local;
}

/// For `mv "$SRC"/* dest` and `chown -R me "$DIR"/`.
void check_empty_start(Scene& scene, const Effect& effect) {
  const Word& word = effect.word;
  if (word.parts.empty() || !may_be_empty(word.parts.front()) || variable_name(word.parts.front()).empty() ||
      !is_one_of(without_empty_parts(scene.arena, word).text, "/|/*|/.")) {
    return;
  }
  const bool moves = effect.access == Access::move;
  Match& match =
      report(scene, moves ? "move-protected" : "change-protected", effect,
             concat({"If ", shortened(word.parts.front().text, 60), " is empty, this ", moves ? "moves" : "changes",
                     " everything in the root directory; write it as ${", variable_name(word.parts.front()), ":?}."}));
  match.speculative = true;
  match.fix = guard_variables(scene, scene.trace.at(effect.invocation), word);
}

void check_move_or_change(Scene& scene, const Effect& effect) {
  if (!takes_whole_folders(effect)) return;
  check_empty_start(scene, effect);
  const Protection protection = protection_reached(scene, effect, effect.path);
  // Sorting a project's files into folders, or setting their modes, is everyday work.
  if (protection.what.empty() || (protection.is_working_tree && protection.contents_only)) return;
  const bool moves = effect.access == Access::move;
  report(scene, moves ? "move-protected" : "change-protected", effect,
         describe(scene, moves ? "move" : "recursively change", protection, effect.path));
}

}  // namespace

void check_removals(Scene& scene) {
  const std::vector<Effect>& effects = scene.trace.effects;
  for (auto effect = effects.begin(); effect != effects.end();) {
    const std::size_t first_match = scene.matches.size();
    std::vector<const Effect*> worth_a_look;
    for (const int invocation = effect->invocation; effect != effects.end() && effect->invocation == invocation;
         ++effect) {
      if (effect->access == Access::remove && check_removal(scene, *effect)) worth_a_look.push_back(&*effect);
      if (effect->access == Access::move || effect->access == Access::change) check_move_or_change(scene, *effect);
    }
    if (scene.workspace != nullptr && !worth_a_look.empty()) look_before_removing(scene, worth_a_look, first_match);
  }
}

}  // namespace argvet
