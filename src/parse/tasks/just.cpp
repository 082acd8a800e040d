#include <algorithm>
#include <span>

#include "base/text.hpp"
#include "parse/tasks/just_expression.hpp"
#include "parse/tasks/justfile.hpp"
#include "paths/paths.hpp"

// From recipes and their arguments, through their dependencies, to the lines of their bodies.
namespace argvet::tasks {
namespace just {
namespace {

constexpr std::string_view kJustfileNames = "justfile|Justfile|.justfile|JUSTFILE";
#ifdef __APPLE__
constexpr std::string_view kThisSystem = "macos";
#else
constexpr std::string_view kThisSystem = "linux";
#endif

bool is_for_this_system(const Recipe& recipe) {
  bool is_restricted = false;
  for (const auto& [name, argument] : recipe.attributes) {
    if (name == kThisSystem || name == "unix") return true;
    is_restricted |= is_one_of(name, "linux|macos|windows|openbsd|freebsd|netbsd|dragonfly|android");
  }
  return !is_restricted;
}

struct Module {
  Justfile justfile;
  /// The variables that are overridden or have been evaluated.
  std::map<std::string, std::string, std::less<>> values;

  bool has_setting(std::string_view name) const {
    const auto setting = justfile.settings.find(name);
    return setting != justfile.settings.end() && !setting->second.starts_with("false");
  }
};

/// One run of a recipe.
struct RecipeRun {
  Module& module;
  const Recipe* recipe = nullptr;
  ByName<std::string> parameters;
  Variables exported;
  std::vector<std::string> arguments;
};

class Just {
 public:
  Just(const TaskCall& call, Project& project) : call_(call), project_(project) {}

  std::vector<Step> plan() {
    std::vector<std::string> operands = call_.operands;
    std::span<std::string> words(operands);
    Variables overrides;
    for (; !words.empty() && contains(words.front(), '='); words = words.subspan(1)) {
      const std::size_t equals = words.front().find('=');
      overrides.emplace_back(words.front().substr(0, equals), words.front().substr(equals + 1));
    }
    // `just folder/recipe` starts the search in that folder.
    std::string start = call_.directory;
    if (const std::size_t slash = words.empty() ? npos : words.front().rfind('/'); slash != npos) {
      start = path_from(start, words.front().substr(0, slash + 1));
      if (words.front().erase(0, slash + 1).empty()) words = words.subspan(1);
    }
    root_ = call_.files.empty() ? project_.find_upward(start, kJustfileNames) : path_from(start, call_.files.back());
    Module& root = module_at(root_);
    for (auto& [name, value] : overrides) root.values[name] = std::move(value);
    std::span<const std::string> rest = words;
    while (run_next(root, rest) && !rest.empty()) {
    }
    return std::move(steps_);
  }

  std::vector<Step> all_steps(const std::string& path) {
    Module& module = module_at(root_ = path);
    for (const Recipe& recipe : module.justfile.recipes) {
      RecipeRun run{module, &recipe};
      std::span<const std::string> none;
      Tokens signature(recipe.signature);
      bind_parameters(run, signature, none);
      add_body(run);
    }
    return std::move(steps_);
  }

 private:
  Module& module_at(const std::string& path) {
    const auto [entry, is_new] = modules_.try_emplace(path);
    if (is_new) entry->second.justfile = read_justfile(path, project_);
    return entry->second;
  }

  /// The default recipe if `name` is empty.
  const Recipe* recipe_named(const Justfile& justfile, std::string_view name) {
    project_.budget.spend(justfile.recipes.size() / 4, {});
    const Recipe* found = nullptr;
    for (const Recipe& recipe : justfile.recipes) {
      if ((!name.empty() && recipe.name != name) || !is_for_this_system(recipe)) continue;
      const bool overrides =
          name.empty() ? recipe.attributes.contains("default") : found != nullptr && found->file == recipe.file;
      if (found == nullptr || overrides) found = &recipe;
    }
    return found;
  }

  /// Runs the recipe that `words` start with, and takes it and its arguments off them. Returns whether there is one.
  bool run_next(Module& module, std::span<const std::string>& words) {
    const std::string name = words.empty() ? "" : words.front();
    words = words.subspan(words.empty() ? 0 : 1);
    return run_named(module, name, words);
  }

