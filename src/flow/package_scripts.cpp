#include <algorithm>
#include <nlohmann/json.hpp>

#include "base/paths.hpp"
#include "flow/walker.hpp"

namespace argvet::flow {
namespace {

/// The file as it will be by then: the line may have written it.
std::optional<std::string> package_text(Walker& walker, const std::string& path) {
  const std::vector<Effect>& effects = walker.trace.effects;
  walker.budget.spend(100 + effects.size() / 4, {});
  const auto last = std::find_if(effects.rbegin(), effects.rend(), [&](const Effect& effect) {
    return effect.access == Access::write && effect.machine == Machine::local && effect.path.text == path;
  });
  if (last != effects.rend() && last->content != nullptr) return std::string(last->content->text);
  return walker.workspace->read_file(path, walker.budget.limits().text_bytes);
}

}  // namespace

std::vector<PackageScript> find_package_scripts(Walker& walker, std::string_view name, std::string_view& folder) {
  std::optional<std::string> text;
  for (;; folder = parent_of(folder)) {
    text = package_text(walker, normal_path(folder, "package.json"));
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
