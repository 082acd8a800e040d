#include "hosts/common/payload.hpp"

#include <doctest/doctest.h>

#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "base/text.hpp"
#include "hosts/common/notice.hpp"

namespace argvet {
namespace {

using Event = Payload::Event;

/// `members` are written with single quotes, and the host's key for the event's name is added if there is an `event`.
Payload sent(std::string_view host, std::string_view event, std::string_view members = "'cwd':'/p'") {
  std::string json =
      event.empty() ? concat({"{", members, "}"}) : concat({"{'hook_event_name':'", event, "',", members, "}"});
  for (char& c : json) c = c == '\'' ? '"' : c;
  return read_payload(json, find_host(host));
}

struct Case {
  std::string_view host;
  std::string_view event;
  std::string_view members;
};

Payload sent(const Case& each) { return sent(each.host, each.event, each.members); }

TEST_CASE("the person's prompt comes without the host's context") {
  const Case cases[] = {
      {"claude", "UserPromptSubmit", "'prompt':'go on'"},
      {"claude", "UserPromptSubmit",
       "'prompt':'<ide_opened_file>a.c</ide_opened_file>\\n<system-reminder>b</system-reminder>go on'"},
      {"codex", "UserPromptSubmit", "'turn_id':'1','prompt':'go on'"},
      {"gemini", "BeforeAgent", "'prompt':'<hook_context>a\\nb</hook_context>\\n\\ngo on'"},
      {"copilot", "", "'sessionId':'s','prompt':'go on'"},
      {"qwen", "UserPromptSubmit", "'prompt':'more, go on','submitted_prompt':'go on'"},
      {"cursor", "beforeSubmitPrompt", "'prompt':'go on'"},
      {"opencode", "chat.message", "'prompt':'go on'"},
      {"pi", "input", "'prompt':'go on'"},
      {"kimi", "UserPromptSubmit", "'prompt':[{'type':'image_url'},{'type':'text','text':'go on'}]"},
  };
  for (const Case& each : cases) {
    CAPTURE(std::string(each.host));
    const Payload payload = sent(each);
    CHECK(payload.event == Event::prompt);
    CHECK(payload.prompt == "go on");
    CHECK(payload.fault.empty());
  }
  for (const std::string text : {"<div> is broken", "<hook_context> is what?", "explain <task-notification>", "<"}) {
    CHECK(sent("claude", "UserPromptSubmit", "'prompt':'" + text + "'").prompt == text);
  }
}

TEST_CASE("what the person did not type is no prompt") {
  const Case cases[] = {
      {"claude", "UserPromptSubmit", "'prompt':'<task-notification>\\n<task-id>1</task-id>'"},
      {"claude", "UserPromptSubmit", "'prompt':'<system-reminder>a</system-reminder>'"},
      {"claude", "SessionStart", "'source':'startup'"},
      {"codex", "UserPromptSubmit", "'agent_id':'a','prompt':'look'"},
      {"copilot", "", "'sessionId':'a','agentId':'a','parentAgentId':'s','prompt':'look'"},
      {"copilot", "", "'sessionId':'s','source':'new','initialPrompt':'go'"},
      {"qwen", "UserPromptSubmit", "'prompt':''"},
      {"opencode", "chat.message", "'agent_id':'a','prompt':'look'"},
  };
  for (const Case& each : cases) {
    CAPTURE(std::string(each.members));
    CHECK(sent(each).event == Event::other);
  }
}

TEST_CASE("a subagent's end is not the turn's") {
  const Case ends[] = {
      {"claude", "Stop", "'session_id':'s'"},
      {"claude", "SessionEnd", "'session_id':'s'"},
      {"codex", "Stop", "'session_id':'s'"},
      {"gemini", "AfterAgent", "'session_id':'s','prompt':'go'"},
      {"gemini", "SessionEnd", "'session_id':'s'"},
      {"copilot", "", "'sessionId':'s','stopReason':'end_turn'"},
      {"copilot", "", "'sessionId':'s','reason':'complete'"},
      {"qwen", "Stop", "'session_id':'s'"},
      {"cursor", "stop", "'conversation_id':'s'"},
      {"opencode", "session.idle", "'session_id':'s'"},
  };
  for (const Case& each : ends) {
    CAPTURE(std::string(each.host));
    CHECK(sent(each).event == Event::turn_end);
    CHECK(sent(each).conversation == "s");
  }
  const Case subagents[] = {
      {"claude", "SubagentStop", "'session_id':'s','agent_id':'a'"},
      {"copilot", "", "'sessionId':'a','agentId':'a','parentAgentId':'s','stopReason':'end_turn'"},
      {"opencode", "session.idle", "'session_id':'s','agent_id':'a'"},
  };
  for (const Case& each : subagents) {
    CAPTURE(std::string(each.host));
    const Payload payload = sent(each);
    CHECK(payload.event == Event::subagent_end);
    CHECK(payload.conversation == "s");
    CHECK(payload.subagent == "a");
  }
}

TEST_CASE("the turn is the main agent's") {
  CHECK(sent("claude", "PreToolUse", "'prompt_id':'t','agent_id':'a'").turn == "t");
  CHECK(sent("codex", "PreToolUse", "'turn_id':'t'").turn == "t");
  CHECK(sent("codex", "PreToolUse", "'turn_id':'own','agent_id':'a'").turn.empty());
  CHECK(sent("gemini", "BeforeTool").turn.empty());
}

TEST_CASE("a call has ended unless its command is in the background") {
  const Case ended[] = {
      {"claude", "PostToolUseFailure", "'tool_name':'Bash','tool_input':{'command':'a','run_in_background':false}"},
      {"codex", "PostToolUse", "'tool_name':'Bash','tool_input':{'command':'a'}"},
      {"copilot", "", "'toolName':'edit','toolArgs':{'path':'a'},'error':'ENOENT'"},
      {"copilot", "",
       "'toolName':'bash','toolArgs':{'command':'a'},'toolResult':{'resultType':'success','textResultForLlm':'<command "
       "in background>\\n<shellId: 0 completed>'}"},
      {"cursor", "postToolUse", "'tool_name':'Shell','tool_input':{'command':'a'}"},
      {"opencode", "tool.execute.failed", "'tool_name':'edit','tool_input':{'path':'a'}"},
  };
  const Case running[] = {
      {"claude", "PostToolUse",
       "'tool_name':'Bash','tool_input':{'command':'a'},'tool_response':{'backgroundTaskId':'b'}"},
      {"claude", "PostToolUse", "'tool_name':'Monitor','tool_input':{'command':'a'}"},
      {"gemini", "AfterTool", "'tool_name':'run_shell_command','tool_input':{'command':'a','is_background':true}"},
      {"qwen", "PostToolUse", "'tool_name':'run_shell_command','tool_input':{'command':'a','is_background':true}"},
      {"copilot", "",
       "'toolName':'bash','toolArgs':{'command':'a'},'toolResult':{'resultType':'success','textResultForLlm':'<command "
       "started in background with shellId: 1>'}"},
      {"opencode", "tool.execute.after",
       "'tool_name':'shell','tool_input':{'command':'a'},'tool_response':{'inBackground':true}"},
  };
  const auto check = [](const Case& each, bool in_background) {
    CAPTURE(std::string(each.members));
    CHECK(sent(each).event == Event::after_tool);
    CHECK(sent(each).in_background == in_background);
  };
  for (const Case& each : ended) check(each, false);
  for (const Case& each : running) check(each, true);
}

TEST_CASE("a tool is unknown unless its own host is known to have it") {
  const auto kind = [](std::string_view host, const std::string& name) {
    return sent(host, "PreToolUse", "'tool_name':'" + name + "','tool_input':{}").tool;
  };
  for (const char* name : {"Grep", "Agent", "TodoWrite", "Monitor"}) CHECK(kind("claude", name) == ToolKind::harmless);
  for (const char* name : {"ExitWorktree", "mcp__fs__Grep", "replace"})
    CHECK(kind("claude", name) == ToolKind::unknown);
  CHECK(kind("opencode", "task") == ToolKind::harmless);
  CHECK(kind("opencode", "sql") == ToolKind::unknown);
}

TEST_CASE("an unknown tool gives each string in its arguments") {
  const std::vector<std::pair<std::string, std::string>> expected = {
      {"path", "a"}, {"files", "b"}, {"to", "c"}, {"files", "d"}};
  const std::string arguments = "{'path':'a','n':1,'x':{'y':{'z':{'files':['b',{'to':'c'},['d']]}}}}";
  CHECK(sent("claude", "PostToolUse", "'tool_name':'m','tool_input':" + arguments + ",'tool_response':'e'")
            .tool_arguments == expected);
  CHECK(sent("copilot", "", "'toolName':'m','toolArgs':" + arguments).tool_arguments == expected);
  CHECK(sent("copilot", "", "'toolName':'m','toolArgs':'{\\'path\\':\\'a\\'}'").tool_arguments ==
        std::vector{expected[0]});
}

TEST_CASE("a notice holds what the event passes on") {
  const auto said = [](const Payload& payload) { return notice(payload, "A", "P").out; };
  CHECK(said(sent("claude", "PostToolUse")) ==
        R"({"systemMessage":"P","hookSpecificOutput":{"hookEventName":"PostToolUse","additionalContext":"A"}})"
        "\n");
  CHECK(said(sent("claude", "Stop")) == "{\"systemMessage\":\"P\"}\n");
  CHECK(said(sent("gemini", "BeforeTool")) == "{\"systemMessage\":\"P\"}\n");
  CHECK(said(sent("claude", "SessionEnd")).empty());
  CHECK(said(sent("cursor", "stop")) == "{}\n");
  CHECK(said(sent("copilot", "", "'toolName':'a','error':'b'")) ==
        "{\"type\":\"progress\",\"message\":\"P\"}\n{\"additionalContext\":\"A\"}\n");
  CHECK(said(sent("opencode", "tool.execute.after")) == "{\"decision\":\"warn\",\"reason\":\"A\\nP\"}\n");
  CHECK(notice(sent("", ""), "same", "same").err == "same\n");
  CHECK(notice(sent("claude", "PostToolUse"), "", "").out.empty());
  CHECK(reaches_agent(sent("qwen", "PostToolUse")));
  CHECK_FALSE(reaches_person(sent("qwen", "PostToolUse")));
}

}  // namespace
}  // namespace argvet
