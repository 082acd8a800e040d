#include <algorithm>
#include <set>
#include <utility>

#include "base/text.hpp"
#include "parse/tasks/template.hpp"
#include "paths/glob.hpp"
#include "paths/paths.hpp"

namespace argvet::tasks {
namespace {

/// In each folder, the first of these that has a task counts.
constexpr std::string_view kMiseFiles =
    "mise.local.toml|.mise.local.toml|mise.toml|.mise.toml|mise/config.toml|.mise/config.toml|.config/mise.toml|"
    ".config/mise/config.toml";
constexpr std::string_view kMiseTaskFolders = "mise-tasks|.mise-tasks|mise/tasks|.mise/tasks|.config/mise/tasks";

class MiseRun {
 public:
  MiseRun(const TaskCall& call, Project& project) : call_(call), project_(project) {}

  std::vector<Step> all_steps(const std::string& path) {
    add_config(path, call_.directory);
    for (const Config& config : configs_) {
      for (const DataNode& task : config.data["tasks"].items) run({std::string(task.key)});
    }
    return std::move(steps_);
  }

  std::vector<Step> plan() {
    for (const std::string_view folder : path_and_parents(call_.directory)) {
      for (const std::string_view name : Split(kMiseFiles, '|')) add_config(path_from(folder, name), folder);
    }
    std::vector<std::string> words;
    for (const std::string& operand : call_.operands) {
      if (operand == ":::") {
        run(std::exchange(words, {}));
      } else if (operand != "--") {
        words.push_back(operand);
      }
    }
    run(words);
    return std::move(steps_);
  }

 private:
  struct Config {
    std::string path;
    std::string root;
    DataNode data;
  };

  void add_config(const std::string& path, std::string_view root) {
    if (DataNode data = project_.read_data(path)) configs_.push_back({path, std::string(root), std::move(data)});
  }

  /// `words` are a task's name or a pattern of names, and the arguments.
  void run(std::vector<std::string> words) {
    const Budget::Level level(project_.budget, {});
    if (!done_.insert(words).second) return;
    const std::string pattern = words.empty() ? "default" : words.front();
    if (!words.empty()) words.erase(words.begin());
    std::set<std::string_view> found;
    for (const Config& config : configs_) {
      project_.budget.spend(config.data["tasks"].items.size(), {});
      for (const DataNode& task : config.data["tasks"].items) {
        const bool is_alias = std::ranges::count(task["alias"].as_list(), pattern, &DataNode::text) > 0;
        if ((is_alias || glob_matches(pattern, task.key)) && found.insert(task.key).second)
          run_task(config, task, words);
      }
    }
    if (found.empty()) run_file_task(pattern, words);
  }

  /// The task `db:reset` may be the script mise-tasks/db/reset.
  void run_file_task(std::string name, const std::vector<std::string>& arguments) {
    std::ranges::replace(name, ':', '/');
    std::string files;
    for (const std::string_view folder : Split(kMiseTaskFolders, '|')) {
      for (const std::string_view end : {"", ".sh", "/_default"}) files += concat({folder, "/", name, end, "|"});
    }
    for (const std::string_view root : path_and_parents(call_.directory)) {
      if (const std::string path = project_.find_in(root, files); !path.empty()) {
        return add_script_file(path, {.directory = std::string(root), .arguments = arguments});
      }
    }
  }

  void add_script_file(const std::string& path, Step step) {
    const std::string_view text = project_.read(path).value_or("");
    step.file = path;
    step.script.copy(text, {0, text.size()});
    add_if_shell(std::move(step), "");
  }

  void add_if_shell(Step step, std::string_view shell) {
    const std::string_view text = trim(step.script.text);
    if (!starts_a_shell(text.starts_with("#!") ? text.substr(2, text.find('\n') - 2) : shell)) return;
    project_.budget.spend(weight_of(step), {});
    steps_.push_back(std::move(step));
  }

  MappedText render(const DataNode& node, const Config& config, const DataNode& task) {
    const Budget::Level level(project_.budget, {});
    const auto value_of = [&](std::string_view expression) {
      if (expression == "config_root") return config.root;
      if (expression == "cwd") return call_.directory;
      if (!matches_one_of(expression, "vars.*|env.*")) return unknown_value();
      const std::string_view table = expression.substr(0, expression.find('.'));
      const std::string_view name = expression.substr(table.size() + 1);
      const DataNode& value = task[table][name] ? task[table][name] : config.data[table][name];
      if (value.is_scalar() && &value != &node) return render(value, config, task).text;
      return table == "env" ? project_.variable(name).value_or(unknown_value(name)) : unknown_value();
    };
    return rendered(node.scalar, value_of, project_.budget);
  }

  /// Each is "name arguments…", or a table with `task` and `args`.
  void run_all(std::span<const DataNode> references) {
    for (const DataNode& reference : references) {
      std::vector<std::string> words;
      for (const std::string_view word :
           Split(reference.is_scalar() ? reference.text() : reference["task"].text(), ' ')) {
        const bool sets_variable = words.empty() && contains(word, '=');
        if (!word.empty() && !sets_variable) words.emplace_back(contains(word, "{{") ? unknown_value() : word);
      }
      for (const DataNode& argument : reference["args"].as_list()) words.emplace_back(argument.text());
      if (!words.empty()) run(words);
      run_all(reference["tasks"].as_list());
    }
  }

  void run_task(const Config& config, const DataNode& task, const std::vector<std::string>& arguments) {
    if (!call_.options.skips_dependencies) run_all(task["depends"].as_list());
    Step blank{.file = config.path, .directory = path_from(config.root, render(task["dir"], config, task).text)};
    for (const DataNode* table : {&config.data["env"], &task["env"]}) {
      for (const DataNode& variable : table->items) {
        if (variable.is_scalar()) blank.environment.emplace_back(variable.key, render(variable, config, task).text);
      }
    }
    const std::span<const DataNode> scripts = (task.kind == DataNode::Kind::table ? task["run"] : task).as_list();
    for (const DataNode& script : scripts) {
      if (!script.is_scalar()) {
        run_all({&script, 1});
        continue;
      }
      Step step = blank;
      step.script = render(script, config, task);
      // The last script gets the arguments, unless the task declares its own.
      if (&script == &scripts.back() && !task["usage"] && !matches_one_of(script.text(), "*arg(*|*option(*|*flag(*")) {
        const bool has_shebang = trim(script.text()).starts_with("#!");
        if (has_shebang) step.arguments = arguments;
        if (!has_shebang) step.script.append_made_up(quoted_words(arguments));
      }
      add_if_shell(std::move(step), task["shell"].text());
    }
    blank.arguments = arguments;
    if (task["file"]) add_script_file(path_from(config.root, render(task["file"], config, task).text), blank);
    if (!call_.options.skips_dependencies) run_all(task["depends_post"].as_list());
  }

  const TaskCall& call_;
  Project& project_;
  /// The nearest first.
  std::vector<Config> configs_;
  std::set<std::vector<std::string>> done_;
  std::vector<Step> steps_;
};

}  // namespace

std::vector<Step> plan_mise(const TaskCall& call, Project& project) { return MiseRun(call, project).plan(); }

std::vector<Step> steps_in_mise_config(const std::string& path, Project& project) {
  const TaskCall call{.directory = std::string(parent_of(path)), .options = {.skips_dependencies = true}};
  return MiseRun(call, project).all_steps(path);
}

}  // namespace argvet::tasks
