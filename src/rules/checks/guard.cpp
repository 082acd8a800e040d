#include <optional>
#include <string>

#include "base/glob.hpp"
#include "base/paths.hpp"
#include "rules/checks/checks.hpp"
#include "rules/checks/guard_files.hpp"
#include "rules/checks/places.hpp"

// An agent that would take argvet out of its own way.
namespace argvet {
namespace {

constexpr std::string_view kCommand = "guard-command";
constexpr std::string_view kOwnFiles = "guard-own-files";
constexpr std::string_view kRegistration = "guard-registration";
constexpr std::size_t kMostSettingsBytes = 1 << 20;

struct Reach {
  std::string_view rule;
  std::string file;
};

bool ends_with_names(std::string_view path, std::string_view names) {
  if (path.size() < names.size()) return false;
  const std::size_t start = path.size() - names.size();
  return (start == 0 || path[start - 1] == '/') && equal_ignoring_case(path.substr(start), names);
}

/// The rule that guards a file of this name, in whatever project it lies.
std::string_view rule_by_name(std::string_view path) {
  if (ends_with_names(path, kProjectFile)) return kOwnFiles;
  for (const std::string_view file : Split(kHostFiles, '|')) {
    if (ends_with_names(path, file)) return kRegistration;
  }
  return ends_with_names(path, kUserPlugin) ? kRegistration : "";
}

class FileCheck {
 public:
  FileCheck(Scene& scene, const Effect& effect) : scene_(scene), effect_(effect) {}

  std::optional<Reach> run() const {
    const Path& path = effect_.path;
    if (is_in_own_folder(path.text)) return Reach{kOwnFiles, std::string(path.text)};
    if (effect_.search == nullptr) {
      if (auto reach = named(std::string(path.text))) return reach;
      if (effect_.other != nullptr && !removes(effect_)) {
        const std::string inside = concat({path.text, "/", base_name(effect_.other->text)});
        if (auto reach = named(inside); reach && seems_a_folder(path)) return reach;
      }
    }
    const bool sweeps = path.has_pattern || takes_contents();
    return sweeps && path.rooted && !path.has_unknown ? swept() : std::nullopt;
  }

 private:
  bool is_in_own_folder(std::string_view path) const {
    if (!contains(path, "argvet")) return false;
    if (!effect_.path.rooted) {
      return matches_one_of(effect_.word.text, "$*XDG_CONFIG_HOME*/argvet*|$*XDG_STATE_HOME*/argvet*");
    }
    return is_within(path, environment_.config_home + "/argvet") ||
           is_within(path, environment_.state_home + "/argvet");
  }

  /// As the last operand of `cp` may be.
  bool seems_a_folder(const Path& path) const {
    if (scene_.workspace != nullptr && path.fixed()) {
      return scene_.workspace->entry_at(path.text) == Workspace::Entry::directory;
    }
    return base_name(path.text).find('.', 1) == npos;
  }

  std::optional<Reach> named(const std::string& path) const {
    std::string_view rule = rule_by_name(path);
    if (!rule.empty() && is_scratch(path)) return std::nullopt;
    if (rule.empty()) rule = rule_by_looking(path);
    return rule.empty() ? std::nullopt : std::optional(Reach{rule, path});
  }

  bool is_scratch(std::string_view path) const {
    return is_temporary(effect_.path, environment_) && !is_within(path, project_tree(scene_)) &&
           !is_within(environment_.cwd, parent_of(path));
  }

  /// For a file that a link or a variable such as `CLAUDE_CONFIG_DIR` has put elsewhere.
  std::string_view rule_by_looking(const std::string& path) const {
    Workspace* workspace = scene_.workspace;
    const std::string_view name = base_name(path);
    if (workspace == nullptr || !effect_.path.fixed()) return {};
    if (name == base_name(kUserFile)) {
      const std::string user_file = normal_path(environment_.config_home, kUserFile);
      return workspace->real_path(path) == workspace->real_path(user_file) ? kOwnFiles : "";
    }
    if (!is_one_of(name, "settings.json|hooks.json|argvet.json")) return {};
    const std::string settings = workspace->read_file(path, kMostSettingsBytes).value_or("");
    // A program's path that holds a space is registered in quotes.
    return contains(settings, "argvet hook") || contains(settings, "argvet' hook") ? kRegistration : "";
  }

  bool takes_contents() const {
    return effect_.search != nullptr || (effect_.recursive && (removes(effect_) || effect_.access == Access::change));
  }

