#include <algorithm>

#include "paths/glob.hpp"
#include "paths/paths.hpp"
#include "programs/queries/find_command.hpp"
#include "programs/queries/text_scripts.hpp"
#include "proof/line.hpp"

// Programs that search a tree or take a script.
namespace argvet::proof {
namespace {

/// The operands after the pattern or script, unless an option gave that.
std::span<const Word> file_operands(const Invocation& invocation, std::string_view script_options) {
  if (invocation.args.has(script_options)) return invocation.args.operands;
  const std::span<const Word> operands = invocation.args.operands;
  require(operands.empty() || operands.front().known(), {invocation.name, "'s pattern or script is not written out"});
  return invocation.args.operands_from(1);
}

/// For `*.c` or `Makefile`, which all versions of a program match alike.
bool is_simple_glob(std::string_view glob) {
  return glob.size() > 1 && glob.find_first_of("*?[{/\\", glob.starts_with('*') ? 1 : 0) == npos;
}

/// With only names or counts asked for, a search shows nothing of the files that it comes across.
void check_search(Line& line, const Invocation& search, std::span<const Word> operands, const Walk& walk,
                  bool reads_input) {
  const bool only_lists =
      search.args.has("-l|--files-with-matches|--files-without-match|-q|--quiet|-c|--count|--files");
  // In ripgrep a later option takes these back.
  const bool may_show = search.runs("rg") && std::ranges::any_of(search.args.options, [](const Option& option) {
                          return matches_one_of(option.name, "--json|--vimgrep|--passthr*");
                        });
  const Use use = only_lists && !may_show ? Use::name : Use::contents;
  bool has_file = false;
  for (const Word& word : operands) {
    if (use == Use::name && !search.args.has("--files")) check_operand(line, search, word, Use::contents);
    has_file = check_operand(line, search, word, use, &walk) || has_file;
  }
  // What was taken for a file may be an option's value, or a list that turns out empty.
  if (!has_file && !reads_input) line.files.check_below(std::string(search.directory.text), use, walk);
}

void check_contents_of(Line& line, const Invocation& invocation, std::span<const Word> operands) {
  for (const Word& word : operands) check_operand(line, invocation, word, Use::contents);
}

void check_find_term(Line& line, const Invocation& find, const FindTerm& term) {
  require(!is_one_of(term.name, "-ok|-okdir|-execdir"), {"find has the option ", term.name});
  for (const Word& word : term.operands) {
    require(word.known(), {"find's expression is not written out"});
    if (matches_one_of(term.name, "-*newer|-newer?[!t]|-samefile")) check_operand(line, find, word, Use::name);
  }
  for (const FindTerm& inner : term.terms) check_find_term(line, find, inner);
}

/// The end of the string or regular expression that starts at `at`.
std::size_t end_of_literal(std::string_view program, std::size_t at) {
  const char quote = program[at];
  for (++at; at < program.size() && program[at] != quote;) at += program[at] == '\\' ? 2 : 1;
  return std::min(at, program.size());
}

/// Whether a `print` may have `>` or `|`. Telling a regular expression from a division takes awk's own parser, so after
/// a doubtful `/`, or a comment, all text counts as code.
bool may_redirect_output(std::string_view program) {
  bool is_certain = true;
  bool in_print = false;
  char last = ';';
  for (std::size_t at = 0; at < program.size(); ++at) {
    const char c = program[at];
    const std::string_view rest = program.substr(at);
    // Versions differ on a `/` within brackets.
    const bool is_regex = is_certain && c == '/' && contains(";{}(,~!&|", last) &&
                          !contains(rest.substr(0, end_of_literal(rest, 0)), '[');
    if (is_regex || (is_certain && c == '"')) {
      at = end_of_literal(program, at);
    } else if (rest.starts_with("||") || rest.starts_with(">=")) {
      ++at;
    } else if (in_print && contains("|>", c)) {
      return true;
    } else {
      is_certain = is_certain && !contains("/#", c);
      in_print = rest.starts_with("print") || (in_print && !(is_certain && contains(";}", c)));
    }
    if (!contains(" \t\n", c)) last = c;
  }
  return false;
}

}  // namespace

void check_grep(Line& line, const Invocation& grep) {
  const std::span<const Word> operands = file_operands(grep, "-e|--regexp|-f|--file");
  if (!grep.args.has("-r|-R|--recursive|--dereference-recursive")) return check_contents_of(line, grep, operands);
  Walk walk{.follows_links = grep.args.has("-R|--dereference-recursive")};
  // Where both are given, their order decides.
  const bool is_mixed = grep.args.has("--include") && grep.args.has("--exclude");
  bool narrows = !is_mixed;
  for (const Option& option : grep.args.options) {
    const std::string glob(option.value != nullptr ? option.value->text : "");
    if (option.name == "--include") walk.only_names.push_back(glob);
    if (option.name == "--include" && !is_simple_glob(glob)) narrows = false;
    if (option.name == "--exclude" && !is_mixed && !contains(glob, '/')) walk.skipped_files.push_back(glob);
    if (option.name == "--exclude-dir" && is_simple_glob(glob)) walk.skipped_folders.push_back(glob);
  }
  if (!narrows) walk.only_names.clear();
  check_search(line, grep, operands, walk, false);
}

void check_ripgrep(Line& line, const Invocation& rg) {
  require(!line.claim.variables.contains("RIPGREP_CONFIG_PATH"), {"RIPGREP_CONFIG_PATH is set"});
  Walk walk{.skips_hidden = !rg.args.has("-.|--hidden|-t|--type"), .skips_ignored = true};
  bool is_simple = true;
  for (const Option& option : rg.args.options) {
    const std::string_view glob = option.value != nullptr ? option.value->text : "";
    if (matches_one_of(option.name, "-u|--unrestricted|--no-ignore*|--iglob|--glob-case*")) is_simple = false;
    if (!is_one_of(option.name, "-g|--glob") || glob.starts_with('!')) continue;
    walk.only_names.emplace_back(glob.substr(glob.starts_with("**/") ? 3 : 0));
    is_simple = is_simple && is_simple_glob(walk.only_names.back());
  }
  if (Workspace* workspace = line.claim.workspace) {
    // It follows .gitignore only in a repository, and its own files from any folder above.
    is_simple = is_simple && workspace->working_tree_of(rg.directory.text);
    for (std::string_view folder = rg.directory.text; folder != "/"; folder = parent_of(folder))
      is_simple =
          is_simple && !line.files.exists(join(folder, ".ignore")) && !line.files.exists(join(folder, ".rgignore"));
  }
  const std::span<const Word> operands = file_operands(rg, "-e|--regexp|-f|--file|--files");
  check_search(line, rg, operands, is_simple ? walk : Walk(),
               rg.input != nullptr && operands.empty() && rg.launcher < 0 && !rg.args.has("-f|--file|--files"));
}

void check_find(Line& line, const Invocation& find) {
  const FindCommand command = parse_find(line.arena, find.argv);
  require(command.understood && !command.follows_links &&
              std::ranges::none_of(find.argv.first(std::min<std::size_t>(find.argv.size(), 4)),
                                   [](const Word& word) { return word.is("-f"); }),
          {"find follows links, or is not understood"});
  for (const Word& root : command.roots) check_operand(line, find, root, Use::name);
  check_find_term(line, find, command.expression);
}

void check_sed(Line& line, const Invocation& sed) {
  const std::span<const Word> operands = file_operands(sed, "-e|--expression");
  const Word script = sed_script(line.arena, sed.args, nullptr);
  require(script.known(), {"sed's script is not written out"});
  // Within brackets, `[.].]` holds a `]` that does not close them.
  for (std::size_t open = script.text.find('['); open != npos; open = script.text.find('[', open + 1)) {
    const std::string_view inside = script.text.substr(open + 1, script.text.find(']', open + 3) - open);
    require(!contains(inside, "[.") && !contains(inside, "[="), {"sed's script is not understood"});
  }
  for (const SedCommand& command : parse_sed(line.arena, script)) {
    // Where a label or a text ends differs between versions, so those commands are left out too.
    require(contains("pPdDnNqQsy=lgGhHxz{}", command.letter) &&
                command.flags.find_first_not_of("gpiImM0123456789 ") == npos,
            {"sed's script does more than print"});
  }
  check_contents_of(line, sed, operands);
}

void check_awk(Line& line, const Invocation& awk) {
  const std::span<const Word> operands = file_operands(awk, "");
  const std::string_view program = awk.args.operands.empty() ? "" : awk.args.operands.front().text;
  for (const std::string_view part :
       {"getline", "system", "ENVIRON", "ARG", "PROCINFO", "SYMTAB", "extension", "@", "\\\n"})
    require(!contains(program, part), {"awk's program does more than print"});
  require(!may_redirect_output(program), {"awk's program does more than print"});
  check_contents_of(line, awk, operands);
}

/// Some options take two values, so any operand may be the filter, and any a file.
void check_jq(Line& line, const Invocation& jq) {
  for (const Word& word : jq.args.operands) {
    for (const std::string_view part : {"env", "ENV", "import", "include", "modulemeta"})
      require(!contains(word.text, part), {"jq's filter may read more than its input"});
  }
  require(jq.args.operands.empty() || jq.args.operands.front().known(), {"jq's filter is not written out"});
  require(!jq.args.has("--arg|--argjson") || std::ranges::all_of(jq.argv, &Word::known),
          {"jq's filter is not written out"});
  check_contents_of(line, jq, jq.args.operands);
}

}  // namespace argvet::proof
