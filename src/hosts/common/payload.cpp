#include "hosts/common/payload.hpp"

#include <algorithm>
#include <cstdlib>

#include "base/text.hpp"
#include "hosts/common/fields.hpp"
#include "hosts/common/marketplace.hpp"
#include "hosts/common/prompt.hpp"
#include "hosts/common/search_tools.hpp"

namespace argvet {
namespace {

/// How much of a payload that is too long is read, to learn who sent it.
constexpr std::size_t kEnvelopeBytes = 16 << 10;

/// For a payload that names no tool.
constexpr Tool kUnnamedTool{"", ToolKind::shell, "command"};

template <class Predicate>
const Host* last_host_that(Predicate predicate) {
  const std::span<const Host* const> hosts = all_hosts();
  const auto found = std::find_if(hosts.rbegin(), hosts.rend(), predicate);
  return found != hosts.rend() ? *found : nullptr;
}

void choose_host(Payload& payload, const PayloadFields& fields, const Host* named) {
  if (named == nullptr) {
    // Each host sends a plugin its payloads in Claude Code's form.
    const Host* sender = last_host_that([&](const Host* host) {
      return host->payload.recognize(fields) ||
             (payload.from_plugin && !host->borrowing.lenders.empty() && host->borrowing.recognize(fields));
    });
    if (sender != nullptr) payload.host = payload.sender = sender;
    return;
  }
  const Host* borrower = last_host_that([&](const Host* host) {
    return is_one_of(named->name, host->borrowing.lenders) && host->borrowing.recognize(fields);
  });
  payload.sender = borrower != nullptr ? borrower : named;
  payload.host = payload.sender->borrowing.takes_lenders_replies ? named : payload.sender;
  if (borrower != nullptr) payload.lender = named->name;
}

/// Hosts borrow each other's names from one release to the next, so every host's are tried, the sender's first.
class PayloadReader {
 public:
  PayloadReader(const PayloadFields& fields, const Host& sender) : fields_(fields), hosts_{&sender} {
    hosts_.insert(hosts_.end(), all_hosts().begin(), all_hosts().end());
  }

  std::string_view text(std::string_view PayloadFormat::*keys) const {
    for (const Host* host : hosts_) {
      if (const std::string_view value = fields_.first_of(host->payload.*keys); !value.empty()) return value;
    }
    return {};
  }

  std::string_view event_name() const {
    const std::string_view name = text(&PayloadFormat::event);
    const auto unnamed_event = hosts_.front()->payload.unnamed_event;
    return name.empty() && unnamed_event != nullptr ? unnamed_event(fields_) : name;
  }

  Payload::Event event(std::string_view name, bool from_subagent) const {
    using Event = Payload::Event;
    if (name.empty()) return Event::before_tool;
    if (name == "PermissionRequest") return Event::permission_request;
    if (name == "SubagentStop") return Event::subagent_end;
    for (const Host* host : hosts_) {
      if (is_one_of(name, host->payload.before_events)) return Event::before_tool;
      if (is_one_of(name, host->payload.after_events)) return Event::after_tool;
      if (is_one_of(name, host->payload.prompt_events)) return from_subagent ? Event::other : Event::prompt;
      if (is_one_of(name, host->payload.end_events)) return from_subagent ? Event::subagent_end : Event::turn_end;
    }
    return Event::other;
  }

  bool is_in_background() const {
    for (const std::string_view key : Split(hosts_.front()->payload.background, '|')) {
      if (const std::string* value = fields_.find(key); value != nullptr && *value != "false") return true;
    }
    return false;
  }

  /// Another host's name for a harmless tool proves nothing, unless the sender may be speaking that host's language.
  bool is_harmless(std::string_view name) const {
    const Host* sender = hosts_.front();
    return std::ranges::any_of(hosts_, [&](const Host* host) {
      const bool related =
          is_one_of(sender->name, host->borrowing.lenders) || is_one_of(host->name, sender->borrowing.lenders);
      return (host == sender || related) && is_one_of(name, host->harmless_tools);
    });
  }

  std::vector<std::pair<std::string, std::string>> all_arguments(std::string_view json) const {
    const std::string_view as_text = trim(text(&PayloadFormat::arguments));
    if (as_text.starts_with('{') && PayloadFields(as_text).error().empty()) return strings_within(as_text, {});
    const PayloadFormat& format = hosts_.front()->payload;
    return strings_within(json, fields_.has(format.tool) ? format.arguments : PayloadFormat().arguments);
  }

  /// The first tool of this name whose argument is there, and that argument's `values`. Failing that the sender's first
  /// of this name, or null.
  const Tool* tool(std::string_view name, std::vector<std::string>& values) const {
    const Tool* first = nullptr;
    for (const Host* host : hosts_) {
      for (const Tool& tool : name.empty() ? std::span(&kUnnamedTool, 1) : host->tools) {
        if (!name.empty() && !is_one_of(name, tool.names)) continue;
        values = argument(tool);
        if (!values.empty()) return &tool;
        const bool is_senders = host == hosts_.front() || hosts_.front() == &bare_host();
        if (first == nullptr && is_senders) first = &tool;
      }
    }
    return first;
  }

