#include <algorithm>
#include <map>
#include <set>
#include <tuple>

#include "base/text.hpp"
#include "parse/tasks/template.hpp"
#include "paths/glob.hpp"
#include "paths/paths.hpp"

// Task (taskfile.dev).
namespace argvet::tasks {
namespace {

constexpr std::string_view kTaskfileNames =
    "Taskfile.yml|taskfile.yml|Taskfile.yaml|taskfile.yaml|Taskfile.dist.yml|taskfile.dist.yml|Taskfile.dist.yaml|"
    "taskfile.dist.yaml";

bool has_alias(const DataNode& entry, std::string_view name) {
  return std::ranges::any_of(entry["aliases"].as_list(), [&](const DataNode& alias) { return alias.text() == name; });
}

bool is_only_for_windows(const DataNode& entry) {
  const auto is_windows = [](const DataNode& platform) { return platform.text().starts_with("windows"); };
  return entry["platforms"] && std::ranges::all_of(entry["platforms"].as_list(), is_windows);
}

class TaskfileRun {
 public:
  TaskfileRun(const TaskCall& call, Project& project) : call_(call), project_(project) {}

  std::vector<Step> plan() {
    std::vector<std::string> names;
    for (const std::string& operand : call_.operands) {
      const std::size_t equals = operand.find('=');
      if (equals == npos) names.push_back(operand);
      if (equals != npos) overrides_[operand.substr(0, equals)] = operand.substr(equals + 1);
    }
    if (names.empty()) names.emplace_back("default");
    open_root(call_.files.empty() ? project_.find_upward(call_.directory, kTaskfileNames)
                                  : file_at(path_from(call_.directory, call_.files.back())));
    for (const std::string& name : names) run(root_, name, {});
    return std::move(steps_);
  }

  std::vector<Step> all_steps(const std::string& path) {
    files_[path] = read_yaml(project_.read(path).value_or(""), project_.budget);
    open_root(path);
    for (const DataNode& task : (*root_.data)["tasks"].items) run_task(root_, task, {});
    return std::move(steps_);
  }

 private:
  using Values = std::map<std::string, std::string, std::less<>>;

  /// A Taskfile as one `includes` entry brings it in.
  struct Namespace {
    std::string path;
    const DataNode* data = nullptr;
    std::string directory;
    Values values;
    Variables environment;
  };

  std::string file_at(const std::string& path) {
    return project_.read(path) ? path : project_.find_in(path, kTaskfileNames);
  }

  void open_root(const std::string& path) {
    const std::string folder(parent_of(path));
    root_ = {.path = path, .directory = call_.working_directory.empty() ? folder : call_.directory};
    root_.values = {{"ROOT_DIR", folder},
                    {"USER_WORKING_DIR", call_.directory},
                    {"TASK_EXE", "task"},
                    {"CLI_ARGS", std::string(trim(quoted_words(call_.forwarded)))}};
    root_.values.insert(overrides_.begin(), overrides_.end());
    load(root_);
  }

  void load(Namespace& file) {
    const auto [entry, is_new] = files_.try_emplace(file.path);
    if (is_new) entry->second = project_.read_data(file.path);
    file.data = &entry->second;
    file.values["TASKFILE_DIR"] = parent_of(file.path);
    export_all((*file.data)["env"], file.values, file.environment);
    file.values.insert(file.environment.begin(), file.environment.end());
    for (const DataNode& variable : (*file.data)["vars"].items) {
      if (!overrides_.contains(variable.key)) file.values[variable.key] = text_of(variable, file.values);
    }
  }

  /// `.NAME`, `.NAME | default "text"` or `default "text" .NAME`.
  std::string evaluate(std::string_view expression, const Values& values) {
    const Budget::Level level(project_.budget, {});
    if (expression.size() > 1 && contains("\"`", expression[0]) &&
        expression.find(expression[0], 1) + 1 == expression.size()) {
      return std::string(expression.substr(1, expression.size() - 2));
    }
    std::string_view name = expression;
    std::optional<std::string> fallback;
    if (const std::size_t bar = expression.find('|');
        bar != npos && trim(expression.substr(bar + 1)).starts_with("default ")) {
      name = trim(expression.substr(0, bar));
      fallback = evaluate(trim(expression.substr(expression.find("default ", bar) + 8)), values);
    } else if (expression.starts_with("default ")) {
      name = expression.substr(expression.rfind(' ') + 1);
      fallback = evaluate(trim(expression.substr(7, expression.rfind(' ') - 7)), values);
    }
    if (!name.starts_with('.') || !is_name(name.substr(1))) return unknown_value();
    name.remove_prefix(1);
    const auto found = values.find(name);
    const std::optional<std::string> value = found != values.end() ? found->second : project_.variable(name);
    return value && (!value->empty() || !fallback) ? *value : fallback.value_or(unknown_value());
  }

