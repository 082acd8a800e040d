#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "evidence/assessment.hpp"
#include "evidence/inspector.hpp"
#include "evidence/line/earlier.hpp"

namespace argvet::evidence {

/// One look at the workspace, on behalf of an invocation that a rule is about to fire on.
struct Look {
  /// The inspector has a workspace.
  Look(Inspector& whole, int at)
      : inspector(whole), workspace(*whole.workspace), index(at), invocation(whole.trace.at(at)), earlier(whole, at) {}

  /// A loss in a file or folder, with its status.
  Loss loss_of(Loss::Kind kind, const std::string& path, bool named = false, bool outside_project = false) const;

  Inspector& inspector;
  Workspace& workspace;
  const int index;
  const Invocation& invocation;
  const Earlier earlier;
};

/// The path as a message gives it: from the starting directory or home, if it lies below one.
std::string shown_path(const Inspector& inspector, std::string_view path);
/// The path as one shell word, for a command that runs in the starting directory.
std::string path_word(const Inspector& inspector, std::string_view path);
/// "a, b, c and 2 more". `paths` is not empty.
std::string listed(const Inspector& inspector, const std::vector<std::string>& paths);
/// A command that copies the files at stake to a temporary archive. Empty if it would be too long to read.
std::string archive_command(const Inspector& inspector, const std::vector<Loss>& losses);

}  // namespace argvet::evidence
