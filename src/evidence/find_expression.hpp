#pragma once

#include <cstddef>
#include <span>
#include <string_view>

#include "base/workspace.hpp"
#include "expand/word.hpp"

namespace argvet::evidence {

/// The tests of a `find` command. Those on names, paths, types and depth are decided; any other may hold.
class FindExpression {
 public:
  struct Candidate {
    /// As find would print it.
    std::string_view path;
    Workspace::Entry entry = Workspace::Entry::file;
    std::size_t depth = 0;
  };

  struct Choice {
    /// An action may be reached, or the path may be printed.
    bool chosen = false;
    /// find may go on below it.
    bool descends = true;
  };

  /// `argv` is the whole command, and must outlive this.
  explicit FindExpression(std::span<const Word> argv);

  Choice judge(const Candidate& candidate) const;
  /// Whether it has an undecided test that few files pass, so that most of what is chosen would not be.
  bool is_vague() const { return vague_; }
  bool follows_start() const { return follows_start_; }
  bool follows_links() const { return follows_links_; }

 private:
  std::span<const Word> words_;
  std::size_t min_depth_ = 0;
  std::size_t max_depth_ = npos;
  bool has_action_ = false;
  bool depth_first_ = false;
  bool vague_ = false;
  bool follows_start_ = false;
  bool follows_links_ = false;
};

}  // namespace argvet::evidence
