#include "front/scan/task_snippets.hpp"

#include <string>

#include "base/text.hpp"
#include "front/scan/script_findings.hpp"
#include "parse/tasks/task.hpp"
#include "paths/paths.hpp"

namespace argvet {
namespace {

/// A project of which only one file can be read.
class LoneFile : public tasks::Project {
 public:
  LoneFile(std::string_view text, std::string file, Budget& work) : Project(work), path(std::move(file)), text_(text) {}

  std::optional<std::string_view> read(const std::string& asked) override {
    return asked == path ? std::optional(text_) : std::nullopt;
  }
  bool exists(const std::string& /*path*/) override { return true; }
  std::vector<std::string> folders_in(const std::string& /*folder*/) override { return {}; }
  std::optional<std::string> variable(std::string_view /*name*/) override { return std::nullopt; }

  const std::string path;

 private:
  std::string_view text_;
};

std::vector<tasks::Step> steps_in(LoneFile& file, FileKind kind) {
  switch (kind) {
    case FileKind::makefile: return tasks::steps_in_makefile(file.path, file);
    case FileKind::justfile: return tasks::steps_in_justfile(file.path, file);
    case FileKind::taskfile: return tasks::steps_in_taskfile(file.path, file);
    case FileKind::mise_config: return tasks::steps_in_mise_config(file.path, file);
    case FileKind::package_json: return tasks::steps_in_package_json(file.path, file);
    case FileKind::github_workflow: return tasks::steps_in_github_workflow(file.path, file);
    case FileKind::gitlab_pipeline: return tasks::steps_in_gitlab_pipeline(file.path, file);
    case FileKind::dockerfile: return tasks::steps_in_dockerfile(file.path, file);
    default: return {};
  }
}

/// The step's script after commands that set its folder and variables, with a parameter for each marker.
MappedText as_shell_text(const tasks::Step& step) {
  const std::string_view script = step.script.text;
  const std::size_t start = step.script.origin_of({0, 0}).start;
  MappedText text;
  if (!step.directory.empty()) {
    const std::string folder = tasks::is_known(step.directory) ? single_quoted(step.directory) : R"("${unknown:?}")";
    text.append(concat({"cd -- ", folder, " || exit\n"}), {start, start});
  }
  for (const auto& [name, value] : step.environment) {
    if (!is_name(name) || !tasks::is_known(value)) continue;
    text.append(concat({"export ", name, "=", single_quoted(value), "\n"}), {start, start});
  }
  // Each gets a name of its own, since two unknown parts need not have the same value.
  int unknowns = 0;
  tasks::for_each_part(
      script, [&](Span span) { text.copy(step.script, span); },
      [&](Span span, std::string_view name) {
        // Only a variable that nothing in the file sets may be empty, like one in a script.
        const std::string parameter =
            name.empty() ? concat({"unknown", std::to_string(++unknowns), ":?"}) : std::string(name);
        text.append(concat({"${", parameter, "}"}), step.script.origin_of(span));
      });
  text.append_made_up("\n");
  return text;
}

}  // namespace

std::vector<Snippet> task_snippets_in(std::string_view file, FileKind kind, std::string_view folder) {
  if (const std::size_t nul = file.find('\0'); nul != npos) {
    throw Unreadable(Unreadable::kHoldsNul, "It holds a NUL byte.", {nul, nul + 1});
  }
  const MappedText plain = with_plain_line_ends(file);
  Budget budget(kFileLimits);
  // The extension chooses the reader.
  LoneFile project(plain.text, normal_path(folder, kind == FileKind::mise_config ? "mise.toml" : "file"), budget);
  std::vector<Snippet> snippets;
  try {
    for (const tasks::Step& step : steps_in(project, kind)) {
      if (trim(step.script.text).empty()) continue;
      MappedText text = as_shell_text(step);
      snippets.push_back({std::move(text.text), text.map.through(plain.map)});
      snippets.back().should_parse = tasks::is_known(step.script.text);
    }
    if (project.broken) throw Unreadable(project.broken->error);
  } catch (Unreadable& error) {
    error.span = plain.origin_of(error.span);
    throw;
  }
  return snippets;
}

}  // namespace argvet
