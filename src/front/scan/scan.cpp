#include <unistd.h>

#include <algorithm>
#include <memory>
#include <system_error>

#include "base/text.hpp"
#include "front/common/encoding.hpp"
#include "front/common/environment.hpp"
#include "front/common/folders.hpp"
#include "front/common/io.hpp"
#include "front/common/numbers.hpp"
#include "front/common/subcommands.hpp"
#include "front/scan/exclusions.hpp"
#include "front/scan/findings.hpp"
#include "front/scan/formats.hpp"
#include "front/scan/known_findings.hpp"
#include "paths/classes.hpp"
#include "paths/paths.hpp"
#include "policy/configuration.hpp"

namespace argvet {
namespace {

constexpr std::string_view kUnscannedFolders = ".git|node_modules|.venv";
constexpr std::size_t kShebangBytes = 256;

struct ScanOptions {
  std::vector<std::string> paths;
  std::string format = "text";
  std::string fail_on = "ask";
  std::vector<std::string> rule_files;
  std::vector<std::string> excluded;
  std::optional<std::string> baseline;
};

class Scan {
 public:
  explicit Scan(const ScanOptions& options)
      : options_(options), environment_(process_environment()), exclusions_(environment_.cwd, options.excluded) {
    if (options.baseline) known_ = KnownFindings(*options.baseline, environment_.cwd);
  }

  int run() {
    const Registry registry = registry_for(environment_.cwd);
    for (const std::string& path : options_.paths) add(path);
    if (options_.format == "json") print(as_json(flagged_, problems_));
    if (options_.format == "sarif") print(as_sarif(flagged_, problems_, registry));
    if (options_.format == "text" && isatty(STDERR_FILENO) != 0) {
      write_all(STDERR_FILENO, concat({counted(findings_, "finding"), " in ", counted(files_, "file"), "\n"}));
    }
    if (!problems_.empty()) return kExitError;
    const std::optional<Verdict> threshold = verdict_named(options_.fail_on);
    return threshold && strictest_ >= *threshold ? kExitStopped : kExitPassed;
  }

 private:
  std::string absolute(std::string_view path) const { return normal_path(environment_.cwd, path); }

  void add(const std::string& path) {
    const std::string root = absolute(path);
    if (path != "-" && exclusions_.excludes(root, is_folder(path))) return;
    if (!is_folder(path)) return add_file(path, true);
    const auto skips = [&](const std::string& entry, bool is_subfolder) {
      const std::string whole = absolute(entry);
      return (is_subfolder && (is_one_of(base_name(entry), kUnscannedFolders) || is_tool_state(base_name(entry)))) ||
             exclusions_.excludes(whole, is_subfolder) || exclusions_.git_ignores(whole, is_subfolder, root);
    };
    std::vector<std::string> files;
    if (!add_files_below(path, skips, files)) problems_.push_back(path + ": a folder could not be read");
    for (const std::string& file : files) add_file(file, false);
  }

  void add_file(const std::string& path, bool named) {
    try {
      // A pipe can be read only once, so a file that was named is read whole before its kind is known.
      if (!named && kind_of_file(absolute(path), read_file(path, kShebangBytes)) == FileKind::other) return;
      ScannedFile file{path, path == "-" ? read_all(STDIN_FILENO, path, kMostScannedBytes + 1)
                                         : read_file(path, kMostScannedBytes + 1)};
      const FileKind kind = kind_of_file(path == "-" ? "input.sh" : absolute(path), file.text);
      if (kind == FileKind::other)
        return complain(path + ": skipped: by its name and shebang, it is no kind of file that scan reads");
      if (const std::string_view why = why_unreadable(file.text); !why.empty()) return fail(concat({path, ": ", why}));
      if (file.text.size() > kMostScannedBytes) {
        return fail(concat({path, ": larger than ", std::to_string(kMostScannedBytes >> 20), " MiB"}));
      }
      judge(std::move(file), kind);
    } catch (const std::system_error& error) {
      fail(error.what());
    }
  }

  void judge(ScannedFile file, FileKind kind) {
    const std::string path = absolute(file.path);
    for (Finding& finding :
         findings_in_file(file.text, kind, parent_of(path), environment_, registry_for(std::string(parent_of(path))))) {
      if (!known_.take(path, fingerprint_of(finding, file.text))) file.findings.push_back(std::move(finding));
    }
    ++files_;
    findings_ += file.findings.size();
    for (const Finding& finding : file.findings) strictest_ = std::max(strictest_, finding.verdict);
    if (options_.format == "text") {
      print(as_text(file, Palette(STDOUT_FILENO)));
    } else if (!file.findings.empty()) {
      flagged_.push_back(std::move(file));
    }
  }

  /// A file is judged by the configuration nearest to it.
  const Registry& registry_for(const std::string& folder) {
    if (folder != registry_folder_) registry_ = require_registry(process_environment(folder), options_.rule_files);
    registry_folder_ = folder;
    return registry_;
  }

  void fail(std::string problem) {
    complain(problem);
    problems_.push_back(std::move(problem));
  }

  const ScanOptions& options_;
  Environment environment_;
  Exclusions exclusions_;
  KnownFindings known_;
  Registry registry_;
  std::string registry_folder_;
  std::vector<ScannedFile> flagged_;
  std::vector<std::string> problems_;
  std::size_t files_ = 0;
  std::size_t findings_ = 0;
  Verdict strictest_ = Verdict::allow;
};

}  // namespace

Command scan_command() {
  const auto options = std::make_shared<ScanOptions>();
  return {
      .name = "scan",
      .summary = "Check the commands in scripts, Markdown, task files, workflows and Dockerfiles",
      .options =
          {
              {"PATH", &options->paths, "Files and folders; - for a script on standard input", "PATH", {}, true},
              {"--format", &options->format, "How to write the findings", "FORMAT", {"text", "json", "sarif"}},
              {"--fail-on",
               &options->fail_on,
               "The mildest verdict that gives exit status 1; ask by default",
               "VERDICT",
               {"warn", "ask", "block", "never"}},
              {"--exclude", &options->excluded, "Leave out what this pattern matches, as in .gitignore", "PATTERN"},
              {"--baseline", &options->baseline, "Leave out the findings of this earlier JSON report", "FILE"},
              {"--rules", &options->rule_files, "Also apply this configuration file", "FILE"},
          },
      .run = [options] { return Scan(*options).run(); },
  };
}

}  // namespace argvet
