#include <algorithm>
#include <array>
#include <vector>

#include "paths/paths.hpp"
#include "programs/code/library.hpp"
#include "programs/describe.hpp"

// The calls that give a path or a text.
namespace argvet::code {
namespace {

Word first_word(Process& process, const CallSite& site) { return process.word_of(site.argument(0, "path")); }

Value same(Process& /*process*/, const CallSite& site) { return site.argument(0); }

Value home(Process& process, const CallSite& site) { return process.environment("HOME", site.range); }

Value temporary_folder(Process& process, const CallSite& site) { return process.environment("TMPDIR", site.range); }

Value fresh_folder(Process& process, const CallSite& site) {
  const Unknown fresh{.source = Unknown::Source::temporary, .may_be_empty = false};
  return text_value(unknown_word(process.call.arena, fresh, "{temporary}", process.span_of(site.range)));
}

Value variable(Process& process, const CallSite& site) {
  const Value name = site.argument(0);
  return name.is_text() ? process.environment(name.word.text, site.range) : Value{};
}

Value current_folder(Process& process, const CallSite& site) {
  const Word start = process.word_of(process.environment("PWD", site.range));
  const Word moved = process.directory(site.range);
  return text_value(moved.is(".") ? start : process.within(start, moved));
}

Value change_folder(Process& process, const CallSite& site) {
  process.change_directory(site.arguments.empty() && site.options.items.empty() ? home(process, site)
                                                                                : site.argument(0, "path"));
  return {};
}

/// An absolute piece starts the path anew.
Value path_from(Process& process, const CallSite& site) {
  Word path = process.literal(".", site.range);
  for (const Value& piece : site.arguments) path = process.within(path, process.word_of(piece));
  return text_value(path);
}

/// An absolute piece is appended like any other.
Value path_of_all(Process& process, const CallSite& site) { return process.joined(site.arguments, "/"); }

Value absolute(Process& process, const CallSite& site) {
  return text_value(process.within(current_folder(process, site).word, path_from(process, site).word));
}

Value parent(Process& process, const CallSite& site) {
  const Word path = first_word(process, site);
  if (!path.known() || !contains(path.text, '/') || is_one_of(base_name(path.text), ".|..")) return {};
  // Python takes a trailing slash for an empty last name.
  const bool keeps_last = process.language == Language::python && path.text.size() > 1 && path.text.ends_with('/');
  return text_value(keeps_last ? path : process.literal(parent_of(path.text), site.range));
}

Value with_home(Process& process, const CallSite& site) {
  const Word path = first_word(process, site);
  if (!path.known_prefix().starts_with('~')) return text_value(path);
  if (path.text != "~" && !path.text.starts_with("~/")) return {};
  return process.joined(std::array{home(process, site), text_value(slice(process.call.arena, path, 1))}, "");
}

/// Only a variable that starts the path is followed.
Value with_variables(Process& process, const CallSite& site) {
  const Word path = first_word(process, site);
  const std::string_view first = *Split(path.known_prefix(), '/');
  if (contains(path.text.substr(first.size()), '$')) return {};
  if (!contains(first, '$')) return text_value(path);
  const std::string_view name = first.starts_with("${") ? first.substr(2, first.size() - 3) : first.substr(1);
  const Value rest = text_value(slice(process.call.arena, path, first.size()));
  return process.joined(std::array{process.environment(name, site.range), rest}, "");
}

/// Ruby's: a path, then the folder that it is relative to.
Value expand_path(Process& process, const CallSite& site) {
  const Word base = site.arguments.size() > 1 ? process.word_of(site.arguments[1]) : current_folder(process, site).word;
  return text_value(process.within(base, process.word_of(with_home(process, site))));
}

/// A list with one item that stands for every match.
Value matches_of(Process& process, const Word& pattern) {
  if (contains(pattern.text, "**") || contains(pattern.text, '{')) return {};
  const std::span<Part> parts = process.call.arena.keep_all(pattern.parts);
  for (Part& part : parts) {
    if (part.kind == Part::Kind::literal && part.text.find_first_of("*?[") != npos) part.kind = Part::Kind::pattern;
  }
  return process.list_of(std::array{Word{pattern.text, parts, pattern.span}});
}

Value matches(Process& process, const CallSite& site) {
  return site.options.items.empty() ? matches_of(process, first_word(process, site)) : Value{};
}

/// Perl's, which also gives a plain path where one value is wanted.
Value matches_with_home(Process& process, const CallSite& site) {
  const Value found = matches_of(process, process.word_of(with_home(process, site)));
  return found.is_list() ? found.items.front() : found;
}

Value names_in_folder(Process& process, const CallSite& site) {
  const Value folder = site.arguments.empty() ? current_folder(process, site) : site.argument(0);
  if (!folder.is_text() || is_computed(folder.word) || !site.options.items.empty()) return {};
  return matches_of(process, process.literal("*", site.range));
}

Value shell_words(Process& process, const CallSite& site) {
  const Value line = site.argument(0);
  const bool can_split = line.is_text() && (line.word.known() || line.word.text.find_first_of("'\"\\") == npos);
  return can_split ? process.list_of(split_quoted(process.call.arena, line.word)) : Value{};
}

Value shell_quoted(Process& process, const CallSite& site) {
  const Word word = first_word(process, site);
  return text_value(word.known() ? process.literal(process.call.arena.keep_text(single_quoted(word.text)), site.range)
                                 : word);
}

Value module(Process& /*process*/, const CallSite& site) {
  const Value given = site.argument(0);
  if (!given.is_text()) return {};
  std::string_view name = given.word.text;
  if (name.starts_with("node:")) name.remove_prefix(5);
  return name_value(name == "fs/promises" ? "fs" : name);
}

Value attribute(Process& process, const CallSite& site) {
  return item_of(process, site.argument(0), site.argument(1), site.range);
}

Value make_require(Process& /*process*/, const CallSite& /*site*/) { return name_value("require"); }

/// Code within a string is not parsed.
Value evaluate_text(Process& process, const CallSite& site) {
  const Value code = site.argument(0);
  // Perl scripts use it to load a module that may be missing, and in a first line that is meant for sh.
  if (!code.is_text() || (process.is_file() && process.language == Language::perl)) return {};
  process.call.budget.spend_on_text(code.word.text.size(), process.call.span);
  if (may_act(process.language, code.word.text)) process.note_unread("`eval` is not followed", site.range.start);
  return {};
}

/// Printing the environment, or some of its variables, is what `printenv` does.
Value print(Process& process, const CallSite& site) {
  if (process.is_file() || site.options.find("file") != nullptr) return {};
  std::vector<Value> argv{text_value(process.literal("printenv", site.range))};
  if (std::ranges::any_of(site.arguments, is_environment)) process.launch_argv(site, argv);
  for (const Value& value : site.arguments) {
    for (const std::string_view name : Split(value.variables, '|')) {
      if (is_name(name)) argv.push_back(text_value(process.literal(name, site.range)));
    }
  }
  if (argv.size() > 1) process.launch_argv(site, argv);
  return {};
}

constexpr Function kHelpers[] = {
    {Language::python, "", "print", print},
    {Language::python, "", "eval|exec", evaluate_text},
    {Language::python, "", "str|list|sorted|tuple", same},
    {Language::python, "", "__import__", module},
    {Language::python, "", "getattr", attribute},
    {Language::python, "importlib", "import_module", module},
    {Language::python, "os", "fspath", same},
    {Language::python, "os", "getenv", variable},
    {Language::python, "os.environ", "get", variable},
    {Language::python, "os", "getcwd", current_folder},
    {Language::python, "os|contextlib", "chdir", change_folder},
    {Language::python, "os", "listdir", names_in_folder},
    {Language::python, "os.path", "join", path_from},
    {Language::python, "os.path", "normpath", same},
    {Language::python, "os.path", "abspath|realpath", absolute},
    {Language::python, "os.path", "dirname", parent},
    {Language::python, "os.path", "expanduser", with_home},
    {Language::python, "os.path", "expandvars", with_variables},
    {Language::python, "pathlib", "Path|PosixPath|PurePath", path_from},
    {Language::python, "pathlib.Path", "home", home},
    {Language::python, "pathlib.Path", "cwd", current_folder},
    {Language::python, "glob", "glob|iglob", matches},
    {Language::python, "shlex", "split", shell_words},
    {Language::python, "shlex", "quote", shell_quoted},
    {Language::python, "tempfile", "mkdtemp|TemporaryDirectory", fresh_folder},
    {Language::python, "tempfile", "gettempdir", temporary_folder},

    {Language::javascript, "console", "log|info|warn|error", print},
    {Language::javascript, "", "eval|Function", evaluate_text},
    {Language::javascript, "url", "fileURLToPath", same},
    {Language::javascript, "", "require", module},
    {Language::javascript, "", "String", same},
    {Language::javascript, "module", "createRequire", make_require},
    {Language::javascript, "util", "promisify", same},
    {Language::javascript, "os", "homedir", home},
    {Language::javascript, "os", "tmpdir", temporary_folder},
    {Language::javascript, "process|Deno", "cwd", current_folder},
    {Language::javascript, "process|Deno", "chdir", change_folder},
    {Language::javascript, "Deno.env", "get", variable},
    {Language::javascript, "path", "join", path_of_all},
    {Language::javascript, "path", "normalize", same},
    {Language::javascript, "path", "resolve", absolute},
    {Language::javascript, "path", "dirname", parent},
    {Language::javascript, "fs|fs-extra", "mkdtemp|mkdtempSync", fresh_folder},
    {Language::javascript, "fs|fs-extra", "readdir|readdirSync", names_in_folder},

    {Language::ruby, "", "eval", evaluate_text},
    {Language::ruby, "", "Pathname", path_from},
    {Language::ruby, "Pathname", "new", path_from},
    {Language::ruby, "ENV", "fetch", variable},
    {Language::ruby, "Dir", "home", home},
    {Language::ruby, "Dir", "pwd|getwd", current_folder},
    {Language::ruby, "Dir|FileUtils", "chdir|cd", change_folder},
    {Language::ruby, "Dir", "glob", matches},
    {Language::ruby, "Dir", "tmpdir", temporary_folder},
    {Language::ruby, "Dir", "mktmpdir", fresh_folder},
    {Language::ruby, "File", "join", path_of_all},
    {Language::ruby, "File", "expand_path", expand_path},
    {Language::ruby, "File", "dirname", parent},

    {Language::perl, "", "eval", evaluate_text},
    {Language::perl, "", "chdir", change_folder},
    {Language::perl, "", "getcwd|cwd", current_folder},
    {Language::perl, "", "glob", matches_with_home},
    {Language::perl, "", "tempdir", fresh_folder},
    {Language::perl, "", "dirname", parent},
    {Language::perl, "", "catdir|catfile", path_of_all},
    {Language::perl, "File.Spec", "catdir|catfile", path_of_all},
};

}  // namespace

std::span<const Function> helpers() { return kHelpers; }

}  // namespace argvet::code
