#pragma once

#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "base/request.hpp"
#include "engine/report.hpp"
#include "programs/format/spec.hpp"

// The record of every warning, question, refusal and failed check. docs/reference/cli.md describes the file.
namespace argvet {

/// A check that could not be made.
struct Failure {
  std::string kind;
  /// Empty if `kind` is the rule of a finding, which says it all.
  std::string detail;
};

struct LoggedFinding {
  std::string rule;
  Verdict verdict = Verdict::block;
  std::string why;
};

struct LogRecord {
  /// Set when it is written.
  std::string time;
  std::string host;
  /// The host whose registration ran the hook, if that is another.
  std::string lender;
  /// A project's entry ran the hook.
  bool from_project = false;
  /// The host's id, if it gives one.
  std::string conversation;
  /// The name of a file tool. `command` is then a shell command with the same effects.
  std::string tool;
  std::string command;
  /// Set when it is written, if `command` is only the start.
  bool truncated = false;
  std::string cwd;
  ShellKind shell = ShellKind::bash;
  Verdict verdict = Verdict::allow;
  std::vector<LoggedFinding> findings;
  std::vector<Failure> failures;
  /// Set if `allow-once` can let it through.
  std::string digest;
  /// It went through, whatever the verdict.
  bool allowed_once = false;
  /// Nobody was there, so a question became a denial or a warning.
  bool unattended = false;
  /// Set for a question in a host that tells whether the command then ran.
  std::optional<bool> ran;
};

/// Takes over the report's verdict, at least `warn`, its findings and its failed checks.
void add_findings(LogRecord& record, const Report& report);

/// Adds one whole line or none, with credentials redacted. A log that cannot be written is no reason to fail.
/// Returns the line.
std::string append_to_log(const Environment& environment, const LogRecord& record,
                          std::span<const NamedProgram> configured = {});

/// Sets `ran` in a line that `append_to_log` wrote, if it is still there.
void note_that_it_ran(const Environment& environment, std::string_view line);

struct Log {
  /// Oldest first.
  std::vector<LogRecord> records;
  /// "FILE:LINE" of each line that is no record.
  std::vector<std::string> broken_lines;
};

/// Throws std::system_error.
Log read_log(const Environment& environment);

/// The records of the latest refusal whose code this is, oldest first. Throws UsageError if there are none.
std::vector<LogRecord> refusals_with_code(const Environment& environment, std::string_view code);

/// As it stands in the file, with its newline.
std::string log_line(const LogRecord& record);

}  // namespace argvet