  MappedText render(const DataNode& node, const Values& values) {
    return rendered(
        node.scalar, [&](std::string_view expression) { return evaluate(expression, values); }, project_.budget);
  }

  /// A value that a command gives, with `sh:`, is unknown.
  std::string text_of(const DataNode& node, const Values& values) {
    return node && !node.is_scalar() ? unknown_value() : render(node, values).text;
  }

  /// The variables that the command line set stay as they are.
  void export_all(const DataNode& table, const Values& values, Variables& environment) {
    for (const DataNode& variable : table.items) {
      environment.emplace_back(variable.key, project_.variable(variable.key).value_or(text_of(variable, values)));
    }
  }

  void spend_on_copy(const Values& values) {
    for (const auto& [name, value] : values) project_.budget.spend(8 + (name.size() + value.size()) / 8, {});
  }

  Namespace included(const Namespace& outer, const DataNode& entry) {
    spend_on_copy(outer.values);
    Namespace inner = outer;
    const std::string_view folder = parent_of(outer.path);
    inner.path = file_at(path_from(folder, text_of(entry.is_scalar() ? entry : entry["taskfile"], outer.values)));
    if (entry["dir"]) inner.directory = path_from(folder, text_of(entry["dir"], outer.values));
    for (const DataNode& variable : entry["vars"].items) inner.values[variable.key] = text_of(variable, outer.values);
    load(inner);
    return inner;
  }

  bool run(const Namespace& file, std::string_view name, const Values& given) {
    const Budget::Level level(project_.budget, {});
    const std::vector<DataNode>& tasks = (*file.data)["tasks"].items;
    project_.budget.spend(tasks.size(), {});
    auto task =
        std::ranges::find_if(tasks, [&](const DataNode& each) { return each.key == name || has_alias(each, name); });
    if (task == tasks.end())
      task = std::ranges::find_if(tasks, [&](const DataNode& each) { return glob_matches(each.key, name); });
    if (task != tasks.end()) {
      run_task(file, *task, given);
      return true;
    }
    const std::size_t colon = name.find(':');
    return std::ranges::any_of((*file.data)["includes"].items, [&](const DataNode& entry) {
      if (entry["flatten"].text() == "true") return run(included(file, entry), name, given);
      if (entry.key != name.substr(0, colon) && !has_alias(entry, name.substr(0, colon))) return false;
      return run(included(file, entry), colon == npos ? "default" : name.substr(colon + 1), given);
    });
  }

  /// `reference` is a task's name, or a table with `task` and `vars`.
  void call_task(const Namespace& file, const DataNode& reference, const Values& values) {
    const std::string name = text_of(reference.is_scalar() ? reference : reference["task"], values);
    Values given;
    for (const DataNode& variable : reference["vars"].items) given[variable.key] = text_of(variable, values);
    run(name.starts_with(':') ? root_ : file, std::string_view(name).substr(name.starts_with(':') ? 1 : 0), given);
  }

  void run_task(const Namespace& file, const DataNode& task, const Values& given) {
    spend_on_copy(file.values);
    Values values = given;
    values.insert(file.values.begin(), file.values.end());
    if (is_only_for_windows(task) || !done_.emplace(&task, file.directory, values).second) return;
    values["TASK"] = task.key;
    for (const DataNode& variable : task["vars"].items) values[variable.key] = text_of(variable, values);
    Step blank{.file = file.path,
               .directory = path_from(file.directory, text_of(task["dir"], values)),
               .environment = file.environment};
    export_all(task["env"], values, blank.environment);
    for (const DataNode& dependency : task["deps"].as_list()) call_task(file, dependency, values);
    const DataNode& commands = task.kind != DataNode::Kind::table ? task : task["cmd"] ? task["cmd"] : task["cmds"];
    for (const DataNode& entry : commands.as_list()) {
      const DataNode& command = entry["defer"] ? entry["defer"] : entry;
      if (is_only_for_windows(command)) continue;
      if (command["task"]) {
        call_task(file, command, values);
        continue;
      }
      project_.budget.spend(weight_of(blank), {});
      steps_.emplace_back(blank).script = render(command.is_scalar() ? command : command["cmd"], values);
    }
  }

  const TaskCall& call_;
  Project& project_;
  Values overrides_;
  std::map<std::string, DataNode> files_;
  Namespace root_;
  std::set<std::tuple<const DataNode*, std::string, Values>> done_;
  std::vector<Step> steps_;
};

}  // namespace

std::vector<Step> plan_taskfile(const TaskCall& call, Project& project) { return TaskfileRun(call, project).plan(); }

std::vector<Step> steps_in_taskfile(const std::string& path, Project& project) {
  const TaskCall call{.directory = std::string(parent_of(path))};
  return TaskfileRun(call, project).all_steps(path);
}

}  // namespace argvet::tasks
