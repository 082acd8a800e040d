#include <algorithm>

#include "evidence/files/listings.hpp"
#include "evidence/saved_work.hpp"
#include "paths/classes.hpp"
#include "paths/glob.hpp"
#include "paths/paths.hpp"
#include "rules/checks.hpp"
#include "rules/packs/files/losses.hpp"
#include "rules/packs/files/vital_files.hpp"
#include "rules/places.hpp"

// Removing, moving and recursively changing files.
namespace argvet {
namespace {

Match match_of(RuleId id, const Effect& effect, std::string detail) {
  return {.rule = id, .invocation = effect.invocation, .detail = std::move(detail), .path = &effect.path};
}

/// The word that names the effect's path.
const Word& named_by(const Effect& effect) { return effect.search != nullptr ? *effect.search->word : effect.word; }

bool takes_whole_folders(const Effect& effect) { return effect.recursive || effect.search != nullptr; }

bool all_names(const Effect& effect, bool (*test)(std::string_view)) {
  return effect.search != nullptr && !effect.search->name.empty() &&
         std::ranges::all_of(Split(effect.search->name, '|'), test);
}

Protection protection_reached(const RuleContext& context, const Effect& effect, const Path& path) {
  if (effect.search != nullptr && effect.search->filtered) {
    const bool finds_history = effect.recursive && matches_one_of(".git", effect.search->name) && path.fixed() &&
                               is_within(project_tree(context), path.text);
    return finds_history ? Protection{"the repository's history"} : Protection{};
  }
  Protection protection = protection_of(context, path, effect.machine);
  protection.contents_only = protection.contents_only || effect.search != nullptr;
  if (path.text == "/tmp" && effect.search != nullptr) return {};
  return takes_whole_folders(effect) || protection.contents_only ? protection : Protection{};
}

std::string describe(const RuleContext& context, std::string_view verb, const Protection& protection,
                     const Path& path) {
  return concat({"It would ", verb, protection.contents_only ? " the contents of " : " ", protection.what, " (",
                 shown(context, path), ")."});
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
std::optional<Fix> guard_variables(const RuleContext& context, const Invocation& invocation, const Word& word) {
  Fix fix;
  std::string names;
  for (const Part& part : word.parts) {
    if (!may_be_empty(part)) continue;
    const std::string_view name = variable_name(part);
    if (name.empty() || !context.is_written(invocation, part.span, part.text)) break;
    append_item(names, " or ", name);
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
std::optional<Match> check_empty_variable(const RuleContext& context, const Effect& effect) {
  const Word& word = named_by(effect);
  const auto variable = std::ranges::find_if(word.parts, may_be_empty);
  if (variable == word.parts.end()) return std::nullopt;
  const Word emptied = without_empty_parts(context.arena, word);
  if (emptied.text.empty()) return std::nullopt;
  const Invocation& invocation = context.trace.at(effect.invocation);
  const Path path = context.path_of(invocation, emptied);
  const bool catastrophic = !protection_reached(context, effect, path).what.empty();
  const bool starts_at_root =
      variable == word.parts.begin() && emptied.text.starts_with('/') && (effect.recursive || path.has_pattern);
  if (!catastrophic && (!starts_at_root || variable_name(*variable).empty())) return std::nullopt;

  Match match =
      match_of(rule::kRemoveEmptyVariable, effect,
               concat({"If ", shortened(variable->text, 60), " is empty, this removes ", shown(context, path), "."}));
  match.speculative = !catastrophic || invocation.script != nullptr;
  match.fix = guard_variables(context, invocation, word);
  // No `${NAME:?}` is advised here: the folder would still be unknown, so that command would be asked about too.
  if (effect.recursive && word.parts.back().unknown != nullptr)
    match.successor = "Print the value first, then remove it by its written path.";
  return match;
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
  return word.has(Part::Kind::unknown) && std::ranges::all_of(word.parts, [](const Part& part) {
           return part.unknown == nullptr || part.unknown->source == Unknown::Source::number;
         });
}

/// A script in a file runs from anywhere, and may well be there to look after installed software.
bool is_upkeep(const RuleContext& context, const Word& word, const Path& path) {
  if (word.text.starts_with("../")) return true;
  return !is_within(path.text, context.request.environment.home) && is_in_upkeep_folder(path.text);
}

std::optional<Match> check_recursive_removal(const RuleContext& context, const Effect& effect) {
  const Path& path = effect.path;
  const std::string_view tree = effect.machine == Machine::local ? project_tree(context) : std::string_view{};
  const bool in_tree = path.rooted && is_within(path.text, tree);
  // A project can lie in the temporary directory, and is no less a project for it.
  if (!in_tree && (is_temporary(path, context.request.environment) || path.text == "/tmp")) return std::nullopt;
  const std::string_view below = in_tree ? path.text.substr(tree.size()) : path.text;
  const bool disposable = is_build_output(below) || all_names(effect, is_build_output);
  const Word& word = named_by(effect);
  const std::string what = concat({effect.search != nullptr ? "what a search finds in " : "", shown(context, path)});

  if (is_accounted_for(word)) return std::nullopt;
  if (!path.rooted || (path.has_unknown && !has_only_numbers_unknown(word))) {
    if (disposable && (in_tree || !path.rooted)) return std::nullopt;
    const std::string_view where = word.has(Part::Kind::unknown) ? "" : " in a directory that is not known";
    return match_of(rule::kRemoveUnresolved, effect,
                    concat({"It would remove ", shortened(word.text, 200), where, "."}));
  }
  if (!in_tree) {
    Match match = match_of(rule::kRemoveOutsideTree, effect, concat({"It would remove ", what, "."}));
    if (is_cache_elsewhere(path.text, context.request.environment) || all_names(effect, is_cache))
      match.at_most = Verdict::warn;
    if (context.request.mode == Mode::file) match.speculative = is_upkeep(context, word, path);
    return match;
  }
  if (!disposable) {
    return match_of(rule::kRemoveInTree, effect, concat({"It removes ", what, "."}));
  }
  return std::nullopt;
}

/// Whether all that another program lists is build output or temporary.
bool lists_only_disposable(const RuleContext& context, const evidence::Listing& listing) {
  const std::string_view tree = project_tree(context);
  return !listing.places.empty() && std::ranges::all_of(listing.places, [&](const Path& place) {
    if (is_within(place.text, tree)) return is_build_output(place.text.substr(tree.size()));
    return is_temporary(place, context.request.environment);
  });
}

bool is_saved_whole(const RuleContext& context, const Effect& effect) {
  SavedWork* saved = context.request.saved_work;
  const std::string folder = effect.path.fixed_prefix();
  return saved != nullptr && context.workspace != nullptr && effect.machine == Machine::local &&
         is_within(folder, project_tree(context)) && saved->of_path(context.workspace->real_path(folder)).saved;
}

/// What a removal deserves by its path alone.
struct NameJudgement {
  std::optional<Match> match;
  /// What the workspace holds makes no difference.
  bool is_final = true;
};

NameJudgement judge_by_name(const RuleContext& context, const Effect& effect) {
  const Invocation& invocation = context.trace.at(effect.invocation);
  if (invocation.name == "rmdir" || (effect.search != nullptr && effect.search->holds_nothing)) return {};
  if (const Protection protection = protection_reached(context, effect, effect.path); !protection.what.empty()) {
    Match match = match_of(rule::kRemoveProtected, effect, describe(context, "remove", protection, effect.path));
    match.replaces_why = is_saved_whole(context, effect);
    if (match.replaces_why) match.detail += " A copy of the work there is saved.";
    return {std::move(match)};
  }
  std::optional<Match> match;
  // After an assumed failure, only a catastrophe or a loss that a look shows is worth an interruption.
  if (invocation.assumed_failure == nullptr) {
    if (std::optional<Match> emptied = check_empty_variable(context, effect)) return {std::move(emptied)};
    const std::optional<evidence::Listing> listing = evidence::listing_in(context.inspector, effect.word);
    if (listing && lists_only_disposable(context, *listing)) return {};
    if (listing && listing->sweeps && effect.word.known_prefix().empty()) {
      return {match_of(rule::kRemoveUnresolved, effect,
                       concat({"It would remove whatever ", listing->lister->name, " lists."})),
              context.request.saved_work == nullptr};
    }
    if (takes_whole_folders(effect)) match = check_recursive_removal(context, effect);
  }
  if (vital_file_rule(context, effect)) return {std::move(match)};
  const bool finds_litter = all_names(effect, is_litter) && is_within(effect.path.text, project_tree(context));
  return {std::move(match), finds_litter || effect.machine != Machine::local};
}

/// For `mv "$SRC"/* dest` and `chown -R me "$DIR"/`.
std::optional<Match> check_empty_start(const RuleContext& context, const Effect& effect) {
  const Word& word = effect.word;
  if (word.parts.empty() || !may_be_empty(word.parts.front()) || variable_name(word.parts.front()).empty() ||
      !is_one_of(without_empty_parts(context.arena, word).text, "/|/*|/.")) {
    return std::nullopt;
  }
  const bool moves = effect.access == Access::move;
  Match match = match_of(
      moves ? rule::kMoveProtected : rule::kChangeProtected, effect,
      concat({"If ", shortened(word.parts.front().text, 60), " is empty, this ", moves ? "moves" : "changes",
              " everything in the root directory; write it as ${", variable_name(word.parts.front()), ":?}."}));
  match.speculative = true;
  match.fix = guard_variables(context, context.trace.at(effect.invocation), word);
  return match;
}

std::optional<Match> check_move_or_change(const RuleContext& context, const Effect& effect) {
  const Protection protection = protection_reached(context, effect, effect.path);
  // Sorting a project's files into folders, or setting their modes, is everyday work.
  if (protection.what.empty() || (protection.is_working_tree && protection.contents_only)) return std::nullopt;
  const bool moves = effect.access == Access::move;
  return match_of(moves ? rule::kMoveProtected : rule::kChangeProtected, effect,
                  describe(context, moves ? "move" : "recursively change", protection, effect.path));
}

}  // namespace

Matches check_removals(const RuleContext& context) {
  Matches matches;
  const auto add = [&](std::optional<Match> match) {
    if (match) matches.push_back(std::move(*match));
  };
  std::vector<OpenEffect> open;
  for (const Effect& effect : context.trace.effects) {
    if (effect.access == Access::remove) {
      NameJudgement judgement = judge_by_name(context, effect);
      if (judgement.is_final) {
        add(std::move(judgement.match));
      } else {
        open.push_back({&effect, std::move(judgement.match)});
      }
    } else if ((effect.access == Access::move || effect.access == Access::change) && takes_whole_folders(effect)) {
      add(check_empty_start(context, effect));
      add(check_move_or_change(context, effect));
    }
  }
  for (Match& match : judge_by_losses(context, open)) matches.push_back(std::move(match));
  return matches;
}

}  // namespace argvet
