#include "paths/glob.hpp"
#include "programs/lines/filter.hpp"
#include "programs/lines/regex.hpp"

namespace argvet::lines {
namespace {

constexpr std::string_view kFollowedGrepOptions =
    "-e|--regexp|-F|--fixed-strings|-P|-i|--ignore-case|-v|--invert-match|-w|--word-regexp|-x|--line-regexp|-o|"
    "--only-matching|-A|-B|-C|-m|--max-count|-n|--line-number|-H|--with-filename|--no-filename|--color|-a|-s|-I|"
    "--after-context|--before-context|--context|--no-messages|--text|-d|";
constexpr std::string_view kOnlyOfGrep =
    "-E|--extended-regexp|--perl-regexp|-G|-h|-r|-R|--include|--exclude|--exclude-dir|--recursive|--dereference-"
    "recursive|--directories|--binary-files";
constexpr std::string_view kOnlyOfRipgrep =
    "-N|-S|--smart-case|--hidden|--no-ignore|-u|--no-heading|-g|--glob|--iglob|-.|--no-ignore-vcs|--unrestricted|-t|--"
    "type|-T|--type-not|--max-depth|--sort|-M|--max-columns|-L|--follow|--ignore";

Dialect dialect_of(const Filter& grep) {
  if (grep.name == "fgrep" || grep.args.has("-F|--fixed-strings")) return Dialect::fixed;
  if (grep.program.family() != "grep" || grep.args.has("-P|--perl-regexp")) return Dialect::perl;
  return grep.name == "egrep" || grep.args.has("-E|--extended-regexp") ? Dialect::extended : Dialect::basic;
}

std::vector<std::string_view> patterns_of(const Filter& grep) {
  std::vector<std::string_view> patterns;
  const auto add_lines = [&](const Word* word) {
    if (fixed_text(word).empty()) patterns.emplace_back();
    for (const std::string_view line : Split(word->text, '\n')) patterns.push_back(line);
  };
  for (const Option& option : grep.args.options) {
    if (is_one_of(option.name, "-e|--regexp")) add_lines(option.value);
  }
  if (patterns.empty()) add_lines(grep.args.operands.empty() ? nullptr : grep.args.operands.data());
  return patterns;
}

/// Whether what the pattern matches of any `NAME=value` line ends with the `=` at the latest.
bool stays_within_names(std::string_view pattern) {
  return pattern.starts_with('^') && !matches_one_of(pattern, "*.*|*\\\\[SW]*|*[!^]=[!]]*|*\\[^[!=]]\\**");
}

class Search {
 public:
  explicit Search(const Filter& grep) : args_(grep.args) {
    const bool is_smart = grep.name == "ag" || args_.has("-S|--smart-case");
    for (const std::string_view pattern : patterns_of(grep)) {
      const bool ignores_case = args_.has("-i|--ignore-case") || (is_smart && pattern == lower_case(pattern));
      regexes_.emplace_back(pattern, dialect_of(grep), ignores_case, grep.budget);
    }
  }

  bool selects(const Line& line) const {
    const bool inverts = args_.has("-v|--invert-match");
    // `-w` and `-x` only narrow what matches.
    if (inverts && args_.has("-w|--word-regexp|-x|--line-regexp")) return true;
    return inverts != std::ranges::any_of(regexes_, [&](const Regex& regex) { return regex.find(line).has_value(); });
  }

  std::vector<Line> matches_in(const Line& line) const {
    std::vector<Line> matches;
    for (const Regex& regex : regexes_) {
      for (const Regex::Groups& groups : regex.find_all(line)) {
        if (groups[0].size() > 0) matches.push_back(line.substr(groups[0].start, groups[0].size()));
      }
    }
    return matches;
  }

 private:
  const Arguments& args_;
  std::vector<Regex> regexes_;
};

std::size_t context_of(const Arguments& args, std::string_view options) {
  std::size_t lines = 0;
  for (const Option& option : args.options) {
    if (is_one_of(option.name, options)) lines = std::max(lines, fixed_number(fixed_text(option.value)));
  }
  return lines;
}

/// What grep puts before a line: its file's name, and its number.
Line prefix_of(const Filter& grep, std::size_t number) {
  const std::span<const Word> files = grep.args.operands_from(grep.args.has("-e|--regexp") ? 0 : 1);
  const bool has_several = files.size() > 1 || (!files.empty() && files[0].has(Part::Kind::pattern));
  const bool names_file = (has_several || grep.args.has("-H|--with-filename")) && !grep.args.has("-h|--no-filename");
  return marked(
      concat({names_file ? "file:" : "", grep.args.has("-n|--line-number") ? std::to_string(number) + ":" : ""}));
}

}  // namespace

Text grep_output(const Filter& grep, const Text& input) {
  const Arguments& args = grep.args;
  if (args.has("-q|--quiet|--silent|-c|--count|-l|--files-with-matches")) return {};
  allow_only(grep, concat({kFollowedGrepOptions, grep.program.family() == "grep" ? kOnlyOfGrep : kOnlyOfRipgrep}));
  const bool only_matches = args.has("-o|--only-matching") && !args.has("-v|--invert-match");
  const std::size_t before = context_of(args, "-B|-C|--before-context|--context");
  const std::size_t after = context_of(args, "-A|-C|--after-context|--context");
  const bool keeps_all = input.is_sample ? !only_matches || !std::ranges::all_of(patterns_of(grep), stays_within_names)
                                         : before + after > 0 && !input.is_numbered;
  if (keeps_all) return {input.lines, input.is_sample, false};

  const Search search(grep);
  Text output{{}, input.is_sample, false};
  std::size_t next = 0;
  for (std::size_t at = 0; at < input.lines.size(); ++at) {
    if (only_matches) {
      for (const Line& match : search.matches_in(input.lines[at]))
        output.lines.push_back(prefix_of(grep, at + 1) + match);
    } else if (search.selects(input.lines[at])) {
      for (next = std::max(next, at - std::min(at, before)); next <= at + after && next < input.lines.size(); ++next)
        output.lines.push_back(prefix_of(grep, next + 1) + input.lines[next]);
    }
  }
  return output;
}

}  // namespace argvet::lines
