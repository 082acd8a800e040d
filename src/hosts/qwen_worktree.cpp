#include "hosts/qwen_worktree.hpp"

#include <algorithm>
#include <chrono>
#include <ctime>
#include <vector>

#include "base/json/lookup.hpp"
#include "base/text.hpp"
#include "paths/paths.hpp"

namespace argvet::qwen {
namespace {

/// As the records write a time, which sorts as text: "2026-12-30T01:25:20.001Z".
std::string record_time(Workspace::Time time) {
  const auto milliseconds = std::chrono::duration_cast<std::chrono::milliseconds>(time.time_since_epoch()).count();
  const auto seconds = static_cast<std::time_t>(milliseconds / 1000);
  std::tm parts{};
  gmtime_r(&seconds, &parts);
  char text[32];
  const std::string_view whole(text, std::strftime(text, sizeof text, "%Y-%m-%dT%H:%M:%S.", &parts));
  return concat({whole, std::to_string(1000 + milliseconds % 1000).substr(1), "Z"});
}

class SubagentRecords {
 public:
  SubagentRecords(const Payload& payload, const std::string& main_folder, Workspace& workspace)
      : payload_(payload), main_folder_(main_folder), workspace_(workspace) {}

  std::optional<std::string> folder_of(std::string_view agent, int depth = 0) const {
    if (agent.empty()) return main_folder_;
    const ForeignJson meta = ForeignJson::parse(read(agent, ".meta.json"), nullptr, false);
    // A workflow's agents have no such record.
    if (!meta.is_object() || depth > kMostDepth) {
      return worktrees_in(main_folder_).empty() ? std::optional(main_folder_) : std::nullopt;
    }
    const std::string_view parent = text_at(meta, {"parentAgentId"});
    std::optional<std::string> start = folder_of(parent, depth + 1);
    if (!start) return std::nullopt;
    const Launch launch = launch_of(parent, text_at(meta, {"toolUseId"}));
    if (!trim(launch.working_dir).empty()) return normal_path(*start, launch.working_dir);
    if (text_at(meta, {"isolation"}) != "worktree") return start;
    return own_worktree(agent, worktrees_in(*start), launch.time, text_at(meta, {"createdAt"}));
  }

 private:
  static constexpr int kMostDepth = 8;
  static constexpr std::size_t kMostBytes = 256 << 20;
  /// Holds the id of the session that made the worktree.
  static constexpr std::string_view kMarker = "/.qwen-session";

  /// The call that started a subagent.
  struct Launch {
    std::string time;
    std::string working_dir;
  };

  /// With no `agent`, the main agent's transcript.
  std::string read(std::string_view agent, std::string_view extension) const {
    if (agent.empty()) return workspace_.read_file(payload_.transcript, kMostBytes).value_or("");
    std::string name(agent);
    std::ranges::replace_if(
        name, [](char c) { return !is_name_char(c) && c != '-'; }, '_');
    const std::string path = concat(
        {parent_of(parent_of(payload_.transcript)), "/subagents/", payload_.conversation, "/agent-", name, extension});
    return workspace_.read_file(path, kMostBytes).value_or("");
  }

  Launch launch_of(std::string_view parent, std::string_view id) const {
    const std::string transcript = read(parent, ".jsonl");
    const std::string quoted = json_string(id);
    Launch launch;
    for (const std::string_view line : Split(transcript, '\n')) {
      if (!contains(line, quoted)) continue;
      const ForeignJson record = ForeignJson::parse(line, nullptr, false);
      for (const ForeignJson& part : list_at(record, {"message", "parts"})) {
        if (text_at(part, {"functionCall", "id"}) != id) continue;
        launch = {std::string(text_at(record, {"timestamp"})),
                  std::string(text_at(part, {"functionCall", "args", "working_dir"}))};
      }
    }
    return launch;
  }

  /// Those that this session made for subagents.
  std::vector<std::string> worktrees_in(const std::string& folder) const {
    const std::string holder = workspace_.working_tree_of(folder).value_or(folder) + "/.qwen/worktrees";
    std::vector<std::string> worktrees;
    for (const Workspace::Child& child : workspace_.children_of(holder).value_or(std::vector<Workspace::Child>())) {
      std::string path = concat({holder, "/", child.name});
      const std::string session = workspace_.read_file(concat({path, kMarker}), 256).value_or("");
      if (child.name.starts_with("agent-") && trim(session) == payload_.conversation)
        worktrees.push_back(std::move(path));
    }
    return worktrees;
  }

  /// A worktree's name is random and in no record. It was made between the launch and the subagent's start. Of several
  /// that were launched together, a subagent's transcript comes to name its own.
  std::optional<std::string> own_worktree(std::string_view agent, std::vector<std::string> worktrees,
                                          std::string_view launched, std::string_view started) const {
    if (worktrees.size() > 1) {
      std::erase_if(worktrees, [&](const std::string& worktree) {
        const std::optional<Workspace::Time> made = workspace_.birth_of(concat({worktree, kMarker}));
        return made && (record_time(*made) < launched || record_time(*made) > started);
      });
    }
    if (worktrees.size() > 1) {
      const std::string transcript = read(agent, ".jsonl");
      std::erase_if(worktrees, [&](const std::string& worktree) { return !contains(transcript, worktree); });
    }
    return worktrees.size() == 1 ? std::optional(worktrees.front()) : std::nullopt;
  }

  const Payload& payload_;
  const std::string& main_folder_;
  Workspace& workspace_;
};

}  // namespace

std::optional<std::string> subagent_folder(const Payload& payload, const std::string& main_folder,
                                           Workspace& workspace) {
  return SubagentRecords(payload, main_folder, workspace).folder_of(payload.subagent);
}

}  // namespace argvet::qwen
