#include <algorithm>
#include <map>

#include "base/json/lookup.hpp"
#include "base/sha256.hpp"
#include "base/text.hpp"
#include "base/uri.hpp"
#include "hosts/common/fields.hpp"
#include "hosts/common/inspection.hpp"
#include "hosts/common/marketplace.hpp"
#include "hosts/common/payload.hpp"
#include "hosts/common/settings.hpp"
#include "hosts/common/transcript.hpp"
#include "hosts/common/user_shell.hpp"
#include "hosts/known_hosts.hpp"
#include "hosts/toml/toml_file.hpp"
#include "paths/paths.hpp"

namespace argvet {
namespace codex {

constexpr Tool kTools[] = {
    {"Bash", ToolKind::shell, "command"},
    {"apply_patch", ToolKind::patch, "command"},
};

constexpr std::string_view kHarmlessTools =
    "update_plan|view_image|web_search|tool_search|message_user|request_user_input|list_agent_models|spawn_agent|"
    "send_input|wait_agent|resume_agent|close_agent|create_goal|get_goal|update_goal|list_mcp_resources|"
    "list_mcp_resource_templates|read_mcp_resource";

constexpr HookRegistration::Event kEvents[] = {{"PreToolUse"},
                                               {"PostToolUse"},
                                               {"UserPromptSubmit"},
                                               {"Stop"},
                                               {"SubagentStop"},
                                               // Codex allows no more.
                                               {.name = "SessionEnd", .members = R"({"timeout":3})"}};

bool recognize(const PayloadFields& fields) {
  return fields.has("hook_event_name") &&
         (fields.has("turn_id") || base_name(fields.first_of("transcript_path")).starts_with("rollout-"));
}

/// A subagent's turns are its own.
void refine(Payload& payload, const PayloadFields& /*fields*/) {
  if (!payload.subagent.empty()) payload.turn.clear();
}

ShellKind shell() { return login_shell().value_or(kSystemShell); }

/// "pre_tool_use" for "PreToolUse".
std::string in_snake_case(std::string_view event) {
  std::string name;
  for (const char c : event) {
    if (c != to_lower(c) && !name.empty()) name += '_';
    name += to_lower(c);
  }
  return name;
}

/// Codex trusts a hook by the digest of its settings, with the keys in this order.
std::string trust_hash(const HookEntry& entry) {
  Json hook = {{"async", entry.fields.value("async", Json(false))}, {"command", entry.command}};
  if (entry.fields.contains("statusMessage")) hook["statusMessage"] = entry.fields["statusMessage"];
  hook["timeout"] = entry.fields.value("timeout", Json(600));
  hook["type"] = "command";
  Json identity = {{"event_name", in_snake_case(entry.event)}, {"hooks", Json::array({hook})}};
  if (entry.matcher) identity["matcher"] = *entry.matcher;
  return "sha256:" + sha256(dump(identity));
}

void check_configuration(Inspection& hook, const std::string& path) {
  const TomlFile config(hook.text_of(path));
  const Json::json_pointer& place = hook.entry.place;
  const std::string source = hook.file.plugin.empty() ? hook.file.path : concat({hook.file.plugin, ":", kPluginHooks});
  const std::string key = concat({source, ":", in_snake_case(hook.entry.event), ":",
                                  place.parent_pointer().parent_pointer().back(), ":", place.back()});
  if (config.text_at({"hooks", "state", key, "trusted_hash"}) != trust_hash(hook.entry)) {
    hook.report("untrusted", {kCodex.registration.trust_step});
  }
  if (hook.file.in_project && config.text_at({"projects", hook.project_root, "trust_level"}) != "trusted") {
    hook.report("untrusted", {kCodex.registration.project_trust_step});
  }
  if (config.text_at({"hooks", "state", key, "enabled"}) == "false" ||
      config.text_at({"features", "hooks"}) == "false" || config.text_at({"features", "codex_hooks"}) == "false") {
    hook.report("disabled", {path, " turns the hook off."});
  }
}

/// It prints "codex-cli 0.150.1".
void check_version(Inspection& hook) {
  const std::string text = hook.version_text();
  const std::size_t start = text.find(" 0.");
  if (start == npos) return;
  const std::string_view minor = *Split(std::string_view(text).substr(start + 3), '.');
  if (const std::int64_t number = parse_integer(minor).value_or(0); number < 144 || number > 153) return;
  hook.warn("old-host", {"Codex 0.", minor,
                         " does not send a call's own working directory, so argvet may look at "
                         "the wrong files. Upgrade Codex to 0.154 or later."});
}

void inspect(Inspection& hook) {
  const std::string path = hook.user_file("config.toml");
  try {
    check_configuration(hook, path);
  } catch (const SettingsError& error) {
    hook.report("unreadable-settings", {path, " ", error.what(), "."});
  }
  check_version(hook);
}

std::vector<InstalledPlugin> plugins_in(const TomlFile& config, const HostSettings& settings) {
  std::vector<InstalledPlugin> found;
  for (const std::string& id : config.keys_at("plugins")) {
    // It holds a folder for the installed version.
    const std::string cache = plugin_below(settings.user_file("plugins/cache"), id);
    const auto versions = settings.workspace.children_of(cache);
    if (!versions || versions->empty()) continue;
    found.push_back(
        {id, normal_path(cache, versions->back().name), config.text_at({"plugins", id, "enabled"}) != "false"});
  }
  return found;
}

std::vector<InstalledPlugin> plugins(const HostSettings& settings) {
  try {
    return plugins_in(TomlFile(settings.text_of(settings.user_file("config.toml"))), settings);
  } catch (const SettingsError&) {
    return {};
  }
}

/// The `command` of `call`: text, or an argv such as ["bash", "-lc", "…"].
std::string command_in(const ForeignJson& call) {
  const std::span<const ForeignJson> argv = list_at(call, {"command"});
  if (argv.empty()) return std::string(text_at(call, {"command"}));
  if (argv.size() == 3 && is_one_of(base_name(text_at(argv[0], {})), "bash|sh|zsh") &&
      is_one_of(text_at(argv[1], {}), "-c|-lc")) {
    return std::string(text_at(argv[2], {}));
  }
  std::string command;
  for (const ForeignJson& word : argv)
    command += concat({command.empty() ? "" : " ", single_quoted(text_at(word, {}))});
  return command;
}

/// The value of `key` in JavaScript such as `{cmd: "ls"}`. Empty unless it is one plain string literal.
std::string literal_property(std::string_view code, std::string_view key) {
  const std::size_t name = code.find(key);
  const std::size_t colon = name == npos ? npos : code.find_first_not_of("\"' ", name + key.size());
  if (colon == npos || code[colon] != ':') return {};
  code = trim(code.substr(colon + 1));
  if (code.empty() || !contains("\"'`", code[0])) return {};

  std::string json = "\"";
  std::size_t at = 1;
  for (; at + 1 < code.size() && code[at] != code[0]; ++at) {
    if (code[0] == '`' && code.substr(at).starts_with("${")) return {};
    if (code[at] == '\\') {
      json += contains("'`$", code[++at]) ? code.substr(at, 1) : code.substr(at - 1, 2);
    } else {
      json += code[at] == '\n' ? "\\n" : code[at] == '"' ? "\\\"" : code.substr(at, 1);
    }
  }
  const std::string_view rest = trim(code.substr(std::min(at + 1, code.size())));
  if (!rest.starts_with(',') && !rest.starts_with('}')) return {};
  return std::string(text_at(ForeignJson::parse(json + '"', nullptr, false), {}));
}

/// A command shows as a request, which may have been refused, and again when it has run. One that JavaScript computed
/// shows only then.
class Reader : public TranscriptReader {
 public:
  void read(const TranscriptLine& line) override {
    const ForeignJson* payload = value_at(line.json, {"payload"});
    if (payload == nullptr) return;
    const std::string_view type = text_at(line.json, {"type"});
    if (is_one_of(type, "session_meta|turn_context") && !text_at(*payload, {"cwd"}).empty()) {
      cwd_ = text_at(*payload, {"cwd"});
    }
    if (type == "response_item") {
      const std::size_t before = line.calls.size();
      read_request(*payload, line);
      for (const ShellCall& call : std::span(line.calls).subspan(before)) ++requests_[call.command];
    }
    const ForeignJson* item = value_at(*payload, {"item"});
    if (item != nullptr && text_at(*payload, {"type"}) == "item_completed") read_completed(*item, line);
  }

