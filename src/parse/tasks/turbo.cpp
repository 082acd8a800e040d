#include <algorithm>
#include <set>

#include "base/text.hpp"
#include "parse/tasks/packages.hpp"
#include "paths/paths.hpp"

// Turborepo: a task is the script of that name in each package, after those that turbo.json says it depends on.
namespace argvet::tasks {
namespace {

class TurboRun {
 public:
  TurboRun(TaskCall call, Project& project)
      : call_(std::move(call)), project_(project), packages_(workspace_packages(call_.directory, project)) {}

  std::vector<Step> plan() {
    if (packages_.empty()) return {};
    const Package& root = packages_.front();
    const DataNode config = project_.read_data(project_.find_in(root.folder, "turbo.json|turbo.jsonc"));
    tasks_ = config["tasks"] ? config["tasks"] : config["pipeline"];
    const bool is_unfiltered = call_.packages.empty();
    if (is_unfiltered) call_.packages.push_back(own_package());
    for (const std::string& task : call_.operands) {
      if (contains(task, '#')) {
        run_reference(root, task, call_.forwarded);
        continue;
      }
      for (const Package* package : chosen_packages(packages_, call_, project_.budget))
        run(*package, task, call_.forwarded);
      if (is_unfiltered && tasks_["//#" + task]) run(root, task, call_.forwarded);
    }
    return std::move(steps_);
  }

 private:
  /// Started inside a package, turbo keeps to it.
  std::string own_package() const {
    const auto holds = [&](const Package& package) { return is_within(call_.directory, package.folder); };
    const auto own = std::find_if(packages_.rbegin(), packages_.rend() - 1, holds);
    return own == packages_.rend() - 1 ? "*" : own->folder;
  }

  /// "task" in the same package, "^task" in its dependencies, or "package#task".
  void run_reference(const Package& package, std::string_view task, const std::vector<std::string>& arguments) {
    const std::size_t hash = task.find('#');
    if (hash == npos && !task.starts_with('^')) return run(package, task, arguments);
    project_.budget.spend(8 * packages_.size(), {});
    for (const Package& other : packages_) {
      if (hash == npos ? package.depends_on(other) : name_of(other) == task.substr(0, hash)) {
        run(other, task.substr(hash == npos ? 1 : hash + 1), arguments);
      }
    }
  }

  std::string_view name_of(const Package& package) const {
    return &package == packages_.data() ? "//" : package.name();
  }

  void run(const Package& package, std::string_view task, const std::vector<std::string>& arguments) {
    const Budget::Level level(project_.budget, {});
    if (!done_.emplace(&package, task).second) return;
    project_.budget.spend(20 + tasks_.items.size(), {});
    const DataNode& own = tasks_[concat({name_of(package), "#", task})];
    for (const DataNode& dependency : (own ? own : tasks_[task])["dependsOn"].as_list()) {
      if (!call_.options.skips_dependencies) run_reference(package, dependency.text(), {});
    }
    package.add_script(task, arguments, steps_);
  }

  TaskCall call_;
  Project& project_;
  std::vector<Package> packages_;
  DataNode tasks_;
  std::set<std::pair<const Package*, std::string>> done_;
  std::vector<Step> steps_;
};

}  // namespace

std::vector<Step> plan_turbo(const TaskCall& call, Project& project) { return TurboRun(call, project).plan(); }

}  // namespace argvet::tasks
