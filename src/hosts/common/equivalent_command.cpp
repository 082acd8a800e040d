#include <algorithm>

#include "base/text.hpp"
#include "hosts/common/payload.hpp"
#include "paths/paths.hpp"

namespace argvet {
namespace {

/// The lines that name files, and not those that hold their contents.
std::string outline_of(std::string_view patch) {
  std::string outline;
  for (const std::string_view line : Split(patch, '\n')) {
    if (trim(line).starts_with("*** ")) outline += concat({line, "\n"});
  }
  return outline;
}

/// The tools expand a tilde as a shell does.
std::string absolute_path(std::string_view path, const Environment& environment) {
  if (path.starts_with("~/")) return normal_path("/", concat({environment.home, path.substr(1)}));
  return path.starts_with('/') ? std::string(path) : concat({environment.cwd, "/", path});
}

/// An agent keeps its plans and memories in the host's folder, and rewrites them as a matter of course.
bool is_agents_note(std::string_view path, const Environment& environment) {
  const std::string normal = normal_path("/", path);
  return normal.ends_with(".md") && std::ranges::any_of(environment.hosts, [&](const HostFolder& folder) {
           return is_below(parent_of(normal), folder.path);
         });
}

std::string command_for(ToolKind kind, std::string_view operand, const Environment& environment) {
  if (kind == ToolKind::patch) return concat({kPatchProgram, " ", single_quoted(outline_of(operand))});
  const std::string path = absolute_path(operand, environment);
  std::string_view program = "sed -i -e '' ";
  if (kind == ToolKind::read) program = "cat ";
  if (kind == ToolKind::remove) program = "rm ";
  if (kind == ToolKind::write && !is_agents_note(path, environment)) program = "tee ";
  return concat({program, single_quoted(path)});
}

}  // namespace

void add_equivalent_command(Payload& payload, const Environment& environment) {
  if (!payload.is_file_tool()) return;
  if (payload.command) {
    // A search has its command already, and lacks only the paths.
    for (const std::string& path : payload.operands)
      *payload.command += " " + single_quoted(absolute_path(path, environment));
    return;
  }
  std::string command;
  for (const std::string& operand : payload.operands) {
    command += concat({command.empty() ? "" : "; ", command_for(payload.tool, operand, environment)});
  }
  payload.command = std::move(command);
}

}  // namespace argvet
