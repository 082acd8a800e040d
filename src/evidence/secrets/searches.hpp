#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "evidence/inspector.hpp"

namespace argvet::evidence {

/// A file of secrets that a search reads without naming it, or a shell's start-up file that it reads.
struct SearchedFile {
  /// Absolute; and as the search would print it.
  std::string path;
  std::string printed;
  std::string text;
  /// It is one of the operands.
  bool is_named = false;
};

/// Those that the `grep`, `rg`, `ag` or `ack` at `index` comes upon, or that `find` hands to it. The
/// inspector has a workspace. Folders nearest the top come first, and a very large tree is not walked to its end.
std::vector<SearchedFile> secret_files_searched(Inspector& inspector, int index);

}  // namespace argvet::evidence
