#include "parse/tasks/task.hpp"

#include "base/text.hpp"
#include "parse/shebang.hpp"
#include "paths/paths.hpp"

namespace argvet::tasks {

std::string unknown_value(std::string_view variable) {
  constexpr std::string_view kNul("\0", 1);
  return concat({kNul, is_name(variable) ? variable : "", kNul});
}

std::size_t weight_of(const Step& step) {
  std::size_t bytes = sizeof step + step.script.text.size() + step.directory.size();
  for (const auto& [name, value] : step.environment) bytes += 2 * sizeof(std::string) + name.size() + value.size();
  for (const std::string& argument : step.arguments) bytes += sizeof(std::string) + argument.size();
  return bytes / 8;
}

std::string Project::find_in(std::string_view folder, std::string_view names) {
  for (const std::string_view name : Split(names, '|')) {
    if (std::string path = path_from(folder, name); read(path)) return path;
  }
  return {};
}

std::string Project::find_upward(std::string_view folder, std::string_view names) {
  for (;; folder = parent_of(folder)) {
    if (std::string path = find_in(folder, names); !path.empty() || folder == parent_of(folder)) return path;
  }
}

DataNode Project::read_data(const std::string& path) {
  const std::optional<std::string_view> text = read(path);
  if (!text) return {};
  try {
    if (path.ends_with(".json") || path.ends_with(".jsonc")) return read_json(*text, budget);
    return path.ends_with(".toml") ? read_toml(*text, budget) : read_yaml(*text, budget);
  } catch (const Unreadable& error) {
    if (error.rule != Unreadable::kUnparsable) throw;
    if (!broken) broken = {path, error};
    return {};
  }
}

std::string path_from(std::string_view folder, std::string_view path) {
  if (path.empty()) return std::string(folder);
  return is_known(path) && (is_known(folder) || path.starts_with('/')) ? normal_path(folder, path) : unknown_value();
}

std::string quoted_words(const std::vector<std::string>& words) {
  std::string text;
  for (const std::string& word : words) text += concat({" ", single_quoted(word)});
  return text;
}

bool starts_a_shell(std::string_view command) {
  const std::string_view program = program_in(command);
  return program.empty() || !is_known(program) || is_one_of(base_name(program), kShells);
}

}  // namespace argvet::tasks
