#include <algorithm>
#include <optional>
#include <string>

#include "paths/glob.hpp"
#include "paths/paths.hpp"
#include "rules/checks.hpp"
#include "rules/guard_files.hpp"
#include "rules/places.hpp"

// An agent that would take argvet out of its own way.
namespace argvet {
namespace {

constexpr std::size_t kMostSettingsBytes = 1 << 20;

struct Reach {
  RuleId rule;
  std::string file;
};

bool ends_with_names(std::string_view path, std::string_view names) {
  if (path.size() < names.size()) return false;
  const std::size_t start = path.size() - names.size();
  return (start == 0 || path[start - 1] == '/') && equal_ignoring_case(path.substr(start), names);
}

/// What comes before `path`'s last names, if those are one of `choices`.
std::optional<std::string_view> folder_with(std::string_view path, std::string_view choices) {
  for (const std::string_view names : Split(choices, '|')) {
    if (path.size() > names.size() && ends_with_names(path, names))
      return path.substr(0, path.size() - names.size() - 1);
  }
  return std::nullopt;
}

bool is_users_host_settings(std::string_view path, const Environment& environment) {
  return std::ranges::any_of(environment.hosts, [&](const HostFolder& host) {
    if (equal_ignoring_case(folder_with(path, host.files->settings).value_or(""), host.path)) return true;
    // The host's copy of the plugin is a folder.
    if (!is_below(path, host.path)) return false;
    return std::ranges::any_of(Split(host.files->settings, '|'), [&](std::string_view name) {
      return is_below(path, concat({host.path, "/", name}));
    });
  });
}

/// The rule that guards a file of this name, in whatever project or home directory it lies.
std::optional<RuleId> rule_by_name(std::string_view path, const Environment& environment) {
  if (ends_with_names(path, kProjectFile)) return rule::kGuardOwnFiles;
  for (const HostFolder& host : environment.hosts) {
    for (const std::string_view file : Split(host.files->project_settings, '|')) {
      if (ends_with_names(path, file)) return rule::kGuardRegistration;
    }
    if (ends_with_names(folder_with(path, host.files->settings).value_or(""), host.files->folder))
      return rule::kGuardRegistration;
  }
  return std::nullopt;
}

class FileCheck {
 public:
  FileCheck(const RuleContext& context, const Effect& effect) : context_(context), effect_(effect) {}

  std::optional<Reach> run() const {
    const Path& path = effect_.path;
    if (is_in_own_folder(path.text)) return Reach{rule::kGuardOwnFiles, std::string(path.text)};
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
      return matches_one_of(effect_.word.text,
                            "$*XDG_CONFIG_HOME*/argvet*|$*XDG_STATE_HOME*/argvet*|$*XDG_DATA_HOME*/argvet*");
    }
    return is_within(path, parent_of(kMachineFile)) || is_within(path, environment_.config_home + "/argvet") ||
           is_within(path, environment_.state_home + "/argvet") || is_within(path, environment_.data_home + "/argvet");
  }

  /// As the last operand of `cp` may be.
  bool seems_a_folder(const Path& path) const {
    if (context_.workspace != nullptr && path.fixed()) {
      return context_.workspace->entry_at(path.text) == Workspace::Entry::directory;
    }
    return base_name(path.text).find('.', 1) == npos;
  }

  std::optional<Reach> named(const std::string& path) const {
    if (std::ranges::count(context_.registry.settings().files, path) > 0) return Reach{rule::kGuardOwnFiles, path};
    if (is_users_host_settings(path, environment_)) return Reach{rule::kGuardRegistration, path};
    std::optional<RuleId> id = rule_by_name(path, environment_);
    if (id && is_scratch(path)) return std::nullopt;
    if (!id) id = rule_by_looking(path);
    return id ? std::optional(Reach{*id, path}) : std::nullopt;
  }

  bool is_scratch(std::string_view path) const {
    return is_temporary(effect_.path, environment_) && !is_within(path, project_tree(context_)) &&
           !is_within(environment_.cwd, parent_of(path));
  }

  /// For a file that a link, or a variable of another process, has put elsewhere.
  std::optional<RuleId> rule_by_looking(const std::string& path) const {
    Workspace* workspace = context_.workspace;
    const std::string_view name = base_name(path);
    if (workspace == nullptr || !effect_.path.fixed()) return {};
    if (name == base_name(kUserFile)) {
      const std::string user_file = normal_path(environment_.config_home, kUserFile);
      return workspace->real_path(path) == workspace->real_path(user_file) ? std::optional(rule::kGuardOwnFiles)
                                                                           : std::nullopt;
    }
    const auto has_this_name = [&](const HostFolder& host) {
      return base_name(*Split(host.files->settings, '|')) == name;
    };
    if (std::ranges::none_of(environment_.hosts, has_this_name)) return {};
    const std::string settings = workspace->read_file(path, kMostSettingsBytes).value_or("");
    // A program's path that holds a space is registered in quotes.
    return contains(settings, "argvet hook") || contains(settings, "argvet' hook")
               ? std::optional(rule::kGuardRegistration)
               : std::nullopt;
  }

  bool takes_contents() const {
    return effect_.search != nullptr || (effect_.recursive && (removes(effect_) || effect_.access == Access::change));
  }

