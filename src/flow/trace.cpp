#include "flow/trace.hpp"

#include <algorithm>

#include <unordered_set>

namespace argvet {

std::vector<const Invocation*> Trace::producers_of(const Word& word) const {
  std::vector<const Invocation*> producers;
  if (!word.has(Part::Kind::unknown)) return producers;
  std::vector<const Word*> words{&word};
  std::unordered_set<const void*> seen;
  for (std::size_t next = 0; next < words.size(); ++next) {
    for (const Part& part : words[next]->parts) {
      const Unknown* unknown = part.unknown;
      if (unknown == nullptr) continue;
      if (unknown->word != nullptr && seen.insert(unknown->word).second) words.push_back(unknown->word);
      if (unknown->producer < 0 || !seen.insert(&at(unknown->producer)).second) continue;
      const Invocation* producer = producers.emplace_back(&at(unknown->producer));
      if (producer->input != nullptr && seen.insert(producer->input).second) words.push_back(producer->input);
    }
  }
  return producers;
}

Path Invocation::directory_after(std::string_view names, Arena& arena, const Environment& outside) const {
  Path path = directory;
  for (const Option& global : args.globals) {
    if (global.value != nullptr && is_one_of(global.name, names)) path = resolve(arena, *global.value, path, outside);
  }
  return path;
}

std::size_t ScriptFile::line_at(std::size_t offset) const {
  const auto index = static_cast<std::size_t>(std::ranges::count(text.substr(0, offset), '\n'));
  return lines.empty() ? index + 1 : lines[std::min(index, lines.size() - 1)];
}

}  // namespace argvet
