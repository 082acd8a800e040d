#include <algorithm>
#include <unordered_map>
#include <unordered_set>

#include "base/text.hpp"
#include "parse/tasks/makefile.hpp"
#include "paths/paths.hpp"

// From goals, through their prerequisites, to the lines of their recipes.
namespace argvet::tasks {
namespace make {
namespace {

constexpr std::string_view kBuiltIns = "RM=rm -f|CC=cc|CXX=g++|AR=ar|SHELL=/bin/sh";

/// Sets `$@`, `$<` and their kin.
void set_automatic(Scope& scope, char name, const std::string& value) {
  const bool is_one_name = is_known(value) && !contains(value, ' ');
  scope.variables[{name}] = {value};
  scope.variables[{name, 'D'}] = {is_one_name ? std::string(parent_of(value)) : unknown_value()};
  scope.variables[{name, 'F'}] = {is_one_name ? std::string(base_name(value)) : unknown_value()};
}

class Make {
 public:
  Make(const TaskCall& call, Project& project)
      : call_(call), project_(project), expander_(project, call.options.environment_overrides) {
    std::vector<std::string> inherited;
    for (const std::string& operand : call.operands) {
      std::optional<Assignment> assignment = assignment_in(operand);
      (assignment ? inherited : goals_).push_back(operand);
      if (!assignment) continue;
      assignment->origin = Origin::command_line;
      expander_.assign(*assignment, makefile_.globals);
      makefile_.exported.insert(assignment->name);
    }
    if (call.options.dry_run) inherited.emplace_back("-n");
    // make hands these down in MAKEFLAGS.
    set_built_in("MAKE", "make" + quoted_words(inherited));
    set_built_in("MAKECMDGOALS", separated(goals_, " "));
    set_built_in("CURDIR", call.directory);
    set_built_in("PWD", call.directory);
    for (const std::string_view entry : Split(kBuiltIns, '|')) {
      set_built_in(entry.substr(0, entry.find('=')), entry.substr(entry.find('=') + 1));
    }
  }

  std::vector<Step> plan() {
    const MakefileReading reading{makefile_, expander_, project_, call_.directory};
    if (call_.files.empty()) read_makefile(project_.find_in(call_.directory, "GNUmakefile|makefile|Makefile"), reading);
    for (const std::string& file : call_.files) read_makefile(path_from(call_.directory, file), reading);
    index_rules();
    if (goals_.empty()) goals_ = words_of(expander_.value_of(".DEFAULT_GOAL", makefile_.globals));
    for (const std::string& goal : goals_) update(goal.substr(goal.starts_with("./") ? 2 : 0), makefile_.globals, true);
    return std::move(steps_);
  }

  std::vector<Step> all_steps(const std::string& path) {
    read_makefile(path, {makefile_, expander_, project_, call_.directory, true});
    index_rules();
    for (const Rule& rule : makefile_.rules) {
      if (rule.recipe.empty()) continue;
      const bool is_named = !rule.targets.empty() && !contains(rule.targets.front(), '%');
      const std::string target = is_named ? rule.targets.front() : unknown_value();
      add_recipe({&rule, unknown_value()}, target, {unknown_value()}, scope_of(target, makefile_.globals));
    }
    return std::move(steps_);
  }

 private:
  /// A rule as it applies to one target.
  struct Use {
    const Rule* rule;
    std::string stem;
  };

  void set_built_in(std::string_view name, std::string_view value) {
    makefile_.globals.variables.emplace(name, Variable{std::string(value), Origin::built_in});
  }

  void index_rules() {
    for (const Rule& rule : makefile_.rules) {
      for (const std::string& target : rule.targets) {
        if (target == ".PHONY") phony_.insert(rule.prerequisites.begin(), rule.prerequisites.end());
        if (contains(target, '%')) {
          if (!rule.recipe.empty()) pattern_rules_.emplace_back(target, &rule);
        } else {
          rules_[target].push_back(&rule);
        }
      }
    }
    if (!makefile_.exports_all && !rules_.contains(".EXPORT_ALL_VARIABLES")) return;
    for (const auto& [name, variable] : makefile_.globals.variables) {
      if (variable.origin != Origin::built_in) makefile_.exported.insert(name);
    }
  }

  Scope scope_of(std::string_view target, const Scope& outer) {
    Scope scope{&outer};
    project_.budget.spend(makefile_.target_assignments.size() / 4, {});
    for (const auto& [pattern, assignment] : makefile_.target_assignments) {
      if (stem_of(pattern, target)) expander_.assign(assignment, scope);
    }
    return scope;
  }

  /// The pattern rule with the shortest stem. A rule that compiles one file from another counts only for a goal.
  std::optional<Use> pattern_rule_for(std::string_view target, bool is_goal) {
    std::optional<Use> best;
    project_.budget.spend(pattern_rules_.size(), {});
    for (const auto& [pattern, rule] : pattern_rules_) {
      const std::optional<std::string_view> stem = stem_of(pattern, target);
      if (!stem || stem->empty() || (best && best->stem.size() <= stem->size())) continue;
      const auto is_available = [&](const std::string& prerequisite) {
        const std::string name = with_stem(prerequisite, *stem);
        return !contains(prerequisite, '%') || rules_.contains(name) || (is_goal && is_file(name));
      };
      if (std::ranges::all_of(rule->prerequisites, is_available)) best = Use{rule, std::string(*stem)};
    }
    return best;
  }

