#include <algorithm>

#include "base/text.hpp"
#include "parse/tasks/template.hpp"
#include "paths/paths.hpp"

// The scripts in CI configuration and in package.json. Only `scan` and `lsp` read these whole.
namespace argvet::tasks {
namespace {

MappedText with_unknown_expressions(const DataNode& node, std::string_view open) {
  return with_expressions_replaced(node.scalar, open, unknown_value());
}

const DataNode& setting_of(std::string_view name, const DataNode& step, const DataNode& job, const DataNode& workflow) {
  if (step[name]) return step[name];
  return (job["defaults"]["run"][name] ? job : workflow)["defaults"]["run"][name];
}

std::string_view shell_of(const DataNode& step, const DataNode& job, const DataNode& workflow) {
  if (const DataNode& shell = setting_of("shell", step, job, workflow)) return shell.text();
  const auto is_windows = [](const DataNode& label) { return contains(lower_case(label.text()), "windows"); };
  return std::ranges::any_of(job["runs-on"].as_list(), is_windows) ? "pwsh" : "bash";
}

void add_job(const DataNode& job, const DataNode& workflow, Budget& budget, std::vector<Step>& steps) {
  for (const DataNode& entry : job["steps"].as_list()) {
    budget.spend(cost::search(job.items.size() + workflow.items.size()), {});
    const std::string_view shell = shell_of(entry, job, workflow);
    if (!entry["run"].is_scalar() || !(contains(shell, "${{") || starts_a_shell(shell))) continue;
    Step& step = steps.emplace_back(Step{with_unknown_expressions(entry["run"], "${{")});
    step.directory = with_unknown_expressions(setting_of("working-directory", entry, job, workflow), "${{").text;
    for (const DataNode* owner : {&workflow, &job, &entry}) {
      for (const DataNode& variable : (*owner)["env"].items) {
        step.environment.emplace_back(variable.key, with_unknown_expressions(variable, "${{").text);
      }
    }
    budget.spend(weight_of(step), {});
  }
}

/// The lines of a job's script go to one shell. Their lists may be nested.
void add_gitlab_lines(const DataNode& lines, MappedText& script) {
  for (const DataNode& line : lines.items) add_gitlab_lines(line, script);
  if (lines.text().empty()) return;
  script.copy(lines.scalar, {0, lines.text().size()});
  script.append_made_up("\n");
}

}  // namespace

std::vector<Step> steps_in_github_workflow(const std::string& path, Project& project) {
  const DataNode workflow = read_yaml(project.read(path).value_or(""), project.budget);
  std::vector<Step> steps;
  for (const DataNode& job : workflow["jobs"].items) add_job(job, workflow, project.budget, steps);
  // A composite action has its steps here.
  add_job(workflow["runs"], workflow, project.budget, steps);
  return steps;
}

std::vector<Step> steps_in_gitlab_pipeline(const std::string& path, Project& project) {
  const DataNode pipeline = read_yaml(project.read(path).value_or(""), project.budget);
  std::vector<Step> steps;
  const auto add_scripts = [&](const DataNode& job) {
    for (const std::string_view key : {"before_script", "script", "after_script"}) {
      if (job[key]) add_gitlab_lines(job[key], steps.emplace_back().script);
    }
  };
  add_scripts(pipeline);
  std::ranges::for_each(pipeline.items, add_scripts);
  return steps;
}

std::vector<Step> steps_in_package_json(const std::string& path, Project& project) {
  const DataNode manifest = read_json(project.read(path).value_or(""), project.budget);
  const DataNode& scripts = manifest["scripts"];
  if (manifest.kind != DataNode::Kind::table) throw Unreadable(Unreadable::kUnparsable, "It is no JSON object", {});
  if (scripts.is_scalar() && scripts.text() != "null")
    throw Unreadable(Unreadable::kUnparsable, "Its \"scripts\" is no object", {});
  std::vector<Step> steps;
  for (const DataNode& script : manifest["scripts"].items)
    steps.push_back({script.scalar, path, std::string(parent_of(path))});
  return steps;
}

}  // namespace argvet::tasks
