#include "evidence/look.hpp"

#include <algorithm>

#include "base/paths.hpp"

namespace argvet::evidence {

std::string Look::shown(std::string_view path) const {
  const std::string cwd = workspace.real_path(inspector.request.environment.cwd);
  const std::string home = workspace.real_path(inspector.request.environment.home);
  if (cwd != "/" && is_below(path, cwd)) return std::string(path.substr(cwd.size() + 1));
  return home != "/" && is_below(path, home) ? concat({"~", path.substr(home.size())}) : std::string(path);
}

std::string Look::listed(const std::vector<std::string>& paths, bool incomplete) const {
  const std::string first = shortened(shown(paths.front()), 200);
  if (paths.size() == 1) return incomplete ? first + " and perhaps more" : first;
  return concat({first, " and ", incomplete ? "at least " : "", std::to_string(paths.size() - 1), " more"});
}

}  // namespace argvet::evidence
