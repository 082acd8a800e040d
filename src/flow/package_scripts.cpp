#include <nlohmann/json.hpp>

#include "base/paths.hpp"
#include "flow/walker.hpp"

namespace argvet::flow {

std::vector<PackageScript> find_package_scripts(Walker& walker, std::string_view name, std::string_view& folder) {
  std::optional<std::string> text;
  for (;; folder = parent_of(folder)) {
    walker.budget.spend(100, {});
    text = walker.workspace->read_file(normal_path(folder, "package.json"), walker.budget.limits().text_bytes);
    if (text || folder == "/") break;
  }
  std::vector<PackageScript> found;
  if (!text) return found;
  walker.budget.spend_on_text(text->size() * 4, {});
  const nlohmann::json package = nlohmann::json::parse(*text, nullptr, false);
  const auto scripts = package.find("scripts");
  if (scripts == package.end() || !scripts->contains(name)) return found;
  for (const std::string_view prefix : {"pre", "", "post"}) {
    const std::string key = concat({prefix, name});
    const auto script = scripts->find(key);
    if (script == scripts->end() || !script->is_string()) continue;
    const std::size_t offset = text->find(concat({"\"", key, "\""}), text->find("\"scripts\""));
    found.push_back({walker.arena.keep_text(script->get_ref<const std::string&>()),
                     offset == npos ? 1 : LineIndex(*text).position_of(offset).line, prefix.empty()});
  }
  return found;
}

}  // namespace argvet::flow
