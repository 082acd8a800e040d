#include "front/approve/server.hpp"

#include <chrono>
#include <nlohmann/json.hpp>
#include <stdexcept>

#include "base/json/lookup.hpp"
#include "base/text.hpp"
#include "front/approve/permission.hpp"

namespace argvet {
namespace {

constexpr std::string_view kProtocolVersions = "2025-11-25|2025-06-18|2025-03-26|2024-11-05";

struct RpcError : std::runtime_error {
  enum Code { parse = -32700, request = -32600, method = -32601, parameters = -32602, internal = -32603 };

  RpcError(Code its_code, const std::string& message) : std::runtime_error(message), code(its_code) {}
  Code code;
};

const ForeignJson& member(const ForeignJson& object, const char* key) {
  static const ForeignJson kMissing;
  const auto found = object.find(key);
  return found == object.end() ? kMissing : *found;
}

Json id_of(const ForeignJson& message) {
  const ForeignJson& id = member(message, "id");
  return id.is_string() || id.is_number() ? Json::parse(id.dump()) : Json();
}

std::string reply(const Json& id, const char* key, const Json& value) {
  return dump({{"jsonrpc", "2.0"}, {"id", id}, {key, value}}) + "\n";
}

std::string error_reply(const Json& id, RpcError::Code code, std::string_view message) {
  return reply(id, "error", {{"code", static_cast<int>(code)}, {"message", message}});
}

Json initialize(const ForeignJson& parameters) {
  const std::string_view asked = text_at(parameters, {"protocolVersion"});
  return {{"protocolVersion", is_one_of(asked, kProtocolVersions) ? asked : *Split(kProtocolVersions, '|')},
          {"capabilities", {{"tools", Json::object()}}},
          {"serverInfo", {{"name", "argvet"}, {"version", ARGVET_VERSION}}}};
}

Json list_tools() {
  return Json::parse(R"({"tools": [{
    "name": "approve",
    "description": "Answers a permission prompt. Approves only a shell command that argvet reads whole, with no finding.",
    "inputSchema": {
      "type": "object",
      "properties": {"tool_name": {"type": "string"}, "input": {"type": "object"}, "tool_use_id": {"type": "string"}},
      "required": ["tool_name", "input"]}}]})");
}

/// A host starts one server for each conversation, and does not tell it the id.
const std::string& conversation_of_this_process() {
  static const std::string id =
      "approver " + std::to_string(std::chrono::system_clock::now().time_since_epoch().count());
  return id;
}

/// What is missing or of the wrong type leads to a refusal later.
ToolCall read_call(const ForeignJson& parameters) {
  if (text_at(parameters, {"name"}) != "approve") {
    throw RpcError(RpcError::parameters, "The only tool is \"approve\".");
  }
  const ForeignJson& arguments = member(parameters, "arguments");
  if (!arguments.is_object() && !arguments.is_null()) {
    throw RpcError(RpcError::parameters, "\"arguments\" is not an object.");
  }
  const ForeignJson& input = member(arguments, "input");
  ToolCall call{.tool = std::string(text_at(arguments, {"tool_name"}))};
  if (const ForeignJson& command = member(input, "command"); command.is_string()) call.command = text_at(command, {});
  if (const ForeignJson& text = member(input, "description"); text.is_string()) call.description = text_at(text, {});
  const ForeignJson& unsandboxed = member(input, "dangerouslyDisableSandbox");
  call.leaves_sandbox = !unsandboxed.is_null() && unsandboxed != false;
  return call;
}

Json tool_result(const Json& answer) {
  // Claude Code rejects a result that also has `structuredContent`.
  return {{"content", Json::array({{{"type", "text"}, {"text", dump(answer)}}})}};
}

}  // namespace

std::string ApproveServer::receive(std::string_view bytes) {
  std::string replies;
  for (;;) {
    const std::size_t end = bytes.find('\n');
    line_ += bytes.substr(0, std::min(end, kMostMessageBytes + 1 - line_.size()));
    if (end == npos) return replies;
    replies += reply_to(line_);
    line_.clear();
    bytes.remove_prefix(end + 1);
  }
}

std::string ApproveServer::reply_to(std::string_view line) const {
  if (line.size() > kMostMessageBytes) return error_reply({}, RpcError::request, "The message is over 16 MiB long.");
  if (trim(line).empty()) return {};
  const ForeignJson message = ForeignJson::parse(line, nullptr, false);
  // The parser takes a NUL byte for the end of the text.
  if (message.is_discarded() || contains(line, '\0'))
    return error_reply({}, RpcError::parse, "The message is not JSON.");
  // A response needs no answer, nor does a notification.
  const ForeignJson& method = member(message, "method");
  if (!message.contains("method") && (message.contains("result") || message.contains("error"))) return {};
  if (method.is_string() && !message.contains("id")) return {};

  const Json id = id_of(message);
  if (text_at(message, {"jsonrpc"}) != "2.0" || !method.is_string() || id.is_null()) {
    return error_reply(id, RpcError::request, R"(A request is an object with "jsonrpc": "2.0", an id and a method.)");
  }
  try {
    const std::string_view name = text_at(method, {});
    const ForeignJson& parameters = member(message, "params");
    if (name == "initialize") return reply(id, "result", initialize(parameters));
    if (name == "ping") return reply(id, "result", Json::object());
    if (name == "tools/list") return reply(id, "result", list_tools());
    if (name == "tools/call") {
      ToolCall call = read_call(parameters);
      call.conversation = conversation_of_this_process();
      const Approval approval = decide_call(call, environment_, rule_files_);
      if (!approval.approved() && on_refusal) on_refusal(call.command.value_or(""), approval.report);
      return reply(id, "result", tool_result(permission_answer(call, approval)));
    }
    return error_reply(id, RpcError::method, concat({"There is no method \"", shortened(name, 80), "\"."}));
  } catch (const RpcError& error) {
    return error_reply(id, error.code, error.what());
  } catch (const std::exception& error) {
    return error_reply(id, RpcError::internal, error.what());
  }
}

}  // namespace argvet
