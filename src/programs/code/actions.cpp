#include <array>

#include "parse/parse.hpp"
#include "programs/code/library.hpp"
#include "programs/describe.hpp"

// The calls that start a command or remove files.
namespace argvet::code {
namespace {

/// A computed part may hold the quote or the keyword that the rest of a script lacks.
bool depends_on_computed_syntax(Call& call, const Word& script) {
  if (!is_computed(script)) return false;
  try {
    parse(script.masked('_'), call.arena, call.budget);
    return false;
  } catch (Unreadable& error) {
    error.span = script.span;
    if (error.rule != Unreadable::kUnparsable) throw;
    return true;
  }
}

void run_script(Process& process, const CallSite& site, const Value& script) {
  if (script.is_text() && !depends_on_computed_syntax(process.call, script.word))
    process.launch(site, {.script = shell_code(script.word)});
}

/// The arguments, with the items of each list in its place.
std::vector<Value> flattened(std::span<const Value> values) {
  std::vector<Value> flat;
  for (const Value& value : values) {
    value.is_list() ? void(flat.insert(flat.end(), value.items.begin(), value.items.end())) : flat.push_back(value);
  }
  return flat;
}

void remove_paths(Process& process, const CallSite& site, std::span<const Value> paths, bool recursive = true) {
  std::vector<Value> argv;
  for (const std::string_view word : Split(recursive ? "rm -r --" : "rm --", ' ')) {
    argv.push_back(text_value(process.literal(word, site.range)));
  }
  const std::size_t fixed = argv.size();
  for (const Value& path : flattened(paths)) {
    if (path.is_text() && !is_computed(path.word)) argv.push_back(path);
  }
  if (argv.size() > fixed) process.launch_argv(site, argv);
}

Value shell(Process& process, const CallSite& site) {
  run_script(process, site, site.argument(0, "command|cmd"));
  return {};
}

/// A list, or with `shell=True` a script.
Value subprocess(Process& process, const CallSite& site) {
  const std::vector<Value> argv = flattened(std::array{site.argument(0, "args")});
  if (argv.empty()) return {};
  site.is_set("shell") ? run_script(process, site, argv.front()) : process.launch_argv(site, argv);
  return {};
}

/// The arguments are the words.
Value words(Process& process, const CallSite& site) {
  process.launch_argv(site, flattened(site.arguments));
  return {};
}

/// A file, then all the words from the program's own name on. After a list of them comes the environment.
Value exec_file(Process& process, const CallSite& site) {
  std::vector<Value> argv = flattened(site.argument(1).is_list() ? site.arguments.first(2) : site.arguments);
  if (argv.size() > 1) argv.erase(argv.begin() + 1);
  process.launch_argv(site, argv);
  return {};
}

/// A program, a list of its arguments, and perhaps `shell: true`.
Value spawn(Process& process, const CallSite& site) {
  Value rest = site.argument(1, "args|cmd");
  const bool has_rest = site.arguments.size() > 1 ? rest.kind != Value::Kind::function : rest.is_list();
  if (!rest.is_list()) rest.kind = Value::Kind::several;
  std::vector<Value> given(site.arguments.begin(), site.arguments.begin() + (site.arguments.empty() ? 0 : 1));
  if (has_rest) given.push_back(rest);
  const std::vector<Value> argv = flattened(given);
  const Value* shell = site.options.find("shell");
  const bool uses_shell = shell != nullptr && (shell->is_true() || shell->is_text());
  uses_shell ? run_script(process, site, process.joined(argv, " ")) : process.launch_argv(site, argv);
  return {};
}

/// One string is a script, and several are words.
Value system(Process& process, const CallSite& site) {
  const std::vector<Value> argv = flattened(site.arguments);
  argv.size() == 1 ? run_script(process, site, argv.front()) : process.launch_argv(site, argv);
  return {};
}

/// A command, then a mode.
Value popen(Process& process, const CallSite& site) {
  CallSite command = site;
  command.arguments = site.arguments.first(site.arguments.empty() ? 0 : 1);
  return system(process, command);
}

/// Perl's `open`, with a pipe before or after the command, or as its mode.
Value open_pipe(Process& process, const CallSite& site) {
  const Value mode = site.argument(1);
  if (!mode.is_text()) return {};
  const std::string_view text = trim(mode.word.text);
  if (text == "-|" || text == "|-") {
    CallSite command = site;
    command.arguments = site.arguments.subspan(2);
    return system(process, command);
  }
  if (text.size() < 2 || site.arguments.size() > 2 || (!text.starts_with('|') && !text.ends_with('|'))) return {};
  const std::size_t start = offset_in(mode.word.text, text) + (text.starts_with('|') ? 1 : 0);
  run_script(process, site, text_value(slice(process.call.arena, mode.word, start, text.size() - 1)));
  return {};
}

/// A tagged template, whose substitutions are quoted.
Value template_script(Process& process, const CallSite& site) {
  std::vector<Value> pieces(site.arguments.begin(), site.arguments.end());
  for (std::size_t at = 1; at < pieces.size(); at += 2) {
    std::vector<Value> items = flattened({&pieces[at], 1});
    for (Value& item : items) {
      if (item.is_text() && item.word.known())
        item.word = process.literal(process.call.arena.keep_text(single_quoted(item.word.text)), pieces[at].range);
    }
    pieces[at] = process.joined(items, " ");
  }
  run_script(process, site, process.joined(pieces, ""));
  return {};
}

Value remove_tree(Process& process, const CallSite& site) {
  if (!site.is_set("noop|dry_run")) remove_paths(process, site, std::array{site.argument(0, "path|directory")});
  return {};
}

Value remove_files(Process& process, const CallSite& site) {
  if (!site.is_set("noop")) remove_paths(process, site, site.arguments, false);
  return {};
}

Value remove_if_recursive(Process& process, const CallSite& site) {
  return site.is_set("recursive") ? remove_tree(process, site) : remove_files(process, site);
}

Value remove_trees(Process& process, const CallSite& site) {
  remove_paths(process, site, site.arguments);
  return {};
}

Value empty_folder(Process& process, const CallSite& site) {
  const Part everything{Part::Kind::pattern, "*", process.span_of(site.range)};
  const Word contents{everything.text, {process.call.arena.keep(everything), 1}, everything.span};
  remove_paths(process, site, std::array{text_value(process.within(process.word_of(site.argument(0)), contents))});
  return {};
}

constexpr std::string_view kFileUtils = "rm_rf|rm_r|rmtree|remove_dir|remove_entry|remove_entry_secure";

constexpr Function kActions[] = {
    {Language::python, "subprocess", "run|call|check_call|check_output|Popen", subprocess},
    {Language::python, "subprocess", "getoutput|getstatusoutput", shell},
    {Language::python, "os", "system|popen", shell},
    {Language::python, "os", "execv|execvp|execve|execvpe|execl|execlp|posix_spawn|posix_spawnp", exec_file},
    {Language::python, "asyncio|asyncio.subprocess", "create_subprocess_shell", shell},
    {Language::python, "asyncio|asyncio.subprocess", "create_subprocess_exec", words},
    {Language::python, "shutil", "rmtree", remove_tree},
    {Language::python, "os", "remove|unlink", remove_files},
    {Language::python, "pathlib.Path", "unlink", remove_files},
    {Language::python, "distutils.dir_util", "remove_tree", remove_tree},

    {Language::javascript, "child_process|shelljs", "exec|execSync", shell},
    {Language::javascript, "child_process", "spawn|spawnSync|execFile|execFileSync", spawn},
    {Language::javascript, "execa", "execa|execaSync", spawn},
    {Language::javascript, "Bun|bun", "spawn|spawnSync", spawn},
    {Language::javascript, "Deno", "Command", spawn},
    {Language::javascript, "Bun|bun|zx", "$", template_script},
    {Language::javascript, "fs|fs-extra", "rm|rmSync|rmdir|rmdirSync", remove_if_recursive},
    {Language::javascript, "fs|fs-extra", "unlink|unlinkSync", remove_files},
    {Language::javascript, "Deno", "remove|removeSync", remove_if_recursive},
    {Language::javascript, "fs-extra", "remove|removeSync", remove_tree},
    {Language::javascript, "fs-extra", "emptyDir|emptyDirSync", empty_folder},
    {Language::javascript, "rimraf", "rimraf|rimrafSync|sync", remove_tree},
    {Language::javascript, "", "rimraf", remove_tree},

    {Language::ruby, "", "system|exec|spawn|`", system},
    {Language::ruby, "Kernel|Process", "system|exec|spawn", system},
    {Language::ruby, "Open3", "capture2|capture2e|capture3|popen2|popen2e|popen3", system},
    {Language::ruby, "IO", "popen", popen},
    {Language::ruby, "FileUtils", kFileUtils, remove_tree},
    {Language::ruby, "", kFileUtils, remove_tree},
    {Language::ruby, "FileUtils|File", "rm|rm_f|delete|unlink", remove_files},

    {Language::perl, "", "system|exec|readpipe|`", system},
    {Language::perl, "", "open", open_pipe},
    {Language::perl, "", "unlink", remove_files},
    {Language::perl, "File.Path", "rmtree|remove_tree", remove_trees},
    {Language::perl, "", "rmtree|remove_tree", remove_trees},
};

}  // namespace

std::span<const Function> actions() { return kActions; }

}  // namespace argvet::code