  bool run_named(Module& module, std::string_view name, std::span<const std::string>& words) {
    const Budget::Level level(project_.budget, {});
    const Justfile& justfile = module.justfile;
    if (const auto alias = justfile.aliases.find(name); alias != justfile.aliases.end()) name = alias->second;
    const std::size_t colons = name.find("::");
    if (const auto inner = justfile.modules.find(name.substr(0, colons)); inner != justfile.modules.end()) {
      Module& next = module_at(inner->second);
      return colons == npos ? run_next(next, words) : run_named(next, name.substr(colons + 2), words);
    }
    RecipeRun run{module, recipe_named(justfile, name)};
    if (run.recipe == nullptr) return false;
    Tokens signature(run.recipe->signature);
    bind_parameters(run, signature, words);
    if (!done_.emplace(run.recipe, run.arguments).second) return true;
    run_dependencies(run, signature);
    add_body(run);
    if (signature.take("&&")) run_dependencies(run, signature);
    return true;
  }

  /// Reads the signature up to its colon.
  void bind_parameters(RecipeRun& run, Tokens& signature, std::span<const std::string>& words) {
    while (!signature.take(":")) {
      const bool may_be_none = signature.take("*");
      const bool is_variadic = may_be_none || signature.take("+");
      const bool exports = signature.take("$") || run.module.has_setting("export");
      const std::string_view name = signature.take_name();
      if (name.empty()) return;
      std::string value = signature.take("=") ? evaluator(run).value(signature) : may_be_none ? "" : unknown_value();
      const std::span<const std::string> given = words.first(is_variadic || words.empty() ? words.size() : 1);
      words = words.subspan(given.size());
      for (const std::string& word : given) value = &word == given.data() ? word : concat({value, " ", word});
      run.arguments.insert(run.arguments.end(), given.begin(), given.end());
      if (given.empty() && !(may_be_none && value.empty())) run.arguments.push_back(value);
      if (exports) run.exported.emplace_back(name, value);
      run.parameters[name] = std::move(value);
    }
  }

  void run_dependencies(RecipeRun& run, Tokens& signature) {
    for (;;) {
      const bool has_arguments = signature.take("(");
      std::string name(signature.take_name());
      if (name.empty()) return;
      while (signature.take("::")) name += concat({"::", signature.take_name()});
      std::vector<std::string> arguments;
      while (has_arguments && !signature.at_end() && !signature.take(")")) {
        arguments.push_back(evaluator(run).expression(signature));
      }
      std::span<const std::string> words = arguments;
      if (!call_.options.skips_dependencies) run_named(run.module, name, words);
    }
  }

  Evaluator evaluator(RecipeRun& run) {
    return {[this, &run](std::string_view name) {
              const auto parameter = run.parameters.find(name);
              return parameter != run.parameters.end() ? parameter->second : value_of(run.module, name);
            },
            [this, &run](std::string_view name, const std::vector<std::string>& arguments) {
              return function(run.module, name, arguments);
            },
            project_.budget};
  }

  std::string evaluate(Module& module, std::string_view source) {
    RecipeRun outside_recipes{module};
    Tokens tokens(source);
    return evaluator(outside_recipes).expression(tokens);
  }

  std::string value_of(Module& module, std::string_view name) {
    // It is unknown while it is evaluated, which ends a cycle.
    const auto [entry, is_new] = module.values.try_emplace(std::string(name), unknown_value());
    const auto source = module.justfile.variables.find(name);
    if (is_new && source != module.justfile.variables.end()) entry->second = evaluate(module, source->second);
    project_.budget.spend_on_text(entry->second.size() * 4, {});
    return entry->second;
  }

  std::string function(const Module& module, std::string_view name, const std::vector<std::string>& arguments) {
    if (is_one_of(name, "justfile_directory|justfile_dir")) return std::string(parent_of(root_));
    if (is_one_of(name, "source_directory|source_dir")) return std::string(parent_of(module.justfile.path));
    if (is_one_of(name, "invocation_directory|invocation_dir")) return call_.directory;
    if (is_one_of(name, "home_directory|home_dir")) return project_.variable("HOME").value_or(unknown_value());
    if (name == "justfile") return root_;
    if (name == "just_executable") return "just";
    if (name == "os") return std::string(kThisSystem);
    if (name == "quote" && arguments.size() == 1) return single_quoted(arguments[0]);
    if (!is_one_of(name, "env|env_var|env_var_or_default") || arguments.empty()) return unknown_value();
    return project_.variable(arguments[0]).value_or(arguments.size() > 1 ? arguments[1] : unknown_value(arguments[0]));
  }

