#include "evidence/look.hpp"

#include <algorithm>
#include <set>

#include "paths/paths.hpp"

namespace argvet::evidence {
namespace {

constexpr std::size_t kMostListed = 3;
constexpr std::size_t kMostArchived = 8;
constexpr std::size_t kMostPathBytes = 200;

std::string shell_word(std::string_view text) {
  const auto is_plain = [](char c) { return is_name_char(c) || contains("./-+,@", c); };
  return std::ranges::all_of(text, is_plain) ? std::string(text) : single_quoted(text);
}

/// The paths, or else the fewest folders around them that are few enough.
std::set<std::string_view> gathered(std::set<std::string_view> paths) {
  const auto depth = [](std::string_view path) { return std::ranges::count(path, '/'); };
  while (paths.size() > kMostArchived) {
    const auto deepest = depth(*std::ranges::max_element(paths, {}, depth));
    std::set<std::string_view> higher;
    for (const std::string_view path : paths) higher.insert(depth(path) == deepest ? parent_of(path) : path);
    paths = std::move(higher);
  }
  return paths;
}

}  // namespace

Loss Look::loss_of(Loss::Kind kind, const std::string& path, bool named, bool outside_project) const {
  Loss found{kind, path, named, outside_project};
  if (SavedWork* saved = inspector.request.saved_work) found.status = saved->of_path(path);
  return found;
}

std::string shown_path(const Inspector& inspector, std::string_view path) {
  const std::string cwd = inspector.workspace->real_path(inspector.request.environment.cwd);
  const std::string home = inspector.workspace->real_path(inspector.request.environment.home);
  if (cwd != "/" && is_below(path, cwd)) return std::string(path.substr(cwd.size() + 1));
  return home != "/" && is_below(path, home) ? concat({"~", path.substr(home.size())}) : std::string(path);
}

std::string path_word(const Inspector& inspector, std::string_view path) {
  const std::string cwd = inspector.workspace->real_path(inspector.request.environment.cwd);
  if (cwd == "/" || !is_below(path, cwd)) return shell_word(path);
  path.remove_prefix(cwd.size() + 1);
  return shell_word(concat({path.starts_with('-') ? "./" : "", path}));
}

std::string listed(const Inspector& inspector, const std::vector<std::string>& paths) {
  const std::size_t named = std::min(paths.size(), kMostListed);
  std::string text;
  for (std::size_t i = 0; i < named; ++i) {
    const std::string_view joint = i == 0 ? "" : i + 1 == paths.size() ? " and " : ", ";
    text += concat({joint, shortened(shown_path(inspector, paths[i]), kMostPathBytes)});
  }
  return named == paths.size() ? text : concat({text, " and ", std::to_string(paths.size() - named), " more"});
}

std::string archive_command(const Inspector& inspector, const std::vector<Loss>& losses) {
  const Environment& environment = inspector.request.environment;
  const std::string cwd = inspector.workspace->real_path(environment.cwd);
  std::set<std::string_view> paths;
  for (const Loss& loss : losses) {
    if (loss.kind >= Loss::Kind::commits || loss.outside_project) return "";
    paths.insert(loss.path);
  }
  std::string command = concat({"tar -cf \"$(mktemp ", shell_word(environment.temp_dir + "/saved-XXXXXX"), ")\""});
  for (const std::string_view path : gathered(std::move(paths))) {
    if (is_within(cwd, path) || path.size() > cwd.size() + kMostPathBytes) return "";
    command += " " + path_word(inspector, path);
  }
  return losses.empty() ? "" : command;
}

}  // namespace argvet::evidence