  std::vector<std::string> argument(const Tool& tool) const {
    const std::string_view as_text = text(&PayloadFormat::arguments);
    for (const std::string_view key : Split(tool.argument, '|')) {
      for (const Host* host : hosts_) {
        if (auto values = fields_.all(concat({host->payload.arguments, ".", key})); !values.empty()) return values;
      }
      if (auto values = fields_.all(key); !values.empty()) return values;
      if (auto values = PayloadFields(as_text).all(key); !values.empty()) return values;
    }
    // Arguments that come as one string are JSON, as above, or the patch itself.
    if (tool.kind == ToolKind::patch && !as_text.empty()) return {std::string(as_text)};
    return {};
  }

 private:
  const PayloadFields& fields_;
  std::vector<const Host*> hosts_;
};

void read_call(Payload& payload, const PayloadReader& reader, std::string_view json) {
  if (is_search_tool(payload.tool_name) && payload.event == Payload::Event::before_tool) {
    const auto read = [&](std::string_view keys) { return reader.argument({"", ToolKind::read, keys}); };
    if (auto search =
            search_call(payload.tool_name,
                        is_one_of(payload.host->name, "claude|copilot") && payload.tool_name != "grep_search", read)) {
      payload.tool = ToolKind::read;
      payload.command = std::move(search->command);
      payload.operands = std::move(search->paths);
      return;
    }
  }
  if (reader.is_harmless(payload.tool_name)) return;
  std::vector<std::string> values;
  const Tool* tool = reader.tool(payload.tool_name, values);
  if (tool == nullptr) {
    payload.tool = ToolKind::unknown;
    payload.tool_arguments = reader.all_arguments(json);
    return;
  }
  if (tool->optional && values.empty() && !payload.too_long) return;
  payload.tool = tool->kind;
  payload.in_background =
      payload.event == Payload::Event::after_tool && (tool->in_background || reader.is_in_background());

  const bool runs_text = payload.tool == ToolKind::shell || payload.tool == ToolKind::powershell;
  if (values.empty()) {
    if (payload.too_long) return;
    payload.fault = runs_text ? "holds no command" : "names no file";
  } else if (!runs_text) {
    payload.operands = std::move(values);
  } else if (!payload.too_long) {
    payload.command = std::move(values.front());
  }
}

void read_prompt(Payload& payload) {
  const std::optional<std::string_view> typed = typed_part(payload.prompt);
  if (!typed) payload.event = Payload::Event::other;
  payload.prompt = std::string(typed.value_or(""));
}

}  // namespace

void Payload::set_conversation_cwd(std::string folder) {
  conversation_cwd = std::move(folder);
  cwd = call_cwd.starts_with('/') || conversation_cwd.empty() ? call_cwd : concat({conversation_cwd, "/", call_cwd});
}

ShellKind Payload::shell() const {
  if (named_shell) return *named_shell;
  return tool == ToolKind::shell && lender.empty() && host->shell != nullptr ? host->shell() : ShellKind::bash;
}

Payload read_payload(std::string_view text, const Host* named) {
  Payload payload{.tool = ToolKind::harmless, .too_long = text.size() > kMostPayloadBytes};
  if (payload.too_long) text = text.substr(0, kEnvelopeBytes);
  const PayloadFields fields(text);
  payload.from_plugin = std::getenv(kPluginVariable) != nullptr;
  choose_host(payload, fields, named);
  const PayloadReader reader(fields, *payload.sender);
  payload.subagent = reader.text(&PayloadFormat::subagent);
  payload.event_name = reader.event_name();
  payload.event = reader.event(payload.event_name, !payload.subagent.empty());
  payload.tool_name = reader.text(&PayloadFormat::tool);
  payload.call_cwd = reader.text(&PayloadFormat::call_directory);
  payload.conversation = reader.text(&PayloadFormat::conversation);
  payload.turn = fields.first_of(payload.host->payload.turn);
  payload.call = fields.first_of(payload.host->payload.call);
  payload.parent_call = fields.first_of("parent_tool_use_id");
  payload.transcript = fields.first_of("transcript_path");
  payload.from_project = std::getenv(kProjectEntryVariable) != nullptr;
  payload.permission_mode = fields.first_of("permission_mode");
  payload.bypasses_permissions = is_one_of(payload.permission_mode, payload.host->payload.bypass_modes);
  if (payload.is_about_a_tool()) read_call(payload, reader, text);
  // Another tool's argument of that name may mean anything.
  if (payload.tool != ToolKind::shell && payload.tool != ToolKind::powershell) payload.call_cwd.clear();
  payload.set_conversation_cwd(std::string(reader.text(&PayloadFormat::cwd)));
  if (payload.event == Payload::Event::prompt) payload.prompt = fields.first_of("prompt");
  if (payload.sender->payload.refine != nullptr) payload.sender->payload.refine(payload, fields);
  if (payload.event == Payload::Event::prompt) read_prompt(payload);

  if (!payload.too_long && !fields.error().empty()) {
    payload.fault = trim(text).empty() ? "is empty" : fields.error();
    payload.command.reset();
    payload.operands.clear();
  } else if (payload.event == Payload::Event::permission_request) {
    if (const std::string* description = fields.find("tool_input.description")) payload.description = *description;
  }
  const std::string* unsandboxed = fields.find("tool_input.dangerouslyDisableSandbox");
  payload.leaves_sandbox = unsandboxed != nullptr && *unsandboxed != "false";
  return payload;
}

}  // namespace argvet
