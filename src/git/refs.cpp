#include "git/records.hpp"
#include "git/repository.hpp"
#include "paths/glob.hpp"

namespace argvet::git {
namespace {

Command selecting(Names arguments, const Commits& selection) {
  arguments.insert(arguments.end(), selection.from.begin(), selection.from.end());
  arguments.emplace_back("--not");
  for (const std::string& name : selection.except) {
    if (name == Commits::kBranches || name == Commits::kRemotes) {
      for (const std::string& branch : selection.disregarded_branches)
        arguments.push_back("--exclude=" + escape_glob(branch));
    }
    arguments.push_back(name);
  }
  arguments.emplace_back("--");
  return {std::move(arguments)};
}

/// For a command that says "there is none" by the exit status 1.
Command lookup(Names arguments) { return {.arguments = std::move(arguments), .highest_status = 1}; }

std::string line_of(const ProcessResult& result) { return result.status == 0 ? std::string(trim(result.output)) : ""; }

/// Takes one file's patch off the front of `text`. It ends before the next one, or the byte 1 that stands for a commit.
History::Hunks take_hunks(std::string_view& text) {
  History::Hunks hunks;
  const std::string_view whole = text;
  const char* first = nullptr;
  do {
    const std::string_view line = take_field(text, '\n');
    if (first != nullptr) continue;
    if (line.starts_with("@@")) first = line.data();
    if (line.starts_with("index ")) hunks.id = *Split(line.substr(line.find("..") + 2), ' ');
  } while (!text.empty() && text.front() != '\1' && !text.starts_with("diff "));
  if (first != nullptr) hunks.text = {first, whole.data() + (whole.size() - text.size())};
  return hunks;
}

}  // namespace

Head Repository::head() const {
  constexpr std::string_view kHeads = "refs/heads/";
  const std::string ref = line_of(run(lookup({"symbolic-ref", "--quiet", "HEAD"})));
  return {ref.starts_with(kHeads) ? ref.substr(kHeads.size()) : "", resolve("HEAD")};
}

std::vector<Ref> Repository::refs() const {
  const std::string text = run({{"for-each-ref", "--format=%(objectname) %(refname)", "refs/heads", "refs/notes",
                                 "refs/remotes", "refs/tags"}})
                               .output;
  std::vector<Ref> refs;
  for (std::string_view line : Split(text, '\n')) {
    const std::string_view id = take_field(line, ' ');
    refs.push_back({std::string(line), std::string(id)});
  }
  return refs;
}

std::vector<Stash> Repository::stashes() const {
  const std::string text =
      run({{"log", "--walk-reflogs", "--no-show-signature", "--format=%H %gs", "--ignore-missing", "refs/stash", "--"}})
          .output;
  std::vector<Stash> stashes;
  for (std::string_view line : Split(text, '\n')) {
    const std::string_view id = take_field(line, ' ');
    stashes.push_back({std::string(id), std::string(line)});
  }
  return stashes;
}

std::string Repository::resolve(std::string_view revision) const {
  if (revision.starts_with('-')) return "";
  return line_of(run(lookup({"rev-parse", "--verify", "--quiet", std::string(revision)})));
}

std::string Repository::full_name_of(std::string_view name) const {
  if (name.starts_with('-')) return "";
  return line_of(run(lookup({"rev-parse", "--verify", "--quiet", "--symbolic-full-name", std::string(name)})));
}

std::size_t Repository::count(const Commits& selection) const {
  const std::optional<std::int64_t> count = parse_integer(line_of(run(selecting({"rev-list", "--count"}, selection))));
  if (!count) throw GitError("git rev-list printed no number");
  return static_cast<std::size_t>(*count);
}

Names Repository::commits(const Commits& selection) const {
  return records_in(run(selecting({"rev-list"}, selection)).output, '\n');
}

Names Repository::unpushed_commits() const {
  return commits({{"--ignore-missing", "HEAD", Commits::kBranches, Commits::kLatestStash}, {Commits::kRemotes}});
}

std::vector<Authorship> Repository::authorships(const Commits& selection) const {
  const Names arguments = {"log", "--no-show-signature", "--no-merges", "--format=%an%x00%ae%x00%at",
                           "--ignore-missing"};
  const std::string text = run(selecting(arguments, selection)).output;
  std::vector<Authorship> commits;
  for (std::string_view line : Split(text, '\n')) {
    Authorship& commit = commits.emplace_back();
    commit.name = take_field(line, '\0');
    commit.email = take_field(line, '\0');
    commit.time = line;
  }
  return commits;
}

std::shared_ptr<const History> Repository::history(const Commits& selection, std::size_t most_commits) const {
  Names arguments = records_in(
      "log --no-show-signature --no-notes --no-color --format=%x01%B -z --raw -c --root --no-abbrev --no-renames "
      "-U3 --full-index --no-ext-diff --no-textconv --submodule=short --topo-order --reverse --ignore-missing",
      ' ');
  arguments.push_back("--max-count=" + std::to_string(most_commits));
  Command command = selecting(arguments, selection);
  command.is_bulky = true;
  Names question = command.arguments;
  question.push_back(top_);
  if (const auto known = runner_->histories.find(question); known != runner_->histories.end()) return known->second;

  History history{.text = std::make_unique<const std::string>(run_at_top(command).output)};
  for (std::string_view rest = *history.text; !rest.empty();) {
    if (rest.starts_with(':')) {
      history.changes.push_back(take_difference(rest));
    } else if (rest.starts_with("diff ")) {
      if (const History::Hunks hunks = take_hunks(rest); !hunks.id.empty()) history.hunks.push_back(hunks);
    } else if (rest.starts_with('\1')) {
      history.messages.push_back(take_field(rest, '\0').substr(1));
    } else {
      rest.remove_prefix(1);
    }
  }
  history.is_complete = history.messages.size() < most_commits;
  return runner_->histories[question] = std::make_shared<const History>(std::move(history));
}

bool Repository::is_ancestor(const std::string& commit, const std::string& descendant) const {
  return run(lookup({"merge-base", "--is-ancestor", "--end-of-options", commit, descendant})).status == 0;
}

std::string Repository::merge_base(const std::string& one, const std::string& other) const {
  return line_of(run(lookup({"merge-base", "--end-of-options", one, other})));
}

std::optional<Names> Repository::sparse_folders() const {
  for (const char* key : {"core.sparseCheckout", "core.sparseCheckoutCone"}) {
    const Names values = settings(key);
    if (values.empty() || !is_one_of(lower_case(values.back()), "true|yes|on|1")) return std::nullopt;
  }
  return records_in(run({{"-c", "core.quotePath=false", "sparse-checkout", "list"}}).output, '\n');
}

Names Repository::worktrees() const {
  const std::string text = run({{"worktree", "list", "--porcelain"}}).output;
  Names tops;
  for (std::string_view line : Split(text, '\n')) {
    if (take_field(line, ' ') == "worktree") tops.emplace_back(line);
  }
  return tops;
}

std::vector<Setting> Repository::all_settings() const {
  const std::string text = run_at_top({{"config", "--list", "-z"}}).output;
  std::vector<Setting> settings;
  for (const std::string_view entry : Split(text, '\0')) {
    const std::size_t end = entry.find('\n');
    settings.push_back({std::string(entry.substr(0, end)), std::string(end == npos ? "true" : entry.substr(end + 1))});
  }
  return settings;
}

Names Repository::settings(std::string_view key) const {
  Names values;
  for (Setting& setting : all_settings()) {
    if (equal_ignoring_case(setting.key, key)) values.push_back(std::move(setting.value));
  }
  return values;
}

}  // namespace argvet::git
