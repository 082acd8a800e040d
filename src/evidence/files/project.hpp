#pragma once

#include <string>
#include <string_view>

#include "evidence/inspector.hpp"
#include "paths/ignore.hpp"

namespace argvet::evidence {

/// The folder that the command starts in, and the places where a loss needs no question to git.
class Project {
 public:
  /// The inspector has a workspace. `top` is empty if the command starts in no project.
  Project(const Inspector& inspector, std::string_view top);

  /// With its links resolved, as are all the paths below.
  const std::string& top() const { return top_; }
  bool holds(std::string_view path) const;
  /// Whether all at or below `path` is temporary, a cache or build output.
  bool is_disposable(std::string_view path);
  /// Whether the effect, as things are now, plainly hits nothing that matters. That spares it a look.
  bool is_harmless(const Effect& effect);

 private:
  bool is_scratch(std::string_view path) const;
  bool is_plain_output(std::string_view path);

  const Inspector& inspector_;
  Workspace& workspace_;
  std::string top_;
  bool has_git_;
  IgnoreFiles ignore_files_;
};

}  // namespace argvet::evidence