 private:
  void read_request(const ForeignJson& payload, const TranscriptLine& line) const {
    const std::string_view name = text_at(payload, {"name"});
    const std::string_view id = text_at(payload, {"call_id"});
    if (is_one_of(name, "exec_command|shell|shell_command")) {
      const ForeignJson arguments = ForeignJson::parse(text_at(payload, {"arguments"}));
      line.add(name == "exec_command" ? std::string(text_at(arguments, {"cmd"})) : command_in(arguments), id, cwd_,
               text_at(arguments, {"workdir"}));
    } else if (name == "exec") {
      constexpr std::string_view kCall = "tools.exec_command(";
      const std::string_view code = text_at(payload, {"input"});
      for (std::size_t at = code.find(kCall), next = 0; at != npos; at = next) {
        next = code.find(kCall, at + 1);
        const std::string_view call = code.substr(at, next - at);
        line.add(literal_property(call, "cmd"), id, cwd_, literal_property(call, "workdir"));
      }
    }
  }

  void read_completed(const ForeignJson& item, const TranscriptLine& line) {
    if (text_at(item, {"type"}) != "CommandExecution") return;
    const std::string command = command_in(item);
    if (const auto request = requests_.find(command); request == requests_.end()) {
      line.add(command, text_at(item, {"id"}), cwd_, path_of_uri(text_at(item, {"cwd"})));
    } else if (--request->second == 0) {
      requests_.erase(request);
    }
  }

