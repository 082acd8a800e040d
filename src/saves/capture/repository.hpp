#pragma once

#include <cstddef>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "saves/store/disk.hpp"

namespace argvet::saves {

/// `path` with its links resolved, as far as it exists.
std::string resolved(std::string_view path);

/// Where git keeps the files of the working tree at `top`: its own folder, and for a linked worktree the shared one
/// too. None if there is no repository, or only the ruin of one.
std::vector<std::string> git_folders_of(const std::string& top);

/// Runs git in one working tree, without its hooks and filters. An answer is nothing if git fails or is late.
class Repository {
 public:
  Repository(std::string top, Deadline deadline) : top_(std::move(top)), deadline_(deadline) {}

  const std::string& top() const { return top_; }

  struct Options {
    /// The file for its standard input.
    std::string input = "/dev/null";
    /// An index to use in place of the repository's.
    std::string index;
    std::size_t most_bytes = 256 << 20;
  };
  std::optional<std::string> run(const std::vector<std::string>& arguments, const Options& options) const;
  std::optional<std::string> run(const std::vector<std::string>& arguments) const { return run(arguments, {}); }
  /// For a command that would pass files through the filters that the repository configures.
  std::optional<std::string> run_unfiltered(const std::vector<std::string>& arguments, const Options& options) const;

  std::optional<std::string> blob(const std::string& object, std::size_t most_bytes) const;
  bool has_object(const std::string& object) const { return run({"cat-file", "-e", object}).has_value(); }

 private:
  std::string top_;
  Deadline deadline_;
};

/// Takes the text up to the next `separator`, and that too, off the front of `record`.
std::string_view take_field(std::string_view& record, char separator = ' ');
/// git's octal mode.
std::uint32_t mode_from(std::string_view octal);
inline constexpr std::uint32_t kSubmoduleMode = 0160000;

}  // namespace argvet::saves
