#include "hosts/common/inspection.hpp"

#include "base/text.hpp"
#include "hosts/common/settings.hpp"
#include "paths/paths.hpp"

namespace argvet {

std::string text_member(const Json& object, std::string_view key) {
  const auto found = object.find(key);
  return found != object.end() && found->is_string() ? found->get<std::string>() : "";
}

std::string HostSettings::user_file(std::string_view name) const {
  return normal_path(host.user_folder(environment), name);
}

std::vector<std::string> HostSettings::files(std::string_view of_user, std::string_view of_project) const {
  std::vector<std::string> paths;
  for (const std::string_view name : Split(of_user, '|')) paths.push_back(user_file(name));
  for (const std::string_view name : Split(of_project, '|')) paths.push_back(normal_path(project_root, name));
  return paths;
}

std::string HostSettings::text_of(const std::string& path) const {
  constexpr std::size_t kMostBytes = 64 << 20;
  return workspace.read_file(path, kMostBytes).value_or("");
}

Json HostSettings::setting_in(const std::string& path, const char* pointer) const {
  try {
    const Json settings = parse_settings(text_of(path), true);
    const Json::json_pointer place(pointer);
    return settings.contains(place) ? settings[place] : Json();
  } catch (const SettingsError&) {
    return {};
  }
}

void Inspection::check_switch(const std::vector<std::string>& paths, const char* pointer, bool off_value) {
  std::string culprit;
  for (const std::string& path : paths) {
    const Json value = setting_in(path, pointer);
    if (value.is_boolean()) culprit = value == off_value ? path : "";
  }
  if (!culprit.empty()) report("disabled", {"\"", pointer + 1, "\" in ", culprit, " turns hooks off."});
}

void Inspection::report(const char* kind, std::initializer_list<std::string_view> detail) {
  problems.push_back({kind, concat(detail)});
}

void Inspection::warn(const char* kind, std::initializer_list<std::string_view> detail) {
  problems.push_back({kind, concat(detail), true});
}

}  // namespace argvet