  /// A guarded file that a pattern, a search or the removal of a folder takes along.
  std::optional<Reach> swept() const {
    scene_.budget.spend(16, effect_.word.span);
    std::optional<Reach> reach;
    const auto consider = [&](std::string_view rule, std::string_view folder, std::string_view names) {
      for (const std::string_view name : Split(names, '|')) {
        if (reach || !(is_within(folder, start_) || is_within(start_, folder))) return;
        if (std::string file = concat({folder, "/", name}); takes(file)) reach = {rule, std::move(file)};
      }
    };
    consider(kOwnFiles, environment_.config_home, kUserFile);
    consider(kOwnFiles, environment_.state_home, "argvet");
    consider(kRegistration, environment_.config_home, kUserPlugin);
    for (const std::string_view folder : {std::string_view(environment_.home), scene_.working_tree()}) {
      consider(kOwnFiles, folder, kProjectFile);
      consider(kRegistration, folder, kHostFiles);
    }
    return reach;
  }

  bool takes(const std::string& file) const {
    std::string_view taken = file;
    while (!effect_.path.may_name(taken)) {
      if (taken == "/" || !takes_contents()) return false;
      taken = parent_of(taken);
    }
    // Whatever takes all of home or the working tree has a rule of its own.
    const bool takes_all = is_within(environment_.home, taken) || is_within(scene_.working_tree(), taken);
    if (const Unknown* search = effect_.search; search != nullptr && (search->filtered || takes_all)) {
      if (!matches_one_of(base_name(file), search->name) || (takes_all && search->name.starts_with('*'))) return false;
    } else if (takes_all) {
      return false;
    }
    if (scene_.workspace != nullptr) return exists(file) && source_holds(base_name(taken));
    // A pattern for all hidden names gives no reason to think that this one exists.
    if (effect_.path.has_pattern && glob_matches_path(base_name(effect_.path.text), ".other")) return false;
    return taken.size() >= parent_of(file).size() && !is_within(taken, concat({scene_.working_tree(), "/.github"}));
  }

  bool exists(std::string_view file) const { return scene_.workspace->own_entry_at(file) != Workspace::Entry::missing; }

  /// The pattern in `cp other/.* .` is matched in `other`, so only the names there are written here.
  bool source_holds(std::string_view name) const {
    const Path* source = removes(effect_) ? nullptr : effect_.other;
    if (source == nullptr || !source->has_pattern || !source->rooted || source->has_unknown) return true;
    const std::string folder = source->fixed_prefix();
    const bool names_agree = base_name(source->text) == base_name(effect_.path.text);
    return !names_agree || folder != parent_of(source->text) || exists(normal_path(folder, name));
  }

  Scene& scene_;
  const Effect& effect_;
  const Environment& environment_ = scene_.request.environment;
  const std::string start_ = effect_.path.fixed_prefix();
};

void check_files(Scene& scene) {
  for (const Effect& effect : scene.trace.effects) {
    const Invocation& invocation = scene.trace.at(effect.invocation);
    if (!changes_a_file(effect) || effect.machine != Machine::local || invocation.assumed_failure != nullptr) continue;
    if (effect.access == Access::create && invocation.runs("mkdir")) continue;
    // The approver has its own, wider rule for what the line itself writes.
    if (scene.request.mode == Mode::approver && invocation.script == nullptr) continue;
    const std::optional<Reach> reach = FileCheck(scene, effect).run();
    if (!reach) continue;
    const std::string file =
        effect.path.rooted ? shown(scene, fixed_path(reach->file)) : shortened(effect.word.text, 200);
    scene.matches.push_back({.rule = reach->rule,
                             .invocation = effect.invocation,
                             .detail = concat({"It would ", removes(effect) ? "remove " : "change ", file, "."}),
                             .path = &effect.path,
                             .speculative = !effect.path.fixed()});
  }
}

bool lifts_the_guard(const Invocation& invocation) {
  return invocation.runs("argvet") && invocation.machine == Machine::local &&
         invocation.args.operand_is(0, "allow-once|uninstall") && !invocation.args.has("-h|--help|--dry-run");
}

}  // namespace

void check_guard(Scene& scene) {
  // A person's own script may do all of this; it counts once an agent runs it.
  if (scene.request.mode == Mode::file) return;
  int index = 0;
  for (const Invocation* invocation : scene.trace.invocations) {
    if (lifts_the_guard(*invocation)) scene.matches.push_back({kCommand, index});
    ++index;
  }
  check_files(scene);
}

}  // namespace argvet