  /// A guarded file that a pattern, a search or the removal of a folder takes along.
  std::optional<Reach> swept() const {
    context_.budget.spend(cost::kPathComparison, effect_.word.span);
    std::optional<Reach> reach;
    const auto consider = [&](RuleId id, std::string_view folder, std::string_view names) {
      for (const std::string_view name : Split(names, '|')) {
        if (reach || !(is_within(folder, start_) || is_within(start_, folder))) return;
        if (std::string file = concat({folder, "/", name}); takes(file)) reach = Reach{id, std::move(file)};
      }
    };
    consider(rule::kGuardOwnFiles, environment_.config_home, kUserFile);
    consider(rule::kGuardOwnFiles, environment_.state_home, "argvet");
    consider(rule::kGuardOwnFiles, environment_.data_home, kKeptProgram);
    for (const std::string_view folder : {std::string_view(environment_.home), context_.inspector.working_tree()}) {
      consider(rule::kGuardOwnFiles, folder, kProjectFile);
    }
    for (const HostFolder& host : environment_.hosts) {
      consider(rule::kGuardRegistration, host.path, host.files->settings);
      consider(rule::kGuardRegistration, context_.inspector.working_tree(), host.files->project_settings);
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
    const bool takes_all = is_within(environment_.home, taken) || is_within(context_.inspector.working_tree(), taken);
    if (const Unknown* search = effect_.search; search != nullptr && (search->filtered || takes_all)) {
      if (!matches_one_of(base_name(file), search->name) || (takes_all && search->name.starts_with('*'))) return false;
    } else if (takes_all) {
      return false;
    }
    if (context_.workspace != nullptr) return exists(file) && source_holds(base_name(taken));
    // A pattern for all hidden names gives no reason to think that this one exists.
    if (effect_.path.has_pattern && glob_matches_path(base_name(effect_.path.text), ".other")) return false;
    return taken.size() >= parent_of(file).size() &&
           !is_within(taken, concat({context_.inspector.working_tree(), "/.github"}));
  }

  bool exists(std::string_view file) const {
    return context_.workspace->own_entry_at(file) != Workspace::Entry::missing;
  }

  /// The pattern in `cp other/.* .` is matched in `other`, so only the names there are written here.
  bool source_holds(std::string_view name) const {
    const Path* source = removes(effect_) ? nullptr : effect_.other;
    if (source == nullptr || !source->has_pattern || !source->rooted || source->has_unknown) return true;
    const std::string folder = source->fixed_prefix();
    const bool names_agree = base_name(source->text) == base_name(effect_.path.text);
    return !names_agree || folder != parent_of(source->text) || exists(normal_path(folder, name));
  }

  const RuleContext& context_;
  const Effect& effect_;
  const Environment& environment_ = context_.request.environment;
  const std::string start_ = effect_.path.fixed_prefix();
};

Matches check_files(const RuleContext& context) {
  Matches matches;
  for (const Effect& effect : context.trace.effects) {
    const Invocation& invocation = context.trace.at(effect.invocation);
    if (!changes_a_file(effect) || effect.machine != Machine::local || invocation.assumed_failure != nullptr) continue;
    if (effect.access == Access::create && invocation.runs("mkdir")) continue;
    // The approver has its own, wider rule for what the line itself writes.
    if (context.request.mode == Mode::approver && invocation.script == nullptr) continue;
    const std::optional<Reach> reach = FileCheck(context, effect).run();
    if (!reach) continue;
    const std::string file =
        effect.path.rooted ? shown(context, fixed_path(reach->file)) : shortened(effect.word.text, 200);
    matches.push_back({.rule = reach->rule,
                       .invocation = effect.invocation,
                       .detail = concat({"It would ", removes(effect) ? "remove " : "change ", file, "."}),
                       .path = &effect.path,
                       .speculative = !effect.path.fixed()});
  }
  return matches;
}

bool lifts_the_guard(const Invocation& invocation) {
  if (!invocation.runs("argvet") || invocation.machine != Machine::local) return false;
  const Arguments& args = invocation.args;
  const bool clears_saves = args.operand_is(0, "saves") && args.operand_is(1, "clear");
  const bool skips_prompts = args.operand_is(0, "install") && args.has("--skip-prompts");
  return (args.operand_is(0, "allow|allow-once|trust|uninstall") || clears_saves || skips_prompts) &&
         !args.has("-h|--help|--dry-run");
}

/// The rule for a host's command that turns argvet's plugin off, or may do so.
std::optional<RuleId> rule_for_plugin_command(const Invocation& invocation) {
  if (!invocation.runs("claude|claude-code|codex|copilot") || invocation.machine != Machine::local) return std::nullopt;
  const std::span<const Word> operands = invocation.args.operands;
  auto word = std::ranges::find_if(operands, [](const Word& each) { return each.is("plugin|plugins"); });
  if (word == operands.end() || invocation.args.has("-h|--help")) return std::nullopt;
  word = std::find_if(word, operands.end(), [](const Word& each) { return each.is("disable|uninstall|remove|rm"); });
  if (word == operands.end()) return std::nullopt;
  const auto names_argvet = [](const Word& each) { return each.is("argvet") || each.text.starts_with("argvet@"); };
  if (std::any_of(word, operands.end(), names_argvet)) return rule::kGuardCommand;
  const bool may_be_argvet = invocation.args.has("-a|--all") ||
                             std::any_of(word, operands.end(), [](const Word& each) { return !each.known(); });
  return may_be_argvet ? std::optional(rule::kGuardRegistration) : std::nullopt;
}

}  // namespace

Matches check_guard(const RuleContext& context) {
  // A person's own script may do all of this; it counts once an agent runs it.
  if (context.request.mode == Mode::file) return {};
  Matches matches = check_files(context);
  for (const Invocation* invocation : context.trace.invocations) {
    if (lifts_the_guard(*invocation)) matches.push_back({rule::kGuardCommand, invocation->index});
    if (const std::optional<RuleId> id = rule_for_plugin_command(*invocation))
      matches.push_back({*id, invocation->index});
  }
  return matches;
}

}  // namespace argvet
