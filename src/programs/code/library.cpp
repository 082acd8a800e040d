#include "programs/code/library.hpp"

namespace argvet::code {
namespace {

/// Whether `code` holds one of `names` as a whole word.
bool names_one_of(std::string_view code, std::string_view names) {
  for (const std::string_view name : Split(names, '|')) {
    for (std::size_t at = 0; (at = code.find(name, at)) != npos; at += name.size()) {
      const std::size_t end = at + name.size();
      const bool is_part = (at > 0 && is_name_char(code[at - 1])) || (end < code.size() && is_name_char(code[end]));
      if (!is_part || !is_name_char(name.front())) return true;
    }
  }
  return false;
}

}  // namespace

bool may_act(Language language, std::string_view code) {
  if (language == Language::perl && contains(code, "qx")) return true;
  if (language == Language::ruby && contains(code, "%x")) return true;
  return std::ranges::any_of(actions(), [&](const Function& action) {
    if (action.language != language) return false;
    // A full name starts with a module's or a variable's, which the code has to write out.
    bool names_owner = action.owners.empty();
    for (const std::string_view owner : Split(action.owners, '|')) {
      names_owner = names_owner || names_one_of(code, *Split(owner, '.'));
    }
    return names_owner && names_one_of(code, action.members);
  });
}

const Function* find_function(Language language, std::string_view name) {
  const std::size_t dot = name.rfind('.');
  const std::string_view member = name.substr(dot + 1);
  for (const std::span<const Function> table : {actions(), helpers()}) {
    for (const Function& function : table) {
      if (function.language != language || function.owners.empty() != (dot == npos)) continue;
      if ((dot == npos || is_one_of(name.substr(0, dot), function.owners)) && is_one_of(member, function.members))
        return &function;
    }
  }
  return nullptr;
}

}  // namespace argvet::code
