#include "hosts/common/search_tools.hpp"

#include "base/text.hpp"

namespace argvet {

bool is_search_tool(std::string_view name) { return is_one_of(name, "Grep|grep|rg|grep_search|search_file_content"); }

std::optional<SearchCall> search_call(std::string_view name, bool lists_files_by_default, const ArgumentReader& read) {
  const auto first = [&](std::string_view keys) {
    const std::vector<std::string> values = read(keys);
    return values.empty() ? std::string() : values.front();
  };
  const auto is_on = [&](std::string_view keys) { return first(keys) == "true"; };
  const std::string pattern = first("pattern|query");
  const std::string mode = first("output_mode");
  const bool prints_lines = mode.empty() ? !lists_files_by_default && !is_on("names_only") : mode == "content";
  if (pattern.empty() || !prints_lines) return std::nullopt;

  // Whether a tool heeds ignore files depends on the host's version and settings, so none is trusted to.
  SearchCall call{"rg --hidden --no-ignore -n -e " + single_quoted(pattern), read("path|dir_path|paths|paths.")};
  const bool ignores_case = is_one_of(name, "grep_search|search_file_content") ? !is_on("case_sensitive") : is_on("-i");
  if (ignores_case) call.command += " -i";
  if (is_on("-o")) call.command += " -o";
  if (is_on("fixed_strings") || first("isRegexp") == "false") call.command += " -F";
  for (const auto& [option, keys] :
       {std::pair{" -A ", "-A#|after#"}, {" -B ", "-B#|before#"}, {" -C ", "-C#|context#"}, {" -t ", "type"}}) {
    if (const std::string value = first(keys); !value.empty()) call.command += option + single_quoted(value);
  }
  const std::string globs = first("glob|include|include_pattern|includePattern");
  for (const std::string_view group : Split(globs, ' ')) {
    for (const std::string_view glob : Split(group, contains(group, '{') ? ' ' : ','))
      call.command += " -g " + single_quoted(glob);
  }
  if (call.paths.empty() || call.paths.front().empty()) call.paths = {"."};
  return call;
}

}  // namespace argvet
