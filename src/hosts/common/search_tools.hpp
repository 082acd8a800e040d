#pragma once

#include <functional>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

// The hosts' tools that search the contents of files. All are built on ripgrep, and name their arguments much alike.
namespace argvet {

bool is_search_tool(std::string_view name);

/// The values of the first of these arguments, written "a|b", that the call has.
using ArgumentReader = std::function<std::vector<std::string>(std::string_view)>;

struct SearchCall {
  /// The `rg` command that prints the same lines, without its paths.
  std::string command;
  std::vector<std::string> paths;
};

/// Nothing if the call prints no lines.
std::optional<SearchCall> search_call(std::string_view name, bool lists_files_by_default, const ArgumentReader& read);

}  // namespace argvet
