#include <algorithm>

#include "git/records.hpp"
#include "git/repository.hpp"
#include "paths/paths.hpp"

namespace argvet::git {
namespace {

/// A changed file is "XY SUBMODULE MODE-IN-HEAD MODE-IN-INDEX MODE-ON-DISK ID-IN-HEAD ID-IN-INDEX PATH". An unmerged
/// one has three modes before that on disk, and three ids.
Change tracked_change(std::string_view record, bool unmerged) {
  std::string_view fields[9];
  for (std::size_t i = 0; i < (unmerged ? 9U : 7U); ++i) fields[i] = take_field(record, ' ');
  if (fields[0].size() != 2 || record.empty()) throw GitError("git status printed a line that argvet cannot read");
  const auto letter = [&](std::size_t at) { return fields[0][at] == '.' ? ' ' : fields[0][at]; };
  if (unmerged) return {std::string(record), letter(0), letter(1), version_from(fields[3], fields[7])};
  return {std::string(record), letter(0), letter(1), version_from(fields[2], fields[5]),
          version_from(fields[3], fields[6])};
}

/// With "./" before each, so that git takes no leading colon for magic.
std::string input_of_paths(const Names& paths) {
  std::string input;
  for (const std::string& path : paths) input += "./" + path + '\0';
  return input;
}

/// To look into a submodule, git would start itself there, with that repository's filters.
constexpr const char* kNoLookIntoSubmodules = "--ignore-submodules=dirty";

Command comparison(const char* format, const std::string& revision, const Pathspecs& pathspecs) {
  return {.arguments = with_pathspecs({"diff-index", "--no-ext-diff", "--no-textconv", "--no-renames",
                                       kNoLookIntoSubmodules, "-z", format, revision},
                                      pathspecs),
          .touches_files = true};
}

/// The folder that a file such as `.git` or `commondir` points to.
std::string pointed_to(Workspace& workspace, const std::string& folder, std::string_view file, std::string_view label) {
  const std::string text = workspace.read_file(join(folder, file), 4096).value_or("");
  if (text.empty() || !text.starts_with(label)) return {};
  const std::string_view path = trim(std::string_view(text).substr(label.size()));
  return workspace.real_path(path.starts_with('/') ? std::string(path) : join(folder, path));
}

}  // namespace

const Index::Entry* Index::find(std::string_view path) const {
  const auto found = std::ranges::lower_bound(entries, path, {}, &Entry::path);
  return found != entries.end() && found->path == path ? &*found : nullptr;
}

bool Index::holds(std::string_view path) const {
  if (path.empty() || find(path) != nullptr) return !entries.empty();
  const std::string folder = concat({path, "/"});
  const auto next = std::ranges::lower_bound(entries, std::string_view(folder), {}, &Entry::path);
  return next != entries.end() && next->path.starts_with(folder);
}

ProcessResult Repository::run_at_top(const Command& command) const {
  return directory_ == top_ ? run(command) : runner_->run(top_, top_, command, deadline_);
}

Status Repository::status(const Pathspecs& pathspecs, Status::Scope scope) const {
  const bool everything = scope == Status::Scope::everything;
  const char* untracked = everything ? "-unormal" : scope == Status::Scope::tracked ? "-uno" : "-uall";
  Names arguments = {"status",
                     "--porcelain=v2",
                     "-z",
                     "--branch",
                     "--no-renames",
                     "--no-ahead-behind",
                     untracked,
                     everything ? "--ignored=matching" : "--ignored=no",
                     kNoLookIntoSubmodules};
  if (!pathspecs.empty()) arguments = with_pathspecs(std::move(arguments), pathspecs);
  const std::string text = run({.arguments = std::move(arguments), .touches_files = true}).output;
  Status status;
  for (std::string_view record : Split(text, '\0')) {
    const std::string_view type = take_field(record, ' ');
    if (type == "#") {
      const std::string_view key = take_field(record, ' ');
      if (key == "branch.oid" && record != "(initial)") status.head.commit = record;
      if (key == "branch.head" && record != "(detached)") status.head.branch = record;
    } else if (type == "?" || type == "!") {
      if (record.ends_with('/')) record.remove_suffix(1);
      status.changes.push_back({std::string(record), type.front(), type.front()});
    } else {
      status.changes.push_back(tracked_change(record, type == "u"));
    }
  }
  return status;
}

Index Repository::index(const Pathspecs& pathspecs) const {
  Index index{.text = std::make_shared<const std::string>(
                  run({with_pathspecs({"ls-files", "-z", "-v", "--stage", "--full-name"}, pathspecs)}).output)};
  // Each is "TAG MODE ID STAGE\tPATH".
  for (std::string_view record : Split(*index.text, '\0')) {
    const std::string_view tag = take_field(record, ' ');
    const std::uint32_t mode = mode_from(take_field(record, ' '));
    const std::string_view id = take_field(record, ' ');
    take_field(record, '\t');
    if (tag.size() != 1 || record.empty()) throw GitError("git ls-files printed a line that argvet cannot read");
    index.entries.push_back({record, mode, id, tag[0] != to_upper(tag[0]), to_upper(tag[0]) == 'S'});
  }
  return index;
}

Names Repository::files_in(const Patch& patch) const {
  using Kind = Patch::Kind;
  Names arguments{"-c", "diff.autoRefreshIndex=false"};
  if (patch.kind == Kind::diff) {
    arguments.emplace_back("diff");
    if (patch.is_staged) arguments.emplace_back("--cached");
  } else {
    arguments.insert(arguments.end(), {patch.kind == Kind::commits ? "show" : "log", "--format=", "-m"});
  }
  arguments.insert(arguments.end(),
                   {"--name-only", "-z", "--no-renames", "--no-relative", "--no-ext-diff", "--no-textconv"});
  if (patch.kind == Kind::everything) {
    arguments.insert(arguments.end(), {"--all", "--reflog", "--root", "--full-history"});
  } else {
    if (!patch.most_commits.empty()) arguments.push_back("--max-count=" + patch.most_commits);
    arguments.emplace_back("--end-of-options");
    arguments.insert(arguments.end(), patch.operands.begin(), patch.operands.end());
  }
  if (patch.has_dashes) arguments.emplace_back("--");
  arguments.insert(arguments.end(), patch.pathspecs.begin(), patch.pathspecs.end());
  Names files = records_in(run({.arguments = arguments, .touches_files = patch.kind == Kind::diff}).output, '\0');
  // The text of a tag stands before the first name.
  for (std::string& file : files) file.erase(0, file.rfind('\n') + 1);
  if (patch.kind != Kind::everything) return files;
  const Index tracked = index(patch.pathspecs);
  for (const Index::Entry& entry : tracked.entries) files.emplace_back(entry.path);
  return files;
}

Names Repository::ignored(const Names& paths) const {
  if (paths.empty()) return {};
  const Command command{{"check-ignore", "-z", "--stdin"}, input_of_paths(paths), "/dev/null", "", 1};
  Names found = records_in(run_at_top(command).output, '\0');
  for (std::string& path : found) path.erase(0, 2);
  return found;
}

Names Repository::filtered(const Names& paths) const {
  if (paths.empty()) return {};
  const std::string text = run_at_top({{"check-attr", "-z", "--stdin", "filter"}, input_of_paths(paths)}).output;
  Names found;
  for (std::string_view rest = text; !rest.empty();) {
    const std::string_view path = take_field(rest, '\0');
    take_field(rest, '\0');
    if (!is_one_of(take_field(rest, '\0'), "unspecified|unset")) found.emplace_back(path.substr(2));
  }
  return found;
}

std::int64_t Repository::time_in_index(const std::string& path) const {
  constexpr std::string_view kLabel = "\n  mtime: ";
  const std::string text = run_at_top({{"ls-files", "--debug", "--", literal(path)}}).output;
  if (!contains(text, kLabel)) return 0;
  std::string_view rest = std::string_view(text).substr(text.find(kLabel) + kLabel.size());
  const std::int64_t seconds = parse_integer(take_field(rest, ':')).value_or(0);
  return seconds * 1'000'000'000 + parse_integer(take_field(rest, '\n')).value_or(0);
}

Names Repository::files_unlike(const std::string& revision) const {
  const std::string text = run(comparison("--numstat", revision, {})).output;
  Names files;
  // Each is "ADDED\tDELETED\tPATH". A file that was only touched has two zeros.
  for (const std::string_view line : Split(text, '\0')) {
    if (!line.starts_with("0\t0\t")) files.emplace_back(line.substr(line.find('\t', line.find('\t') + 1) + 1));
  }
  return files;
}

bool Repository::has_files_of(const std::string& revision, const Pathspecs& pathspecs) const {
  return run(comparison("--patch", revision, pathspecs)).output.empty();
}

std::vector<MatchedLine> Repository::lines_with(const Names& words) const {
  Command command{.arguments = {"grep", "--no-textconv", "--no-recurse-submodules", "--no-color", "--untracked",
                                "--no-column", "-InzwF"},
                  .highest_status = 1};
  for (const std::string& word : words) command.arguments.insert(command.arguments.end(), {"-e", word});
  const std::string text = run(command).output;
  std::vector<MatchedLine> lines;
  for (std::string_view rest = text; !rest.empty();) {
    MatchedLine& line = lines.emplace_back();
    line.path = take_field(rest, '\0');
    line.number = static_cast<std::size_t>(parse_integer(take_field(rest, '\0')).value_or(1));
    line.text = take_field(rest, '\n');
  }
  return lines;
}

Names folders_of(Workspace& workspace, const std::string& top) {
  const auto holds = [&](const std::string& folder, std::string_view name) {
    return workspace.own_entry_at(join(folder, name)) != Workspace::Entry::missing;
  };
  const std::string marker = join(top, ".git");
  const std::string own = workspace.entry_at(marker) == Workspace::Entry::directory
                              ? workspace.real_path(marker)
                              : pointed_to(workspace, top, ".git", "gitdir:");
  if (own.empty() || !holds(own, "HEAD")) return {};
  Names folders{own};
  if (std::string shared = pointed_to(workspace, own, "commondir", ""); !shared.empty())
    folders.push_back(std::move(shared));
  return holds(folders.back(), "objects") && holds(folders.back(), "refs") ? folders : Names();
}

std::string main_tree_of(Workspace& workspace, const std::string& top) {
  const Names folders = folders_of(workspace, top);
  return folders.size() == 2 && base_name(folders.back()) == ".git" ? std::string(parent_of(folders.back())) : "";
}

std::optional<std::string> merged_files(const std::string& folder, const std::string& ours, const std::string& base,
                                        const std::string& theirs, Deadline deadline) {
  const Command command{.arguments = {"merge-file", "--stdout", "--quiet", ours, base, theirs}, .is_bulky = true};
  return attempt([&] { return Runner().run(folder, folder, command, deadline).output; });
}

std::string hunks_between(const std::string& folder, const std::string& before, const std::string& after,
                          Deadline deadline) {
  const Command command{
      .arguments = {"diff", "--no-index", "--no-ext-diff", "--no-textconv", "--no-color", "--text", before, after},
      .highest_status = 1,
      .is_bulky = true};
  const std::string text = Runner().run(folder, folder, command, deadline).output;
  return contains(text, "\n@@") ? text.substr(text.find("\n@@") + 1) : "";
}

}  // namespace argvet::git
