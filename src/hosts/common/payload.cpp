#include "hosts/common/payload.hpp"

#include <algorithm>
#include <cstdlib>

#include "base/text.hpp"
#include "hosts/common/fields.hpp"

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
    const Host* sender = last_host_that([&](const Host* host) { return host->payload.recognize(fields); });
    if (sender != nullptr) payload.host = sender;
    return;
  }
  const Host* borrower = last_host_that([&](const Host* host) {
    return is_one_of(named->name, host->borrowing.lenders) && host->borrowing.recognize(fields);
  });
  payload.host = borrower == nullptr || borrower->borrowing.takes_lenders_replies ? named : borrower;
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

  Payload::Event event(std::string_view name) const {
    if (name.empty())
      return text(&PayloadFormat::after_field).empty() ? Payload::Event::before_tool : Payload::Event::after_tool;
    if (name == "PermissionRequest") return Payload::Event::permission_request;
    for (const Host* host : hosts_) {
      if (is_one_of(name, host->payload.before_events)) return Payload::Event::before_tool;
      if (is_one_of(name, host->payload.after_events)) return Payload::Event::after_tool;
    }
    return Payload::Event::other;
  }

  std::string directory() const {
    const std::string_view start = text(&PayloadFormat::cwd);
    const std::string_view own = text(&PayloadFormat::call_directory);
    return own.starts_with('/') || start.empty() ? std::string(own) : concat({start, "/", own});
  }

  /// The first tool of this name whose argument is there, and that argument's `values`. Failing that the first of this
  /// name, or null.
  const Tool* tool(std::string_view name, std::vector<std::string>& values) const {
    const Tool* first = nullptr;
    for (const Host* host : hosts_) {
      for (const Tool& tool : name.empty() ? std::span(&kUnnamedTool, 1) : host->tools) {
        if (!name.empty() && !is_one_of(name, tool.names)) continue;
        values = argument(tool);
        if (!values.empty()) return &tool;
        if (first == nullptr) first = &tool;
      }
    }
    return first;
  }

 private:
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

  const PayloadFields& fields_;
  std::vector<const Host*> hosts_;
};

void read_call(Payload& payload, const PayloadReader& reader) {
  std::vector<std::string> values;
  const Tool* tool = reader.tool(payload.tool_name, values);
  const bool other_use = tool != nullptr && tool->optional && values.empty() && !payload.too_long;
  payload.tool = tool == nullptr || other_use ? ToolKind::other : tool->kind;
  if (payload.tool == ToolKind::other) return;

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

}  // namespace

ShellKind Payload::shell() const {
  if (named_shell) return *named_shell;
  return tool == ToolKind::shell && lender.empty() && host->shell != nullptr ? host->shell() : ShellKind::bash;
}

Payload read_payload(std::string_view text, const Host* named) {
  Payload payload{.too_long = text.size() > kMostPayloadBytes};
  const PayloadFields fields(payload.too_long ? text.substr(0, kEnvelopeBytes) : text);
  choose_host(payload, fields, named);
  const PayloadReader reader(fields, *payload.host);
  payload.event_name = reader.text(&PayloadFormat::event);
  payload.event = reader.event(payload.event_name);
  payload.tool_name = reader.text(&PayloadFormat::tool);
  payload.cwd = reader.directory();
  payload.conversation = reader.text(&PayloadFormat::conversation);
  payload.call = fields.first_of("tool_use_id");
  payload.parent_call = fields.first_of("parent_tool_use_id");
  payload.transcript = fields.first_of("transcript_path");
  payload.from_project = std::getenv(kProjectEntryVariable) != nullptr;
  payload.bypasses_permissions = is_one_of(fields.first_of("permission_mode"), payload.host->payload.bypass_modes);
  read_call(payload, reader);

  if (!payload.too_long && !fields.error().empty()) {
    payload.fault = trim(text).empty() ? "is empty" : fields.error();
    payload.command.reset();
    payload.operands.clear();
  } else if (payload.event == Payload::Event::permission_request) {
    if (const std::string* description = fields.find("tool_input.description")) payload.description = *description;
    const std::string* unsandboxed = fields.find("tool_input.dangerouslyDisableSandbox");
    payload.leaves_sandbox = unsandboxed != nullptr && *unsandboxed != "false";
  }
  return payload;
}

}  // namespace argvet