  std::string directory_of(const RecipeRun& run) {
    const ByName<std::string>& attributes = run.recipe->attributes;
    if (attributes.contains("no-cd")) return call_.directory;
    const Justfile& justfile = run.module.justfile;
    std::string directory(parent_of(justfile.path));
    if (justfile.path == root_ && !call_.working_directory.empty())
      directory = path_from(call_.directory, call_.working_directory);
    if (const auto setting = justfile.settings.find("working-directory"); setting != justfile.settings.end()) {
      directory = path_from(directory, evaluate(run.module, setting->second));
    }
    const auto own = attributes.find("working-directory");
    return own == attributes.end() ? directory : path_from(directory, own->second);
  }

  void interpolate(RecipeRun& run, Span line, MappedText& script) {
    const std::string_view text = run.recipe->text.substr(0, line.end);
    for (std::size_t at = line.start; at < line.end;) {
      const std::size_t open = std::min(text.find("{{", at), line.end);
      script.copy(text, {at, open});
      if (open == line.end) break;
      if (text.substr(open).starts_with("{{{{")) {
        script.append("{{", {open, at = open + 4});
        continue;
      }
      Tokens tokens(text.substr(open + 2));
      const std::string value = evaluator(run).expression(tokens);
      at = std::min(text.find("}}", line.end - tokens.rest().size()), line.end - 2) + 2;
      script.append(value, {open, at});
    }
  }

  /// The program that is given the recipe's text.
  std::string interpreter_of(RecipeRun& run, std::string_view first_line) {
    if (first_line.starts_with("#!")) return std::string(first_line.substr(2));
    const auto script = run.recipe->attributes.find("script");
    const bool is_script = script != run.recipe->attributes.end();
    if (is_script && !script->second.empty()) return script->second;
    const ByName<std::string_view>& settings = run.module.justfile.settings;
    const auto shell = settings.find(is_script ? "script-interpreter" : "shell");
    return shell == settings.end() || shell->second.empty() ? "sh" : evaluate(run.module, shell->second.substr(1));
  }

  void add_body(RecipeRun& run) {
    const Recipe& recipe = *run.recipe;
    if (recipe.body.empty()) return;
    const auto view = [&](Span line) { return line.of(recipe.text); };
    if (!starts_a_shell(interpreter_of(run, view(recipe.body.front())))) return;
    Step blank{.file = recipe.file, .directory = directory_of(run)};
    for (const auto& [name, source] : run.module.justfile.variables) {
      project_.budget.spend(1, {});
      const bool exports = run.module.has_setting("export") || run.module.justfile.exported.contains(name);
      if (exports) blank.environment.emplace_back(name, value_of(run.module, name));
    }
    blank.environment.insert(blank.environment.end(), run.exported.begin(), run.exported.end());
    if (run.module.has_setting("positional-arguments") || recipe.attributes.contains("positional-arguments")) {
      blank.arguments = run.arguments;
    }
    const bool is_one_script = view(recipe.body.front()).starts_with("#!") || recipe.attributes.contains("script");
    bool continues = false;
    for (Span line : recipe.body) {
      if (continues) {
        steps_.back().script.append("\n", {line.start, line.start});
      } else {
        line.start += std::min(view(line).find_first_not_of("@- \t"), line.size());
        if (line.size() == 0) continue;
        project_.budget.spend(weight_of(blank), {});
        steps_.push_back(blank);
      }
      interpolate(run, line, steps_.back().script);
      continues = is_one_script || view(line).ends_with('\\');
    }
  }

  const TaskCall& call_;
  Project& project_;
  std::string root_;
  std::map<std::string, Module> modules_;
  std::set<std::pair<const Recipe*, std::vector<std::string>>> done_;
  std::vector<Step> steps_;
};

}  // namespace
}  // namespace just

std::vector<Step> plan_just(const TaskCall& call, Project& project) { return just::Just(call, project).plan(); }

std::vector<Step> steps_in_justfile(const std::string& path, Project& project) {
  const TaskCall call{.directory = std::string(parent_of(path))};
  return just::Just(call, project).all_steps(path);
}

}  // namespace argvet::tasks
