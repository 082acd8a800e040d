#include "programs/code/library.hpp"

#include <algorithm>
#include <cstring>

namespace argvet::code {
namespace {

/// Calls that start a command or remove files, in the languages that have no grammar here.
constexpr std::string_view kPhpActions = "system(|exec(|shell_exec(|passthru(|popen(|proc_open(|rmdir(|unlink(|`";
constexpr std::string_view kOtherActions =
    "os.execute|io.popen|os.remove|do shell script|system(|system2(|unlink(|"
    "run(`|rm(|System.cmd|System.shell|File.rm_rf|.execute(|.deleteDir(";

constexpr std::string_view kDestructiveRequests[] = {"DELETE",   ".delete",  "'delete'", "\"delete\"",
                                                     "::Delete", "mutation", "git/refs/"};

/// As `code.find`, which stops at each byte that equals the first of `part`, but several times as fast on a file.
std::size_t find_text(std::string_view code, std::string_view part, std::size_t from = 0) {
  const void* found = memmem(code.data() + from, code.size() - from, part.data(), part.size());
  return found != nullptr ? static_cast<std::size_t>(static_cast<const char*>(found) - code.data()) : npos;
}

/// Where `code` next holds `name`, other than within a longer name.
std::size_t find_name(std::string_view code, std::string_view name, std::size_t from = 0) {
  for (std::size_t at = from; (at = find_text(code, name, at)) != npos; at += name.size()) {
    const std::size_t end = at + name.size();
    const bool starts_within = is_name_char(name.front()) && at > 0 && is_name_char(code[at - 1]);
    const bool ends_within = is_name_char(name.back()) && end < code.size() && is_name_char(code[end]);
    if (!starts_within && !ends_within) return at;
  }
  return npos;
}

bool names_one_of(std::string_view code, std::string_view names) {
  return std::ranges::any_of(Split(names, '|'), [&](std::string_view name) { return find_name(code, name) != npos; });
}

/// Whether the name at `at` is in a Python `import a, b`, which gives it no other name.
bool is_plain_import(std::string_view code, std::size_t at) {
  constexpr std::size_t kLongestImport = 200;
  const std::string_view near = code.substr(at - std::min(at, kLongestImport), std::min(at, kLongestImport));
  const std::string_view after = trim(code.substr(at, kLongestImport));
  const std::string_view statement = after.substr(0, after.find_first_of("\n;"));
  return trim(near.substr(near.find_last_of("\n;") + 1)).starts_with("import") && !contains(statement, " as ") &&
         !contains(statement, "from") && !contains(statement, '\'') && !contains(statement, '"');
}

/// Whether `code` may reach one of `members` of `owner`: by writing `owner.member`, or by passing the owner on.
bool may_reach(std::string_view code, std::string_view owner, std::string_view members) {
  const std::string_view module = *Split(owner, '.');
  for (std::size_t at = 0; (at = find_name(code, module, at)) != npos; at += module.size()) {
    const std::string_view rest = code.substr(at + module.size());
    if (module == owner && rest.size() > 1 && rest[0] == '.' && is_name_start(rest[1])) {
      const std::string_view member = leading_name(rest.substr(1));
      if (is_one_of(member, members)) return true;
      if (!is_one_of(member, "promises|default")) continue;
    }
    if (!is_plain_import(code, at)) return names_one_of(code, members);
  }
  return false;
}

}  // namespace

bool may_act(Language language, std::string_view code) {
  if (language == Language::php) return names_one_of(code, kPhpActions);
  if (language == Language::other || language == Language::windows_shell) return names_one_of(code, kOtherActions);
  if (language == Language::perl && contains(code, "qx")) return true;
  if (language == Language::ruby && contains(code, "%x")) return true;
  const auto is_named = [&](const Function& action) {
    if (action.language != language) return false;
    for (const std::string_view owner : Split(action.owners, '|')) {
      if (may_reach(code, owner, action.members)) return true;
    }
    return action.owners.empty() && names_one_of(code, action.members);
  };
  if (std::ranges::any_of(actions(), is_named)) return true;
  // Most requests only read or add.
  const auto is_written = [&](std::string_view word) { return find_text(code, word) != npos; };
  return std::ranges::any_of(kDestructiveRequests, is_written) && std::ranges::any_of(requests(), is_named);
}

bool may_print_environment(Language language, std::string_view code) {
  if (language == Language::javascript) return names_one_of(code, "process.env") && names_one_of(code, "console");
  return language == Language::python && names_one_of(code, "environ|getenv") && names_one_of(code, "print");
}

bool ends_program(std::string_view name) {
  return is_one_of(name, "exit|quit|abort|die|sys.exit|os._exit|process.exit|Deno.exit");
}

const Function* find_function(Language language, std::string_view name) {
  const std::size_t dot = name.rfind('.');
  const std::string_view member = name.substr(dot + 1);
  for (const std::span<const Function> table : {actions(), helpers(), requests(), request_helpers()}) {
    for (const Function& function : table) {
      if (function.language != language || function.owners.empty() != (dot == npos)) continue;
      if ((dot == npos || is_one_of(name.substr(0, dot), function.owners)) && is_one_of(member, function.members))
        return &function;
    }
  }
  return nullptr;
}

}  // namespace argvet::code
