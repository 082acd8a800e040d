#include <algorithm>
#include <array>
#include <map>

#include "flow/walk/walker.hpp"
#include "parse/tasks/task.hpp"
#include "paths/paths.hpp"
#include "programs/describe.hpp"

// Finds the commands that a task runner would run. parse/tasks reads its files.
namespace argvet::flow {
namespace {

/// With a marker for each part that is not known.
std::string marked_text(const Word& word) {
  std::string text;
  for (const Part& part : word.parts) text += part.kind == Part::Kind::literal ? part.text : tasks::unknown_value();
  return text;
}

std::vector<std::string> marked_texts(std::span<const Word> words) {
  std::vector<std::string> texts;
  for (const Word& word : words) texts.push_back(marked_text(word));
  return texts;
}

Word word_of_marked(Arena& arena, std::string_view marked) {
  const std::string_view text = arena.keep_text(marked);
  List<Word> parts(arena);
  tasks::for_each_part(
      text, [&](Span span) { parts.add(literal_word(arena, span.of(text), {})); },
      [&](Span /*span*/, std::string_view name) {
        parts.add(unknown_word(arena, {.splits = true, .name = name},
                               arena.join({"$(", name.empty() ? "…" : name, ")"}), {}));
      });
  return join(arena, parts.items(), "");
}

/// The files and variables as they will be when the runner starts: the line may have changed them.
class LaunchedProject : public tasks::Project {
 public:
  LaunchedProject(Walker& walker, const State& state, const Context& context)
      : Project(walker.budget), walker_(walker), state_(state), context_(context) {}

  std::optional<std::string_view> read(const std::string& path) override {
    const auto [entry, is_new] = files_.try_emplace(path);
    if (is_new && tasks::is_known(path)) entry->second = load(path);
    return entry->second;
  }

  bool exists(const std::string& path) override {
    budget.spend(cost::kFileRead, {});
    return walker_.workspace != nullptr && tasks::is_known(path) &&
           walker_.workspace->entry_at(path) != Workspace::Entry::missing;
  }

  std::vector<std::string> folders_in(const std::string& folder) override {
    budget.spend(cost::kFileRead, {});
    std::vector<std::string> names;
    if (walker_.workspace == nullptr || !tasks::is_known(folder)) return names;
    for (Workspace::Child& child : walker_.workspace->children_of(folder).value_or(std::vector<Workspace::Child>())) {
      if (child.entry == Workspace::Entry::directory) names.push_back(std::move(child.name));
    }
    return names;
  }

  std::optional<std::string> variable(std::string_view name) override {
    const Variable* own = state_.variables.find(name);
    const bool is_inherited = name == "HOME" || (own != nullptr && own->exported) ||
                              std::ranges::count(context_.environment, name, &Assignment::name) > 0;
    if (!is_inherited) return std::nullopt;
    const std::optional<Word> value = inherited_value(walker_, name, state_, context_);
    return value ? marked_text(*value) : tasks::unknown_value();
  }

  /// The line in its file of each line of the step's script.
  std::span<const std::size_t> lines_of(const tasks::Step& step) {
    const LineIndex& index = indexes_.try_emplace(step.file, read(step.file).value_or("")).first->second;
    List<std::size_t> lines(walker_.arena);
    for (std::size_t at = 0; at <= step.script.text.size(); at = line_from(step.script.text, at).end + 1) {
      lines.add(index.position_of(step.script.origin_of({at, at}).start).line);
    }
    return lines.items();
  }

 private:
  std::optional<std::string> load(const std::string& path) {
    const Word* name = walker_.arena.keep(literal_word(walker_.arena, walker_.arena.keep_text(path), {}));
    const Word text = with_known_text(walker_, code_from_file(Language::shell, *name), state_, context_).text;
    if (text.leading_unknown() != nullptr) return std::nullopt;
    if (contains(text.text, '\0'))
      throw Unreadable(Unreadable::kHoldsNul, concat({base_name(path), " holds a NUL byte."}), {});
    const std::size_t most = budget.limits().text_bytes;
    if (text.text.size() > most) throw past_limit(most, concat({"bytes in ", base_name(path)}), "text_bytes", {});
    return marked_text(text);
  }

  Walker& walker_;
  const State& state_;
  const Context& context_;
  std::map<std::string, std::optional<std::string>> files_;
  std::map<std::string, LineIndex> indexes_;
};

std::vector<tasks::Step> plan(const TaskLaunch& launch, std::string_view directory, tasks::Project& project) {
  constexpr std::array kPlanners{tasks::plan_package_script, tasks::plan_make, tasks::plan_just,
                                 tasks::plan_taskfile,       tasks::plan_mise, tasks::plan_turbo};
  const tasks::TaskCall call{
      .directory = std::string(directory),
      .files = marked_texts(launch.files),
      .operands = marked_texts(launch.operands),
      .forwarded = marked_texts(launch.forwarded),
      .packages = marked_texts(launch.packages),
      .working_directory = launch.working_directory != nullptr ? marked_text(*launch.working_directory) : "",
      .options = launch.options};
  return kPlanners[static_cast<std::size_t>(launch.runner)](call, project);
}

}  // namespace

std::vector<TaskScript> find_task_scripts(Walker& walker, const TaskLaunch& launch, const State& state,
                                          const Context& context) {
  std::vector<TaskScript> scripts;
  if (context.machine != Machine::local || !state.directory->path.fixed()) return scripts;
  // There is no file to read but those that the line writes.
  if (walker.workspace == nullptr &&
      std::ranges::all_of(walker.trace.effects, [](const Effect& effect) { return effect.content == nullptr; }))
    return scripts;
  Arena& arena = walker.arena;
  const std::string_view cwd = walker.request.environment.cwd;
  LaunchedProject project(walker, state, context);
  for (const tasks::Step& step : plan(launch, state.directory->path.text, project)) {
    List<Assignment> environment(arena);
    environment.add_all(context.environment);
    for (const auto& [name, value] : step.environment)
      environment.add({arena.keep_text(name), word_of_marked(arena, value)});
    List<Word> argv(arena);
    argv.add(literal_word(arena, "sh", {}));
    for (const std::string& argument : step.arguments) argv.add(word_of_marked(arena, argument));
    List<std::string_view> products(arena);
    for (const std::string& product : step.products) products.add(arena.keep_text(product));
    const std::string_view path = arena.keep_text(step.file);
    const bool is_below_cwd = cwd != "/" && is_below(path, cwd);
    scripts.push_back({.text = word_of_marked(arena, step.script.text),
                       .file = {.name = path.substr(is_below_cwd ? cwd.size() + 1 : 0),
                                .lines = project.lines_of(step),
                                .products = products.items()},
                       .directory = word_of_marked(arena, step.directory),
                       .environment = environment.items(),
                       .argv = argv.items()});
  }
  if (const auto& broken = project.broken) {
    walker.trace.unread_scripts.push_back(
        {arena.join({broken->path, ": ", broken->error.detail, "."}), context.launcher});
  }
  return scripts;
}

}  // namespace argvet::flow
