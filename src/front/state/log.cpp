#include "front/state/log.hpp"

#include <fcntl.h>
#include <sys/file.h>
#include <sys/stat.h>
#include <unistd.h>

#include <nlohmann/json.hpp>
#include <system_error>

#include "base/descriptor.hpp"
#include "base/text.hpp"
#include "front/common/command.hpp"
#include "front/common/json.hpp"
#include "front/common/redact.hpp"
#include "front/state/folder.hpp"
#include "front/state/mailbox.hpp"
#include "paths/glob.hpp"
#include "workspace/files.hpp"

namespace argvet {
namespace {

/// The rules that report no hazard, but that a check could not be made.
constexpr std::string_view kFailedCheckRules = "command-*|*-failed|*-unread|*-unreadable|*-unchecked";

constexpr int kSchema = 1;
constexpr const char* kCurrent = "log.jsonl";
constexpr const char* kPrevious = "log.1.jsonl";
constexpr std::size_t kMostFileBytes = 4 << 20;
constexpr std::size_t kMostCommandBytes = 64 << 10;
constexpr std::size_t kMostTextBytes = 4 << 10;
constexpr std::size_t kMostFindings = 20;

/// Redacts before it cuts, so that no credential is cut to a shape that is not recognised.
LogRecord storable(LogRecord record, std::span<const NamedProgram> configured) {
  const std::string command = record.command.substr(0, 2 * kMostCommandBytes);
  const Credentials credentials(command, record.shell, configured);
  const auto stored = [&](std::string_view text) {
    return shortened(credentials.hidden_in(text.substr(0, 2 * kMostTextBytes)), kMostTextBytes);
  };
  record.time = utc_text(std::time(nullptr));
  record.truncated = record.command.size() > kMostCommandBytes;
  record.command = shortened(credentials.redacted(), kMostCommandBytes);
  record.conversation = shortened(record.conversation, kMostTextBytes);
  record.cwd = shortened(record.cwd, kMostTextBytes);
  record.findings.resize(std::min(record.findings.size(), kMostFindings));
  for (LoggedFinding& finding : record.findings) finding.why = stored(finding.why);
  for (Failure& failure : record.failures) failure.detail = stored(failure.detail);
  return record;
}

/// Without the lock, one appending write still keeps lines apart. The file then has twice the room before it is
/// rotated, since two writers that rotate at once would lose a whole file.
void append_line(int folder, bool locked, std::string line) {
  struct stat status {};
  if (fstatat(folder, kCurrent, &status, 0) == 0 && status.st_size + line.size() > kMostFileBytes * (locked ? 1 : 2)) {
    renameat(folder, kCurrent, folder, kPrevious);
  }
  const Descriptor file(openat(folder, kCurrent, O_RDWR | O_APPEND | O_CREAT | O_NONBLOCK | O_CLOEXEC, kPrivateFile));
  if (fstat(file.number(), &status) != 0) return;
  // A writer that was killed may have left half a line.
  char last = '\n';
  if (status.st_size > 0 && pread(file.number(), &last, 1, status.st_size - 1) == 1 && last != '\n')
    line.insert(0, "\n");
  if (!write_all(file.number(), line) && locked) std::ignore = ftruncate(file.number(), status.st_size);
}

Verdict verdict_in(const Json& object) { return verdict_named(object.at("verdict").get<std::string>()).value(); }

/// Throws if a field is missing or of another type.
LogRecord record_of(const Json& line) {
  if (line.at("schema") != kSchema) throw std::invalid_argument("another schema");
  LogRecord record{.time = line.at("time"),
                   .host = line.at("host"),
                   .lender = line.value("lender", ""),
                   .from_project = line.value("from_project", false),
                   .conversation = line.value("conversation", ""),
                   .tool = line.value("tool", ""),
                   .command = line.at("command"),
                   .truncated = line.value("truncated", false),
                   .cwd = line.at("cwd"),
                   .shell = line.value("shell", "") == "zsh" ? ShellKind::zsh : ShellKind::bash,
                   .verdict = verdict_in(line),
                   .digest = line.value("digest", ""),
                   .allowed_once = line.value("allowed_once", false),
                   .unattended = line.value("unattended", false)};
  if (line.contains("ran")) record.ran = line["ran"].get<bool>();
  // These two become a file's name.
  if (contains(record.digest + record.lender, '/')) throw std::invalid_argument("no digest");
  for (const Json& finding : line.at("findings")) {
    record.findings.push_back({finding.at("rule"), verdict_in(finding), finding.at("why")});
  }
  for (const Json& failure : line.at("failures")) record.failures.push_back({failure.at("kind"), failure.at("detail")});
  return record;
}

}  // namespace

std::string log_line(const LogRecord& record) {
  Json line = {{"schema", kSchema},         {"time", record.time},      {"host", record.host},
               {"command", record.command}, {"cwd", record.cwd},        {"verdict", name_of(record.verdict)},
               {"findings", Json::array()}, {"failures", Json::array()}};
  for (const LoggedFinding& finding : record.findings) {
    line["findings"].push_back({{"rule", finding.rule}, {"verdict", name_of(finding.verdict)}, {"why", finding.why}});
  }
  for (const Failure& failure : record.failures) {
    line["failures"].push_back({{"kind", failure.kind}, {"detail", failure.detail}});
  }
  if (!record.digest.empty()) {
    line["code"] = code_of(record.digest);
    line["digest"] = record.digest;
  }
  if (!record.lender.empty()) line["lender"] = record.lender;
  if (!record.tool.empty()) line["tool"] = record.tool;
  if (record.truncated) line["truncated"] = true;
  if (record.allowed_once) line["allowed_once"] = true;
  if (record.from_project) line["from_project"] = true;
  if (!record.conversation.empty()) line["conversation"] = record.conversation;
  if (record.shell == ShellKind::zsh) line["shell"] = "zsh";
  if (record.unattended) line["unattended"] = true;
  // Last, for `note_that_it_ran`.
  if (record.ran) line["ran"] = *record.ran;
  return dump(line) + '\n';
}

void add_findings(LogRecord& record, const Report& report) {
  record.verdict = std::max(report.verdict, Verdict::warn);
  for (const Finding& finding : report.findings) {
    record.findings.push_back({finding.rule, finding.verdict, finding.why});
    if (matches_one_of(finding.rule, kFailedCheckRules)) record.failures.push_back({finding.rule, ""});
  }
}

std::string append_to_log(const Environment& environment, const LogRecord& record,
                          std::span<const NamedProgram> configured) {
  const std::string path = state_folder(environment);
  try {
    make_folders(path, kPrivateFolder);
  } catch (const std::system_error&) {
    return {};
  }
  std::string line = log_line(storable(record, configured));
  const Descriptor folder(open(path.c_str(), O_RDONLY | O_DIRECTORY | O_CLOEXEC));
  append_line(folder.number(), lock_briefly(folder.number()), line);
  return line;
}

void note_that_it_ran(const Environment& environment, std::string_view line) {
  // They are of one length, so no other line moves.
  constexpr std::string_view kBefore = "false}\n";
  constexpr std::string_view kAfter = "true }\n";
  if (!line.ends_with(kBefore)) return;
  for (const char* name : {kCurrent, kPrevious}) {
    const Descriptor file(
        open(concat({state_folder(environment), "/", name}).c_str(), O_RDWR | O_NONBLOCK | O_CLOEXEC));
    try {
      const std::size_t at = read_all(file.number(), name, 4 * kMostFileBytes).rfind(line);
      if (at == npos) continue;
      std::ignore =
          pwrite(file.number(), kAfter.data(), kAfter.size(), static_cast<off_t>(at + line.size() - kAfter.size()));
      return;
    } catch (const std::system_error&) {
      continue;
    }
  }
}

std::vector<LogRecord> refusals_with_code(const Environment& environment, std::string_view code) {
  std::vector<LogRecord> refusals;
  for (LogRecord& record : read_log(environment).records) {
    if (record.digest.empty() || !equal_ignoring_case(code_of(record.digest), code)) continue;
    if (!refusals.empty() && refusals.back().digest != record.digest) refusals.clear();
    refusals.push_back(std::move(record));
  }
  if (refusals.empty())
    throw UsageError(concat({"no refusal has the code '", code, "'; `argvet log` shows the codes"}));
  return refusals;
}

Log read_log(const Environment& environment) {
  Log log;
  for (const char* name : {kPrevious, kCurrent}) {
    const std::string path = concat({state_folder(environment), "/", name});
    const std::string text = read_file_if_present(path).value_or("");
    std::size_t number = 0;
    for (const std::string_view line : Split(text, '\n')) {
      ++number;
      try {
        if (!trim(line).empty()) log.records.push_back(record_of(Json::parse(line)));
      } catch (const std::exception&) {
        log.broken_lines.push_back(concat({path, ":", std::to_string(number)}));
      }
    }
  }
  return log;
}

}  // namespace argvet
