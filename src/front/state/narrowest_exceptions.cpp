#include "front/state/narrowest_exceptions.hpp"

#include <algorithm>
#include <memory>
#include <nlohmann/json.hpp>
#include <optional>

#include "base/text.hpp"
#include "engine/analyze.hpp"
#include "front/common/command.hpp"
#include "front/common/redact.hpp"
#include "front/state/mailbox.hpp"
#include "git/repository.hpp"
#include "paths/glob.hpp"
#include "paths/paths.hpp"
#include "policy/configuration.hpp"
#include "workspace/real_workspace.hpp"

namespace argvet {
namespace {

constexpr std::size_t kMostExceptions = 20;

/// The log has lost a credential, so any value matches in its place.
std::string pattern_for(std::string_view word) {
  std::string pattern = escape_glob(word);
  for (std::size_t at = 0; (at = pattern.find(kRedacted)) != npos;) pattern.replace(at, kRedacted.size(), "*");
  return pattern;
}

/// Judges the refused command again and again, adding an exception each time, until its rules no longer stop it.
class ExceptionSearch {
 public:
  ExceptionSearch(const LogRecord& refusal, const Environment& environment, const std::string& project)
      : refusal_(refusal), environment_(environment), project_(project) {}

  Json run() {
    Json exceptions = Json::array();
    // What was at stake may have gone since, and then only a reading without a look repeats the refusal.
    const std::unique_ptr<Workspace> real = real_workspace();
    workspace_ = real.get();
    if (!first_stop(exceptions)) workspace_ = nullptr;
    while (const std::optional<Finding> finding = first_stop(exceptions)) {
      if (exceptions.size() == kMostExceptions) give_up("it would take too many exceptions");
      exceptions.push_back(exception_for(*finding, exceptions));
    }
    if (exceptions.empty()) give_up("those rules no longer stop it");
    return exceptions;
  }

 private:
  /// A finding that is about no file cannot be tied to its directory if an argument leads out of that.
  Json exception_for(const Finding& finding, const Json& earlier) const {
    if (finding.command.argv.empty())
      give_up(concat({finding.rule, " is about the whole text, not one of its commands"}));
    if (const Rule* rule = registry_.find(finding.rule); rule != nullptr && rule->locked)
      give_up(finding.rule + " is locked");
    Json exception = {{"rule", finding.rule}, {"argv", Json::array()}, {"exact", true}};
    for (const std::string& word : finding.command.argv) exception["argv"].push_back(pattern_for(word));
    for (const std::string& path : {finding.place, std::string()}) {
      Json trial = earlier;
      trial.push_back(exception);
      if (!path.empty()) {
        trial.back()["path"] = portable(in_main_tree(path));
        for (Json& word : trial.back()["argv"]) word = in_main_tree(word.get<std::string>());
      }
      const std::optional<Finding> next = first_stop(trial);
      if (!next || !is_same_stop(*next, finding)) return trial.back();
    }
    give_up(concat({finding.rule, " depends on a word that is not known before the command runs"}));
  }

  static bool is_same_stop(const Finding& one, const Finding& other) {
    return one.rule == other.rule && one.command.argv == other.command.argv && one.place == other.place;
  }

  /// A linked worktree is soon removed, and an exception for the main one holds in all.
  std::string in_main_tree(const std::string& pattern) const {
    if (!project_.empty() || workspace_ == nullptr) return pattern;
    const std::string tree = workspace_->working_tree_of(environment_.cwd).value_or("");
    const std::string main = tree.empty() ? "" : git::main_tree_of(*workspace_, tree);
    const std::string start = escape_glob(tree);
    return !main.empty() && is_within(pattern, start) ? escape_glob(main) + pattern.substr(start.size()) : pattern;
  }

  std::string portable(const std::string& pattern) const {
    const std::string project = escape_glob(project_);
    const std::string home = escape_glob(environment_.home);
    if (is_within(pattern, project)) return "." + pattern.substr(project.size());
    return is_within(pattern, home) ? "~" + pattern.substr(home.size()) : pattern;
  }

  std::optional<Finding> first_stop(const Json& exceptions) const {
    Registry registry = registry_;
    try {
      registry.apply(dump({{"schema_version", 1}, {"exceptions", exceptions}}), project_ + "/.argvet.json");
    } catch (const ConfigError& error) {
      give_up(error.what());
    }
    // A project's committed file knows nothing of these exceptions.
    registry.set_policy(nullptr);
    const Request request{.command = refusal_.command, .environment = environment_, .shell = refusal_.shell};
    for (const Finding& finding : analyze(request, registry, workspace_).findings) {
      const auto is_its_rule = [&](const LoggedFinding& logged) {
        return logged.rule == finding.rule && stops(logged.verdict);
      };
      if (stops(finding.verdict) && std::ranges::any_of(refusal_.findings, is_its_rule)) return finding;
    }
    return std::nullopt;
  }

  [[noreturn]] void give_up(std::string_view cause) const {
    throw UsageError(concat({"no exception fits this command: ", cause, "; `argvet allow-once ",
                             code_of(refusal_.digest), "` lets it through once"}));
  }

  const LogRecord& refusal_;
  const Environment& environment_;
  const std::string& project_;
  const Registry registry_ = require_registry(environment_);
  Workspace* workspace_ = nullptr;
};

}  // namespace

Json narrowest_exceptions(const LogRecord& refusal, const Environment& environment, const std::string& project) {
  if (refusal.truncated) throw UsageError("the log holds only the start of this command");
  return ExceptionSearch(refusal, environment, project).run();
}

}  // namespace argvet
