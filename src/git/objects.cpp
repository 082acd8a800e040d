#include <algorithm>
#include <set>

#include "git/records.hpp"
#include "git/repository.hpp"
#include "paths/paths.hpp"

namespace argvet::git {
namespace {

constexpr std::size_t kMostCommittedFileBytes = 64 << 20;

/// One a line, which is all that older versions of git read.
Command batch(const char* option, const Names& objects) {
  Command command{.arguments = {"cat-file", option}, .is_bulky = true};
  for (const std::string& object : objects) command.input += object + '\n';
  return command;
}

/// A line is "ID TYPE SIZE", or "NAME missing".
std::optional<std::size_t> size_in(std::string_view line) {
  if (line.empty()) throw GitError("git cat-file stopped early");
  const std::optional<std::int64_t> size = parse_integer(line.substr(line.rfind(' ') + 1));
  return size ? std::optional(static_cast<std::size_t>(*size)) : std::nullopt;
}

}  // namespace

std::vector<Difference> Repository::differences(const std::string& from, const std::string& to,
                                                const Pathspecs& pathspecs) const {
  const std::string text =
      run({with_pathspecs({"diff-tree", "-r", "-z", "--no-renames", "--end-of-options", from, to}, pathspecs)}).output;
  std::vector<Difference> differences;
  for (std::string_view rest = text; rest.starts_with(':');) differences.push_back(take_difference(rest));
  return differences;
}

std::vector<File> Repository::files_of(const std::string& commit, const Pathspecs& pathspecs) const {
  const std::string text =
      run({with_pathspecs({"ls-tree", "-r", "-z", "--full-name", "--end-of-options", commit}, pathspecs)}).output;
  std::vector<File> files;
  // Each is "MODE TYPE ID\tPATH".
  for (std::string_view record : Split(text, '\0')) {
    const std::string_view mode = take_field(record, ' ');
    take_field(record, ' ');
    const std::string_view id = take_field(record, '\t');
    files.push_back({std::string(record), version_from(mode, id)});
  }
  return files;
}

std::vector<std::optional<std::size_t>> Repository::sizes(const Names& objects) const {
  if (objects.empty()) return {};
  Names names = objects;
  for (std::string& name : names) {
    if (contains(name, '\n') || name.ends_with('\r')) name = resolve(name);
  }
  std::string text;
  try {
    text = run(batch("--batch-check", names)).output;
  } catch (const GitError&) {
    // In a partial clone, older versions of git give up at the first object that they may not fetch.
    const Command all{.arguments = {"cat-file", "--batch-all-objects", "--unordered", "--batch-check=%(objectname)"}};
    const Names listed = records_in(run(all).output, '\n');
    const std::set<std::string_view> present(listed.begin(), listed.end());
    for (std::string& name : names) {
      if (!present.contains(contains(name, ':') ? resolve(name) : name)) name.clear();
    }
    text = run(batch("--batch-check", names)).output;
  }
  std::vector<std::optional<std::size_t>> sizes(objects.size());
  std::string_view rest = text;
  for (std::optional<std::size_t>& size : sizes) size = size_in(take_field(rest, '\n'));
  return sizes;
}

std::vector<std::optional<std::string>> Repository::blobs(const Names& objects, std::size_t most_bytes) const {
  return blobs(objects, [&](std::size_t size) { return size <= most_bytes; });
}

std::vector<std::optional<std::string>> Repository::blobs(const Names& objects,
                                                          const std::function<bool(std::size_t)>& wants) const {
  std::vector<bool> is_wanted;
  for (const std::optional<std::size_t>& size : sizes(objects)) is_wanted.push_back(size && wants(*size));
  Names wanted;
  for (std::size_t i = 0; i < objects.size(); ++i) {
    if (is_wanted[i]) wanted.push_back(objects[i].find_first_of("\r\n") == npos ? objects[i] : resolve(objects[i]));
  }
  Command command = batch("--batch", wanted);
  command.most_bytes = SIZE_MAX;
  const std::string text = wanted.empty() ? "" : run(command).output;
  std::vector<std::optional<std::string>> blobs(objects.size());
  std::string_view rest = text;
  for (std::size_t i = 0; i < objects.size(); ++i) {
    if (!is_wanted[i]) continue;
    const std::optional<std::size_t> size = size_in(take_field(rest, '\n'));
    if (!size || rest.size() <= *size) throw GitError("git cat-file could not read " + objects[i]);
    blobs[i] = rest.substr(0, *size);
    rest.remove_prefix(*size + 1);
  }
  return blobs;
}

std::optional<std::string> Repository::blob(const std::string& object, std::size_t most_bytes) const {
  return std::move(blobs({object}, most_bytes).front());
}

std::string Repository::pack_of_unpushed(std::size_t most_bytes) const {
  Names arguments = {"rev-list", "--objects", "--all", "--indexed-objects"};
  for (const Stash& stash : stashes()) arguments.push_back(stash.commit);
  arguments.insert(arguments.end(), {"--not", "--remotes", "--"});
  const std::string objects = run({.arguments = std::move(arguments), .is_bulky = true}).output;
  return run({.arguments = {"pack-objects", "--quiet", "--stdout"},
              .input = objects,
              .most_bytes = most_bytes,
              .is_bulky = true})
      .output;
}

std::optional<std::string> committed_file(Workspace& workspace, const std::string& path) {
  const std::shared_ptr<Repository> repository = workspace.repository(parent_of(path));
  if (!repository) return std::nullopt;
  const std::string name = concat({"HEAD:", relative_to(repository->top(), path)});
  return attempt([&] { return repository->blob(name, kMostCommittedFileBytes); }).value_or(std::nullopt);
}

}  // namespace argvet::git
