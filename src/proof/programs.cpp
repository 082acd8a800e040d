#include <algorithm>

#include "paths/glob.hpp"
#include "paths/paths.hpp"
#include "proof/line.hpp"

// The programs that a proof may rest on. A program's spec knows its options and what it changes. This table adds that
// it uses no network, and which of its words are paths.
namespace argvet::proof {
namespace {

using Check = void (*)(Line&, const Invocation&);

/// Its operands are text, though a glob among them still lists files.
void takes_text(Line& line, const Invocation& invocation) {
  for (const Word& word : invocation.argv) {
    const bool is_quoted = std::ranges::count(line.syntax.quoted_words, word.span) > 0;
    if (word.has(Part::Kind::pattern) && !is_quoted) check_operand(line, invocation, word, Use::name);
  }
}

void takes_nothing(Line& /*line*/, const Invocation& invocation) {
  require(invocation.args.operands.empty(), {invocation.name, " has an operand"});
}

/// zsh evaluates these as arithmetic.
void takes_numbers(Line& /*line*/, const Invocation& invocation) {
  for (const Word& word : invocation.argv.subspan(1))
    require(word.known() && is_digits(word.text), {invocation.name, " has an operand that is no number"});
}

void shows_names(Line& line, const Invocation& invocation) {
  for (const Word& word : invocation.args.operands) check_operand(line, invocation, word, Use::name);
}

void shows_contents(Line& line, const Invocation& invocation) {
  for (const Word& word : invocation.args.operands) check_operand(line, invocation, word, Use::contents);
}

void compares_trees(Line& line, const Invocation& invocation) {
  const Walk walk{.follows_links = true};
  for (const Word& word : invocation.args.operands) check_operand(line, invocation, word, Use::contents, &walk);
}

void makes_files(Line& line, const Invocation& invocation) {
  // Globs and lists of files are checked without the new ones.
  const bool lists_files =
      !line.syntax.loop_patterns.empty() || std::ranges::any_of(line.trace.invocations, [](const Invocation* other) {
        return !std::ranges::all_of(other->argv, &Word::known);
      });
  for (const Word& word : invocation.args.operands) {
    require(word.known() && !word.is("-"), {"it uses a path that is not known in advance"});
    line.files.check_new(paths_of(line, invocation, word, invocation.directory).front(), invocation.runs("mkdir"),
                         lists_files);
  }
}

void names_programs(Line& /*line*/, const Invocation& invocation) {
  for (const Word& word : invocation.args.operands)
    require(word.known() && !contains(word.text, '/'), {"it reaches outside the project"});
}

/// What it starts is an invocation of its own.
void launches(Line& line, const Invocation& invocation) {
  if (invocation.runs("command") && invocation.args.has("-v")) return names_programs(line, invocation);
  const auto is_its_own = [&](const Invocation* other) {
    return other->launcher >= 0 && &line.trace.at(other->launcher) == &invocation;
  };
  const std::span<const Word> operands = invocation.args.operands;
  require(operands.empty() || (operands.front().known() && std::ranges::any_of(line.trace.invocations, is_its_own)),
          {"what ", invocation.name, " starts is not known"});
}

void check_cd(Line& line, const Invocation& cd) {
  const std::span<const Word> operands = cd.args.operands;
  require(operands.size() == 1 && operands[0].known() && !matches_one_of(operands[0].text, "|-*|+*"),
          {"it runs in a folder that is not known in advance"});
  const std::string path = paths_of(line, cd, operands[0], cd.directory).front();
  // bash tries `..` on the text first, and then on the disk.
  const std::string real = line.files.real_path_inside(path);
  require(real == line.files.real_path_inside(normal_path("/", path)), {"it leaves a link with .."});
  // For a folder that is missing, a shell may try CDPATH or a variable of that name.
  const bool is_made = std::ranges::any_of(line.trace.effects, [&](const Effect& effect) {
    return effect.access == Access::create && is_within(effect.path.text, normal_path("/", path));
  });
  require(line.files.exists(real) || is_made, {"it changes to a folder that is missing"});
  require(!line.claim.variables.contains("CDPATH") || matches_one_of(operands[0].text, "/*|./*|../*|.|.."),
          {"CDPATH is set"});
}

void check_set(Line& /*line*/, const Invocation& set) {
  require(set.argv.size() > 1, {"it prints the variables"});
  bool wants_name = false;
  for (const Word& word : set.argv.subspan(1)) {
    const bool is_flags = word.known() && matches_one_of(word.text, "[-+]?*") &&
                          word.text.find_first_not_of("euxo", 1) == npos && word.text.find('o') >= word.text.size() - 1;
    require(wants_name ? word.is("pipefail|errexit|nounset") : is_flags, {"it sets an option of the shell"});
    wants_name = !wants_name && word.text.ends_with('o');
  }
}

/// With another delimiter, it would cut the names in a list of files.
void check_read(Line& line, const Invocation& read) {
  // check_syntax knows the variables only of a `read` that stands first.
  require(read.launcher < 0, {"it sets a variable that is not written out"});
  for (std::size_t at = 1; at < read.argv.size(); ++at) {
    const Word& word = read.argv[at];
    require(word.known(), {"it sets a variable that is not written out"});
    if (read.argv[at - 1].is("-d")) {
      require(word.text.empty(), {"read has a delimiter"});
    } else if (!word.is("-r|-d")) {
      check_assigned_name(line.claim, word.text);
    }
  }
}

/// `%n` assigns, and zsh evaluates a number.
void check_printf(Line& line, const Invocation& printf) {
  const std::span<const Word> operands = printf.args.operands;
  require(printf.args.options.empty() && !operands.empty() && operands[0].known(), {"printf's format is not known"});
  const std::string_view format = operands[0].text;
  const std::string_view letters = line.claim.shell == ShellKind::zsh ? "%sbc" : "%sbcqdiuoxXfeg";
  for (std::size_t at = format.find('%'); at != npos; at = format.find('%', at + 1)) {
    at = format.find_first_not_of("0123456789.+- ", at + 1);
    require(at != npos && contains(letters, format[at]), {"printf's format may evaluate a value"});
  }
  takes_text(line, printf);
}

/// An operand without `+` sets the clock.
void check_date(Line& /*line*/, const Invocation& date) {
  for (const Word& word : date.args.operands)
    require(word.known() && word.text.starts_with('+'), {"date may set the clock"});
}

bool is_count(const Line& line, const Unknown& value) {
  if (value.source != Unknown::Source::output || value.producer < 0 || line.syntax.rewrites_values)
    return value.source == Unknown::Source::number;
  const Invocation& counter = line.trace.at(value.producer);
  return counter.runs("wc") && counter.argv.size() == 2 && counter.argv[1].is("-l|-w|-c|-m");
}

/// Only one test of a known shape, since a value could else become `-v`, which evaluates its operand.
void check_test(Line& line, const Invocation& test) {
  std::span<const Word> words = test.argv.subspan(1);
  if (test.name == "[" && !words.empty()) words = words.first(words.size() - 1);
  if (words.size() > 2 && words.front().is("!")) words = words.subspan(1);
  const bool is_about_file = words.size() == 2 && words[0].is(kFileTests);
  require(is_about_file || words.size() == 1 || (words.size() == 2 && words[0].is("-n|-z")) ||
              (words.size() == 3 && words[1].is("=|==|!=|-eq|-ne|-lt|-le|-gt|-ge")),
          {"its test is not a simple one"});
  if (is_about_file) check_operand(line, test, words[1], Use::name);
  for (const Word& word : words) {
    const auto may_split = [&](const Part& part) {
      return part.unknown != nullptr && part.unknown->splits && !is_count(line, *part.unknown);
    };
    require(std::ranges::none_of(word.parts, may_split), {"its test is not a simple one"});
  }
  takes_text(line, test);
}

constexpr std::string_view kEveryOption = "*";

struct HarmlessProgram {
  std::string_view names;
  Check check;
  /// Patterns for the options whose values are no paths. Any other value is taken for a file that is shown.
  std::string_view text_options;
  /// Patterns for the options that follow links, read the names of files from a file, or start a program.
  std::string_view refused_options;
  bool is_builtin = false;
};

constexpr HarmlessProgram kHarmlessPrograms[] = {
    {"echo|true|false|:", takes_text, kEveryOption, "", true},
    {"printf", check_printf, kEveryOption, "", true},
    {"test|[", check_test, kEveryOption, "", true},
    {"exit|break|continue", takes_numbers, "", "", true},
    {"cd", check_cd, "", kEveryOption, true},
    {"pwd", takes_nothing, "", "", true},
    {"set", check_set, kEveryOption, "", true},
    {"read", check_read, kEveryOption, "", true},
    {"type", names_programs, "", kEveryOption, true},
    {"command", launches, "", "-[!v]|--*", true},
    {"time", launches, "", kEveryOption, true},
    {"timeout", launches, kEveryOption},
    {"xargs", launches, kEveryOption, "-[!0InrP]|--[!n]*"},
    {"which", names_programs, "", "--*"},
    {"basename|dirname|seq|sleep|tr", takes_text, kEveryOption},
    {"whoami|uname|nproc|id", takes_nothing},
    {"date", check_date, "-d|--date", "-f|--file"},
    {"mkdir", makes_files, "", "-[!pv]|--mode|--context"},
    {"touch", makes_files, "", kEveryOption},
    {"ls|du", shows_names, "-I|--ignore|--exclude|--time-style", "-L|--dereference"},
    {"tree", shows_names, "-I|-P", "-l|--from*|--info*|--hintro|--houtro"},
    {"stat", shows_names, "-c|-f|--format|--printf"},
    {"wc|realpath|readlink", shows_names},
    {"file", shows_contents, "", "-f|-m|-M|-s|-S|-z|-Z|--magic-file|--uncompress*|--special-files"},
    {"cat|head|tail|nl|tac|rev|fold|uniq|comm|cmp|od|xxd|hexdump|base64", shows_contents},
    {"cut|paste|column", shows_contents, "-d|-s|--delimiter*|--output-delimiter|--separator"},
    {"sort", shows_contents, "-t|--field-separator", "-T|--temporary-directory"},
    {"md5sum|sha1sum|sha256sum|sha512sum|shasum|cksum", shows_contents, "", "-c|--check"},
    {"diff", compares_trees, "-x|--exclude|--label", "-l|--paginate|--from-file|--to-file"},
    {"grep|egrep|fgrep", check_grep, "-e|--regexp|--include|--exclude|--exclude-dir",
     "-d|-D|-S|-Z|--directories|--devices"},
    {"rg", check_ripgrep, "-e|--regexp|-g|--glob|--iglob|-r|--replace",
     "-L|--follow|-z|--search-zip|--pre*|--ignore-file*|--type-add"},
    {"find", check_find, kEveryOption},
    {"sed", check_sed, kEveryOption, "-i|-I|-f|--in-place|--file"},
    {"awk|gawk|mawk", check_awk, kEveryOption, "-[!Fv]|--*"},
    {"jq", check_jq, "", "-f|-L|--from-file|--library-path|--rawfile|--slurpfile|--run-tests"},
    {"git", check_git, kEveryOption, "--help"},
};

void check_options(Line& line, const Invocation& invocation, const HarmlessProgram& program) {
  for (const Option& option : invocation.args.options) {
    require(!matches_one_of(option.name, program.refused_options) && !matches_one_of(option.name, "--files*-from"),
            {invocation.name, " has the option ", option.name});
    // These check their whole argv, whatever the option parser has made of it.
    if (option.value == nullptr || invocation.runs("echo|true|false|:|test|[|find|git")) continue;
    const bool is_text = matches_one_of(option.name, program.text_options);
    // A glob in `--include=*.c` could only match a file that is named like the option.
    const bool is_attached = option.value->text.size() < option.word->text.size() &&
                             option.word->known_prefix().starts_with(concat({option.name, "="}));
    require(option.value->known() || (is_text && is_attached && !option.value->has(Part::Kind::unknown) &&
                                      !contains(option.value->text, '/')),
            {"the value of ", option.name, " is not written out"});
    if (!is_text) check_operand(line, invocation, *option.value, Use::contents);
  }
}

/// The program that the shell will find is an installed one, and nothing of the project's.
void check_search_path(const Line& line, std::string_view name) {
  Workspace* workspace = line.claim.workspace;
  if (workspace == nullptr) return;
  const auto path = line.claim.variables.find("PATH");
  require(path != line.claim.variables.end(), {"PATH is not set"});
  const std::string project = workspace->real_path(line.claim.project);
  // The first file of that name may not be executable, so all count.
  bool is_installed = false;
  for (const std::string_view folder : Split(path->second, ':')) {
    require(folder.starts_with('/') || is_installed, {"PATH has a relative folder"});
    const std::string file = join(folder, name);
    if (!folder.starts_with('/') || workspace->entry_at(file) != Workspace::Entry::file) continue;
    require(!is_within(workspace->real_path(folder), project) && !is_within(workspace->real_path(file), project),
            {name, " is the project's own program"});
    is_installed = true;
  }
  require(is_installed, {name, " is not installed"});
}

}  // namespace

void check_program(Line& line, int index) {
  const Invocation& invocation = line.trace.at(index);
  if (invocation.argv.empty()) return;
  const Word& first = invocation.argv.front();
  const std::string_view name = base_name(first.text);
  const auto* program =
      std::ranges::find_if(kHarmlessPrograms, [&](const auto& each) { return is_one_of(name, each.names); });
  require(program != std::end(kHarmlessPrograms) && first.known() && invocation.name == name &&
              (first.text == name || is_one_of(parent_of(first.text), "/bin|/usr/bin")),
          {"it runs ", shortened(name, 40)});
  require(!line.claim.variables.contains(concat({"BASH_FUNC_", name, "%%"})), {name, " is a function"});
  require(invocation.side_effects == SideEffects::none,
          {name, " may change something, or has an option that is not known"});
  if (first.text == name && (!program->is_builtin || invocation.launcher >= 0)) check_search_path(line, name);
  check_options(line, invocation, *program);
  program->check(line, invocation);
}

}  // namespace argvet::proof
