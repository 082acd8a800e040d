#include <fcntl.h>
#include <unistd.h>

#include <algorithm>
#include <cerrno>
#include <system_error>
#include <thread>

#include "base/text.hpp"
#include "front/batch/in_order.hpp"
#include "front/batch/input/discovery.hpp"
#include "front/batch/judge.hpp"
#include "front/batch/output/page.hpp"
#include "front/batch/output/progress.hpp"
#include "front/batch/output/summary.hpp"
#include "front/common/environment.hpp"
#include "front/common/io.hpp"
#include "front/common/same_file.hpp"
#include "front/common/shell_flag.hpp"
#include "front/common/subcommands.hpp"
#include "paths/paths.hpp"
#include "policy/configuration.hpp"
#include "rules/policy.hpp"

namespace argvet {
namespace {

constexpr int kMostJobs = 1024;

struct BatchOptions {
  std::vector<std::string> paths;
  std::string format = "summary";
  std::string input = "auto";
  std::vector<std::string> rule_files;
  std::vector<std::string> fail_on;
  std::string baseline;
  std::string html;
  std::string cwd;
  int jobs = 0;
  bool history = false;
  bool approver = false;
  bool skip_prompts = false;
  ShellFlag shell;
  bool workspace = false;
  bool explain = false;

  bool writes_lines() const { return format == "jsonl"; }
  bool fails_on(std::string_view event) const { return std::ranges::count(fail_on, event) > 0; }
  bool fails_on_a_change() const { return fails_on("change") || fails_on("stricter") || fails_on("looser"); }
};

void check(const BatchOptions& options) {
  if (options.jobs < 0 || options.jobs > kMostJobs) {
    throw UsageError(concat({"--jobs takes a number from 1 to ", std::to_string(kMostJobs), ", or 0 for all cores"}));
  }
  if (options.explain && !options.writes_lines()) throw UsageError("--explain needs --format jsonl");
  if (options.approver && options.shell.shell() == ShellKind::zsh) throw UsageError("--approver reads only bash");
  for (const std::string& event : options.fail_on) {
    if (options.baseline.empty() && is_one_of(event, "change|looser|stricter")) {
      throw UsageError(concat({"--fail-on ", event, " needs --baseline"}));
    }
  }
  // A page that cannot be written should fail before a long run, not after it.
  if (!options.html.empty() && access(options.html.c_str(), W_OK) != 0 &&
      access(std::string(parent_of(options.html)).c_str(), W_OK) != 0) {
    throw std::system_error(errno, std::generic_category(), options.html);
  }
  if (options.paths.empty() && !options.history && options.baseline.empty() && isatty(STDIN_FILENO) != 0) {
    throw UsageError("batch needs a FILE, --history or a pipe (see --help)");
  }
}

void write_page(const std::string& path, std::string_view html) {
  const int descriptor = open(path.c_str(), O_WRONLY | O_CREAT | O_TRUNC | O_CLOEXEC, 0666);
  if (descriptor < 0 || !write_all(descriptor, html) || close(descriptor) != 0) {
    throw std::system_error(errno, std::generic_category(), path);
  }
}

/// Finding their files would be a look at this machine.
void leave_out_other_projects(Registry& registry) {
  Policy policy = *registry.policy();
  policy.registry_at = nullptr;
  registry.set_policy(std::make_shared<const Policy>(std::move(policy)));
}

class Run {
 public:
  explicit Run(const BatchOptions& options)
      : options_(options),
        threads_(options.jobs > 0 ? options.jobs : std::max(1U, std::thread::hardware_concurrency())),
        judge_{.environment = process_environment(options.cwd),
               .as_approver = options.approver,
               .use_workspace = options.workspace,
               .list_commands = options.explain,
               .write_lines = options.writes_lines(),
               .shell = options.shell.shell(),
               .seeks_proofs = options.skip_prompts || (options.history && !options.writes_lines())} {
    judge_.registry = require_registry(judge_.environment, options.rule_files);
    if (!options.workspace) leave_out_other_projects(judge_.registry);
  }

  int run() {
    const bool unnamed = options_.paths.empty() && !options_.history;
    std::vector<InputFile> files = named_files();
    check_page_is_no_input(files);
    if (!options_.baseline.empty()) judge_.baseline = &baseline_.emplace(options_.baseline, threads_);
    tally_.programs = judge_.registry.settings().programs;
    tally_.has_baseline = baseline_.has_value();
    tally_.capacity = !options_.html.empty() ? kPageCapacity : shows_summary() ? kSummaryCapacity : Capacity();

    if (!unnamed || isatty(STDIN_FILENO) == 0) judge_all(std::move(files));
    if (unnamed && baseline_ && tally_.commands + tally_.broken == 0) {
      judge_all({{options_.baseline, InputFormat::jsonl}});
    }

    if (!options_.writes_lines()) {
      print(summary_of(tally_, Palette(STDOUT_FILENO)));
    } else if (shows_summary()) {
      write_all(STDERR_FILENO, summary_of(tally_, Palette(STDERR_FILENO)));
    }
    if (!options_.html.empty()) write_page(options_.html, page_of(tally_));
    if (!found_all_ || tally_.broken > 0 || (baseline_ && baseline_->broken_lines() > 0)) return kExitError;
    if (options_.fails_on_a_change() && tally_.unknown == tally_.commands) {
      throw UsageError(concat({options_.baseline,
                               ": no command matches this baseline, so nothing was compared "
                               "(commands are matched by their text and cwd)"}));
    }
    return failed() ? kExitStopped : kExitPassed;
  }

