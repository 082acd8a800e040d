#pragma once

#include <map>
#include <string_view>
#include <vector>

#include "engine/report.hpp"
#include "front/scan/snippet.hpp"

namespace argvet {

/// The `# argvet: ignore RULE` comments of a snippet. They count only in scanned files, since an agent could put one
/// in a command.
class IgnoreComments {
 public:
  /// The snippet must outlive this.
  explicit IgnoreComments(const Snippet& snippet);
  /// For a file in another syntax that has `#` comments. It is read line by line, and must outlive this.
  explicit IgnoreComments(std::string_view file);

  /// The finding's span is in the snippet or the file.
  bool covers(const Finding& finding) const;

 private:
  void read_comments(std::string_view text, bool is_shell);
  void add(std::string_view rules, Span covered);

  /// For each rule, the spans in which it is ignored. They are sorted and do not overlap.
  std::map<std::string_view, std::vector<Span>> ignored_;
};

}  // namespace argvet
