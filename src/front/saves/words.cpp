#include "front/saves/words.hpp"

#include <ctime>
#include <set>

#include "base/text.hpp"
#include "front/common/numbers.hpp"
#include "front/common/terminal.hpp"

namespace argvet {

std::string path_from(const std::string& cwd, const std::string& path) {
  return printable(is_below(path, cwd) ? relative_to(cwd, path) : path);
}

std::string name_of(const saves::Change& change, const std::string& path, const std::string& cwd) {
  using enum saves::Key::Kind;
  const saves::State& state = change.before.is_absent() ? change.after : change.before;
  const std::string name = printable(change.key.name);
  const bool is_here = is_within(cwd, base_name(path) == ".git" ? parent_of(path) : path);
  const std::string where = is_here ? "" : " in " + path_from(cwd, path);
  switch (change.key.kind) {
    case staged: return "the staged version of " + path_from(cwd, path);
    case head: return (state.text.empty() ? "HEAD" : "the branch " + printable(state.text)) + where;
    case ref:
      return concat(
          {name.starts_with("refs/tags/") ? "the tag " : "the branch ", name.substr(name.find('/', 5) + 1), where});
    case stash: return concat({"the stash \"", printable(state.text), "\"", where});
    case file: break;
  }
  if (state.type == saves::State::Type::git_folder) return "the repository " + path_from(cwd, path);
  return concat({path_from(cwd, path), S_ISDIR(state.mode) ? "/" : ""});
}

std::string name_of(const saves::Change& change, const saves::Trees& trees) {
  return name_of(change, trees.path_of(change.key), trees.cwd());
}

std::string list_of(const std::vector<std::string>& names, std::size_t most) {
  std::string text;
  for (std::size_t i = 0; i < std::min(names.size(), most); ++i) text += (i == 0 ? "" : ", ") + names[i];
  return names.size() > most ? concat({text, " and ", with_commas(names.size() - most), " more"}) : text;
}

std::vector<std::string> names_of(const std::vector<saves::Change>& changes, const saves::Trees& trees) {
  std::set<saves::Key> implied;
  std::set<saves::Id> repositories;
  for (const saves::Change& change : changes) {
    if (change.before.type == saves::State::Type::git_folder) repositories.insert(change.key.tree);
    if (!change.key.is_file()) continue;
    implied.insert({change.key.tree, saves::Key::Kind::staged, change.key.name});
    for (saves::Key key = change.key; contains(key.name, '/'); implied.insert(key))
      key.name.resize(key.name.rfind('/'));
  }
  std::vector<std::string> names;
  for (const saves::Change& change : changes) {
    if (repositories.contains(change.key.tree) && !change.key.name.empty()) continue;
    if (implied.insert(change.key).second) names.push_back(name_of(change, trees));
  }
  return names;
}

std::string local_time_text(saves::Time time) {
  const std::time_t seconds = time / saves::kSecond;
  std::tm parts{};
  localtime_r(&seconds, &parts);
  char text[32];
  return {text, std::strftime(text, sizeof text, "%Y-%m-%d %H:%M:%S", &parts)};
}

std::string cause_of(const saves::Step& step) {
  constexpr std::size_t kMostShownCommandBytes = 120;
  return step.kind == saves::Step::Kind::outside ? "a change outside any call"
                                                 : printable(shortened(step.command, kMostShownCommandBytes));
}

std::string heading_of(const saves::Step& step) {
  return concat({"save ", std::to_string(step.id), ", made ", local_time_text(step.time), " before: ", cause_of(step)});
}

std::string short_id_of(const std::string& conversation) {
  // Some hosts' ids begin with the time, which two conversations may share.
  constexpr std::size_t kUsualBytes = 13;
  return printable(conversation.substr(0, conversation.find('-') == 8 ? kUsualBytes : npos));
}

std::string heading_of(const saves::Turn& turn) {
  return concat({"turn t", std::to_string(turn.id), ", ", local_time_text(turn.began), ", ",
                 trim(concat({turn.agent, " ", short_id_of(turn.conversation)})), turn.prompt.empty() ? "" : ": ",
                 printable(turn.prompt)});
}

}  // namespace argvet