 private:
  /// Whether standard error is a terminal that the result lines do not go to.
  bool is_watched() const {
    const bool lines_go_to_file = isatty(STDOUT_FILENO) == 0 && lseek(STDOUT_FILENO, 0, SEEK_CUR) >= 0;
    return isatty(STDERR_FILENO) != 0 && (!options_.writes_lines() || lines_go_to_file);
  }
  bool shows_summary() const {
    return !options_.writes_lines() || is_watched() || baseline_ || !options_.fail_on.empty();
  }

  std::vector<InputFile> named_files() {
    const auto format =
        static_cast<InputFormat>(std::ranges::find(kInputFormatNames, options_.input) - kInputFormatNames);
    std::vector<InputFile> files;
    for (const std::string& path : options_.paths) found_all_ &= add_input(path, format, files);
    if (options_.history) found_all_ &= add_transcripts(judge_.environment, files);
    if (options_.paths.empty() && !options_.history) files.push_back({"-", format});
    return files;
  }

  void check_page_is_no_input(const std::vector<InputFile>& files) const {
    std::vector<std::string> inputs = options_.rule_files;
    inputs.push_back(options_.baseline);
    for (const InputFile& file : files) inputs.push_back(file.path);
    refuse_output_among(inputs, options_.html);
  }

  void judge_all(std::vector<InputFile> files) {
    Corpus corpus(std::move(files));
    Progress progress(is_watched(), corpus.total_bytes());
    const auto write = [&](const JudgedChunk& chunk) {
      print(chunk.lines);
      for (const Judged& item : chunk.items) {
        if (item.record.problem.empty()) {
          tally_.add(chunk.file, item);
          continue;
        }
        ++tally_.broken;
        progress.clear();
        complain(concat({place_of(chunk.file, item.record.line), ": ", item.record.problem}));
      }
      progress.advance(chunk.bytes, tally_.commands);
    };
    InOrder<Chunk, JudgedChunk>([&] { return corpus.next(); }, std::cref(judge_), write).run(threads_);
  }

  bool failed() const {
    const bool any_change = options_.fails_on("change");
    return (tally_.stricter > 0 && (any_change || options_.fails_on("stricter"))) ||
           (tally_.looser > 0 && (any_change || options_.fails_on("looser"))) ||
           (!tally_.misses.empty() && options_.fails_on("miss")) ||
           (!tally_.false_alarms.empty() && options_.fails_on("false-alarm"));
  }

  const BatchOptions& options_;
  std::size_t threads_;
  Judge judge_;
  std::optional<Baseline> baseline_;
  Tally tally_;
  bool found_all_ = true;
};

}  // namespace

Command batch_command() {
  const auto options = std::make_shared<BatchOptions>();
  return {
      .name = "batch",
      .summary = "Check many commands, from files, shell history or your agents' transcripts",
      .options =
          {
              {"FILE", &options->paths, "Files and folders to read; standard input if there is none", "FILE"},
              {"--history", &options->history, "Read the transcripts of your own agents"},
              {"--input", &options->input, "The format of the input, if it should not be detected", "FORMAT",
               std::vector<std::string>(std::begin(kInputFormatNames), std::end(kInputFormatNames))},
              {"--format",
               &options->format,
               "A summary, or one report for each command",
               "FORMAT",
               {"summary", "jsonl"}},
              {"--explain", &options->explain,
               "With --format jsonl, also list every program that each command may run"},
              {"--html", &options->html, "Also write the results as one page", "FILE"},
              {"--baseline", &options->baseline, "List the verdicts that differ from this result file", "FILE"},
              {"--fail-on",
               &options->fail_on,
               "Exit with 1 if this happens; may be repeated",
               "EVENT",
               {"change", "stricter", "looser", "miss", "false-alarm"}},
              {"--rules", &options->rule_files, "Also apply this configuration file", "FILE"},
              {"--approver", &options->approver, "Check as `argvet approve` would"},
              {"--skip-prompts", &options->skip_prompts, "Also count what is proved harmless, as --history does"},
              options->shell.option(),
              {"--workspace", &options->workspace, "Look at this machine's files and git state"},
              {"--cwd", &options->cwd, "The directory for commands that have no recorded one", "DIR"},
              {"-j,--jobs", &options->jobs, "Threads to use; all cores by default", "N"},
          },
      .run =
          [options] {
            check(*options);
            return Run(*options).run();
          },
  };
}

}  // namespace argvet
