#include "targets.hpp"

#include <algorithm>
#include <nlohmann/json.hpp>
#include <stdexcept>

#include "base/text.hpp"
#include "engine/analyze.hpp"
#include "front/approve/server.hpp"
#include "front/common/json.hpp"
#include "front/common/reason.hpp"
#include "front/lsp/framing.hpp"
#include "front/lsp/server.hpp"
#include "front/scan/exclusions.hpp"
#include "front/scan/findings.hpp"
#include "front/scan/known_findings.hpp"
#include "hosts/common/payload.hpp"

namespace argvet::fuzz {
namespace {

void require(bool kept, const char* promise) {
  if (!kept) throw std::logic_error(concat({"broken promise: ", promise}));
}

Environment nowhere() {
  return {.cwd = "/nonexistent/dev/project",
          .home = "/nonexistent/dev",
          .config_home = "/nonexistent/dev/.config",
          .state_home = "/nonexistent/dev/.local/state"};
}

bool lies_within(Span span, std::string_view text) { return span.start <= span.end && span.end <= text.size(); }

void check_fix(const Fix& fix, std::string_view command) {
  std::size_t done = 0;
  for (const Edit& edit : fix.edits) {
    require(edit.span.start >= done && lies_within(edit.span, command), "edits are in order and within the command");
    done = edit.span.end;
  }
}

Report judge(std::string_view command, const Registry& registry, Mode mode = Mode::live) {
  const Environment environment = nowhere();
  Report report = analyze({command, environment, mode, true}, registry, nullptr);
  Verdict strictest = Verdict::allow;
  for (const Finding& finding : report.findings) {
    strictest = std::max(strictest, finding.verdict);
    require(lies_within(finding.command.span, command), "a finding lies within the command");
    if (finding.fix) check_fix(*finding.fix, command);
  }
  require(report.verdict == strictest, "the strictest finding wins");
  for (const FoundCommand& found : report.commands.value_or(std::vector<FoundCommand>())) {
    require(lies_within(found.span, command), "a found command lies within the text");
  }
  return report;
}

void analyzer(std::string_view command) {
  constexpr Mode kModes[] = {Mode::live, Mode::approver, Mode::live, Mode::file};
  const Report report = judge(command, Registry(), kModes[command.size() % std::size(kModes)]);
  require(!contains(command, '\0') || report.verdict == Verdict::block, "a NUL byte is refused");
  const std::string reason = reason_for(report);
  require(std::none_of(reason.begin(), reason.end(), [](unsigned char c) { return c < ' ' && c != '\n'; }),
          "a reason holds no control character");
}

void configuration(std::string_view text) {
  Registry registry;
  try {
    registry.apply(text, "fuzzed.json");
  } catch (const ConfigError& error) {
    require(contains(error.what(), "fuzzed.json"), "an error names the file");
    require(registry.rules().data() == Registry().rules().data(), "a broken file changes nothing");
    return;
  }
  judge("cd x; sudo git -C y push -f origin main && make deploy -X DELETE repos/a/b | rm -rf {a,b}", registry);
}

void hook(std::string_view text) {
  const std::span<const Host* const> hosts = all_hosts();
  for (const Host* named : {static_cast<const Host*>(nullptr), hosts[text.size() % hosts.size()]}) {
    Payload payload = read_payload(text, named);
    if (payload.event != Payload::Event::before_tool) continue;
    if (payload.tool == ToolKind::harmless || payload.tool == ToolKind::unknown) continue;
    add_equivalent_command(payload, nowhere());
    require(payload.command || payload.too_long || !payload.fault.empty(), "a payload without a command is reported");
    const std::string reason = payload.command ? reason_for(judge(*payload.command, Registry())) : payload.fault;
    const Reply reply = payload.host->replies.deny.with(reason, payload.event_name);
    require(reply.out.empty() || Json::accept(reply.out), "a reply is JSON");
  }
}

void approver(std::string_view stream) {
  ApproveServer server(nowhere());
  std::string replies = server.receive(stream.substr(0, stream.size() / 2));
  replies += server.receive(stream.substr(stream.size() / 2));
  replies += server.finish();
  for (const std::string_view reply : Split(replies, '\n')) require(Json::accept(reply), "a reply is one line of JSON");
  require(contains(server.receive(R"({"jsonrpc":"2.0","id":1,"method":"ping"})"
                                  "\n"),
                   "result"),
          "the server lives on");
}

/// Most changes to a message would only spoil its header, so input that has none is taken as one message a line.
void lsp(std::string_view bytes) {
  std::string stream;
  for (const std::string_view line : Split(bytes, '\n')) stream += framed(line);
  if (!bytes.starts_with('{')) stream = bytes;
  LanguageServer server;
  Frames replies;
  try {
    replies.feed(server.receive(std::string_view(stream).substr(0, stream.size() / 2)));
    replies.feed(server.receive(std::string_view(stream).substr(stream.size() / 2)));
  } catch (const FramingError&) {
    require(!bytes.starts_with('{'), "whole frames are accepted");
  }
  while (const std::optional<std::string_view> reply = replies.next()) require(Json::accept(*reply), "a reply is JSON");
}

/// The first byte chooses the kind of file.
void scan(std::string_view bytes) {
  constexpr std::string_view kLetters = "smMjtpwgd";
  if (bytes.empty() || !contains(kLetters, bytes.front())) return;
  constexpr FileKind kKinds[] = {FileKind::script,          FileKind::markdown,        FileKind::makefile,
                                 FileKind::justfile,        FileKind::taskfile,        FileKind::package_json,
                                 FileKind::github_workflow, FileKind::gitlab_pipeline, FileKind::dockerfile};
  const std::string_view file = bytes.substr(1);
  for (const Finding& finding :
       findings_in_file(file, kKinds[kLetters.find(bytes.front())], "", nowhere(), Registry())) {
    require(lies_within(finding.command.span, file), "a finding lies within the file");
    require(!fingerprint_of(finding, file).empty(), "a finding has a fingerprint");
    if (finding.fix) check_fix(*finding.fix, file);
  }
  IgnorePatterns patterns;
  for (const std::string_view line : Split(file, '\n')) patterns.add(line);
  patterns.add("!b");
  require(patterns.ruling_on("a/b", false) == IgnorePatterns::Ruling::kept, "the last pattern decides");
}

/// The first line is a file's name, the second a command, and the rest that file, which the command line writes first.
void tasks(std::string_view bytes) {
  Split lines(bytes, '\n');
  const std::string_view name = *lines;
  const std::string_view command = *++lines;
  const std::string_view text = bytes.substr(std::min(name.size() + command.size() + 2, bytes.size()));
  const Report report =
      judge(concat({"printf %s ", single_quoted(text), " > ", single_quoted(name), "\n", command}), Registry());
  for (const Finding& finding : report.findings) {
    require(!contains(finding.why, "argvet failed"), "a runner's file throws nothing unforeseen");
  }
}

constexpr Target kTargets[] = {{"analyzer", analyzer}, {"approver", approver}, {"configuration", configuration},
                               {"hook", hook},         {"lsp", lsp},           {"scan", scan},
                               {"tasks", tasks}};

}  // namespace

std::span<const Target> all_targets() { return kTargets; }

}  // namespace argvet::fuzz