  std::string cwd_;
  /// How often each command was requested and has not yet been seen to run.
  std::map<std::string, std::size_t> requests_;
};

}  // namespace codex

constinit const Host kCodex{
    .name = "codex",
    .title = "Codex",
    .programs = "codex",
    .payload = {.recognize = codex::recognize,
                .before_events = "PreToolUse",
                .after_events = "PostToolUse",
                .turn = "turn_id",
                .bypass_modes = "bypassPermissions",
                .refine = codex::refine},
    .replies = {.deny = kPreToolUseDeny, .warn = kPreToolUseWarn},
    .notices = {.agent_events = "PreToolUse|PostToolUse|UserPromptSubmit",
                .person_events = "PreToolUse|PostToolUse|UserPromptSubmit|Stop"},
    .tools = codex::kTools,
    .harmless_tools = codex::kHarmlessTools,
    .shell = codex::shell,
    .files = {.folder = ".codex",
              .settings = "hooks.json|config.toml|plugins/cache/argvet",
              .project_settings = ".codex/hooks.json|.codex/config.toml",
              .credentials = "auth.json",
              .configuration_names = ".codex"},
    .folder_variable = "CODEX_HOME",
    .registration =
        {.file = "hooks.json",
         .project_files = ".codex/hooks.json",
         .events = codex::kEvents,
         .entry = R"({"type":"command","command":"","timeout":10})",
         .sample = R"({"hook_event_name":"PreToolUse","turn_id":"1","tool_name":"Bash","tool_input":{"command":@}})",
         .trust_step =
             "Codex silently skips a hook until you trust it: start Codex, type /hooks and trust each of argvet's.",
         .project_trust_step = "Codex reads a project's hooks only if you trust the project.",
         .change_voids_trust = true},
    .inspect = codex::inspect,
    .plugins = codex::plugins,
    .transcripts = {.folders = "sessions|archived_sessions",
                    .files = "*/rollout-*.jsonl|*/rollout-*.jsonl.zst",
                    .marks = "command|cmd|session_meta|turn_context",
                    .reader = make_reader<codex::Reader>},
};

}  // namespace argvet