  /// The rule whose recipe counts comes first.
  std::vector<Use> rules_for(const std::string& target, bool is_goal) {
    std::vector<Use> uses;
    if (const auto found = rules_.find(target); found != rules_.end()) {
      for (const Rule* rule : found->second) {
        uses.push_back({rule, std::string(stem_of(rule->static_pattern, target).value_or(""))});
        if (!rule->recipe.empty() && !rule->has_double_colon) std::rotate(uses.begin(), uses.end() - 1, uses.end());
      }
    }
    const bool has_recipe = std::ranges::any_of(uses, [](const Use& use) { return !use.rule->recipe.empty(); });
    if (has_recipe || phony_.contains(target)) return uses;
    if (const std::optional<Use> use = pattern_rule_for(target, is_goal)) uses.insert(uses.begin(), *use);
    return uses;
  }

  bool is_file(const std::string& name) { return project_.exists(path_from(call_.directory, name)); }

  /// A target with prerequisites may be out of date; times are not compared.
  void update(const std::string& target, const Scope& outer, bool is_goal) {
    if (!is_known(target) || !visited_.insert(target).second) return;
    const Budget::Level level(project_.budget, {});
    const std::vector<Use> uses = rules_for(target, is_goal);
    if (uses.empty()) return;
    const Scope scope = scope_of(target, outer);
    std::vector<std::string> prerequisites;
    for (const auto& [rule, stem] : uses) {
      project_.budget.spend(2 * rule->prerequisites.size(), {});
      for (const std::string& name : rule->prerequisites) prerequisites.push_back(with_stem(name, stem));
    }
    for (const std::string& prerequisite : prerequisites) update(prerequisite, scope, false);
    const bool always_runs =
        call_.options.always_make || phony_.contains(target) || uses.front().rule->has_double_colon;
    if (prerequisites.empty() && !always_runs && is_file(target)) return;
    for (const Use& use : uses) {
      if (&use == &uses.front() || use.rule->has_double_colon) add_recipe(use, target, prerequisites, scope);
    }
  }

  void add_recipe(const Use& use, const std::string& target, const std::vector<std::string>& prerequisites,
                  const Scope& outer) {
    const Rule& rule = *use.rule;
    if (rule.recipe.empty() || !starts_a_shell(expander_.value_of("SHELL", outer))) return;
    Scope scope{&outer};
    set_automatic(scope, '@', target);
    set_automatic(scope, '*', use.stem.empty() ? unknown_value() : use.stem);
    set_automatic(scope, '<', prerequisites.empty() ? "" : prerequisites.front());
    for (const char name : {'^', '+'}) set_automatic(scope, name, separated(prerequisites, " "));
    for (const char name : {'?', '|', '%'}) set_automatic(scope, name, unknown_value());
    Step blank{.file = rule.file, .directory = call_.directory};
    for (const std::string& name : makefile_.exported) {
      project_.budget.spend(1, {});
      if (is_name(name) && expander_.find(name, scope))
        blank.environment.emplace_back(name, expander_.value_of(name, scope));
    }
    const std::size_t first_step = steps_.size();
    for (const Span line : rule.recipe) {
      for (const MappedText& command : commands_in(rule.text, line, scope)) {
        project_.budget.spend(weight_of(blank), {});
        if (steps_.size() > first_step && rules_.contains(".ONESHELL")) {
          steps_.back().script.append_made_up("\n");
        } else {
          steps_.push_back(blank);
        }
        steps_.back().script.copy(command, {0, command.text.size()});
        add_products(command.text, steps_.back());
      }
    }
  }

  /// A product is a target that is made from other files.
  void add_products(std::string_view command, Step& step) const {
    const auto has_sources = [&](const Rule* rule) {
      return std::ranges::any_of(rule->prerequisites, [&](const std::string& name) { return !phony_.contains(name); });
    };
    for (const std::string& word : words_of(command)) {
      const std::string_view name = std::string_view(word).substr(word.starts_with("./") ? 2 : 0);
      const auto found = rules_.find(name);
      if (found != rules_.end() && !phony_.contains(name) && std::ranges::any_of(found->second, has_sources))
        step.products.push_back(path_from(call_.directory, name));
    }
  }

  /// One line of a recipe may expand to several, each with its own `@`, `-` and `+`.
  std::vector<MappedText> commands_in(std::string_view file, Span line, const Scope& scope) {
    const std::string_view source = line.of(file);
    const bool runs_make = contains(source, "$(MAKE)") || contains(source, "${MAKE}");
    MappedText expanded;
    expander_.expand(file, line, scope, expanded);
    const std::string_view text = expanded.text;
    std::vector<MappedText> commands;
    for (std::size_t start = 0, end = 0; start < text.size(); start = end + 1) {
      end = end_of_logical_line(text, start);
      std::size_t at = std::min(text.find_first_not_of("@-+ \t", start), end);
      if (at == end || (call_.options.dry_run && !runs_make && !contains(text.substr(start, at - start), '+')))
        continue;
      MappedText& command = commands.emplace_back();
      while (at < end) {
        const std::size_t next = std::min(line_from(text, at).end + 1, end);
        command.copy(expanded, {at, next});
        at = next + (next < end && text[next] == makefile_.recipe_prefix ? 1 : 0);
      }
    }
    return commands;
  }

  const TaskCall& call_;
  Project& project_;
  Expander expander_;
  Makefile makefile_;
  std::vector<std::string> goals_;
  std::unordered_map<std::string_view, std::vector<const Rule*>> rules_;
  std::vector<std::pair<std::string_view, const Rule*>> pattern_rules_;
  std::unordered_set<std::string_view> phony_;
  std::unordered_set<std::string> visited_;
  std::vector<Step> steps_;
};

}  // namespace
}  // namespace make

std::vector<Step> plan_make(const TaskCall& call, Project& project) { return make::Make(call, project).plan(); }

std::vector<Step> steps_in_makefile(const std::string& path, Project& project) {
  const TaskCall call{.directory = std::string(parent_of(path))};
  return make::Make(call, project).all_steps(path);
}

}  // namespace argvet::tasks
