#include "saves/capture/repository.hpp"

#include <algorithm>
#include <charconv>
#include <climits>
#include <cstdlib>

#include "base/text.hpp"
#include "paths/paths.hpp"
#include "workspace/git.hpp"

namespace argvet::saves {
namespace {

/// The folder that a file such as `.git` or `commondir` points to.
std::string pointed_to(const std::string& folder, std::string_view file, std::string_view label) {
  const std::string text = bytes_of(join(folder, file), PATH_MAX).value_or("");
  if (text.empty() || !text.starts_with(label)) return {};
  const std::string_view path = trim(std::string_view(text).substr(label.size()));
  return resolved(path.starts_with('/') ? std::string(path) : join(folder, path));
}

}  // namespace

std::string resolved(std::string_view path) {
  char real[PATH_MAX];
  // realpath asks about each folder on the way before it finds that the last is missing.
  if (const std::string whole(path); status_of(whole) && realpath(whole.c_str(), real) != nullptr) return real;
  const std::string_view parent = parent_of(path);
  return parent.size() < path.size() ? normal_path(resolved(parent), base_name(path)) : std::string(path);
}

std::vector<std::string> git_folders_of(const std::string& top) {
  std::string own = join(top, ".git");
  const auto marker = status_of(own);
  if (!marker) return {};
  if (!S_ISDIR(marker->st_mode)) own = S_ISLNK(marker->st_mode) ? resolved(own) : pointed_to(top, ".git", "gitdir:");
  if (own.empty() || !status_of(join(own, "HEAD"))) return {};
  std::vector<std::string> folders{own};
  if (std::string shared = pointed_to(own, "commondir", ""); !shared.empty()) folders.push_back(std::move(shared));
  if (!status_of(join(folders.back(), "objects")) || !status_of(join(folders.back(), "refs"))) return {};
  return folders;
}

std::optional<std::string> Repository::run(const std::vector<std::string>& arguments, const Options& options) const {
  std::optional<ProcessSpec> spec = git_process(top_);
  if (!spec) return std::nullopt;
  spec->argv.insert(spec->argv.end(), {"-C", top_});
  spec->argv.insert(spec->argv.end(), arguments.begin(), arguments.end());
  if (!options.index.empty()) spec->environment.push_back("GIT_INDEX_FILE=" + options.index);
  spec->input = options.input;
  spec->deadline = deadline_;
  spec->most_bytes = options.most_bytes;
  std::optional<ProcessResult> result = run_process(*spec);
  return result && result->status == 0 ? std::optional(std::move(result->output)) : std::nullopt;
}

std::optional<std::string> Repository::run_unfiltered(const std::vector<std::string>& arguments,
                                                      const Options& options) const {
  std::vector<std::string> words;
  Git git(std::chrono::ceil<std::chrono::milliseconds>(deadline_ - std::chrono::steady_clock::now()));
  if (!git.switch_off_filters(top_, words)) return std::nullopt;
  words.insert(words.end(), arguments.begin(), arguments.end());
  return run(words, options);
}

std::optional<std::string> Repository::blob(const std::string& object, std::size_t most_bytes) const {
  return run({"cat-file", "blob", object}, {.most_bytes = most_bytes});
}

std::string_view take_field(std::string_view& record, char separator) {
  const std::string_view field = record.substr(0, record.find(separator));
  record.remove_prefix(std::min(record.size(), field.size() + 1));
  return field;
}

std::uint32_t mode_from(std::string_view octal) {
  std::uint32_t mode = 0;
  std::from_chars(octal.data(), octal.data() + octal.size(), mode, 8);
  return mode;
}

}  // namespace argvet::saves
