#include "hosts/common/prompt.hpp"

#include "base/text.hpp"

namespace argvet {
namespace {

constexpr std::string_view kContextTags =
    "hook_context|system-reminder|ide_opened_file|ide_selection|ide_diagnostics|current_datetime";
/// What a background command or another agent has to say. No field tells these from the person's prompts.
constexpr std::string_view kMessageTags =
    "task-notification|system_notification|subagent_notification|teammate-message|agent-message|cross-session-message";

std::string_view opening_tag(std::string_view text) {
  return text.starts_with('<') ? text.substr(1, text.find_first_of("> \n") - 1) : std::string_view();
}

}  // namespace

std::optional<std::string_view> typed_part(std::string_view prompt) {
  prompt = trim(prompt);
  while (is_one_of(opening_tag(prompt), kContextTags)) {
    const std::string closing = concat({"</", opening_tag(prompt), ">"});
    const std::size_t end = prompt.find(closing);
    if (end == npos) break;
    prompt = trim(prompt.substr(end + closing.size()));
    if (prompt.empty()) return std::nullopt;
  }
  return is_one_of(opening_tag(prompt), kMessageTags) ? std::nullopt : std::optional(prompt);
}

}  // namespace argvet
