#pragma once

#include <string_view>

#include "flow/trace.hpp"

// The files that keep argvet at work. The `guard` pack and the approver both protect them.
namespace argvet {

inline constexpr std::string_view kProjectFile = ".argvet.json";

/// Where a host registers hooks or turns them off, from the home directory or the top of a project.
inline constexpr std::string_view kHostFiles =
    ".claude/settings.json|.claude/settings.local.json|.codex/hooks.json|.codex/config.toml|.gemini/settings.json|"
    ".qwen/settings.json|.cursor/hooks.json|.copilot/hooks/argvet.json|.copilot/config.json|.copilot/settings.json|"
    ".github/hooks/argvet.json|.github/copilot/settings.json|.github/copilot/settings.local.json|"
    ".opencode/plugins/argvet.js";

/// These two start from `$XDG_CONFIG_HOME`.
inline constexpr std::string_view kUserFile = "argvet/config.json";
inline constexpr std::string_view kUserPlugin = "opencode/plugins/argvet.js";

inline bool removes(const Effect& effect) { return effect.access == Access::remove || effect.access == Access::move; }

inline bool changes_a_file(const Effect& effect) {
  if (effect.access == Access::read || effect.access == Access::print || effect.access == Access::upload) return false;
  const Unknown* unknown = effect.word.leading_unknown();
  return unknown == nullptr || unknown->source != Unknown::Source::pipe;
}

}  // namespace argvet
