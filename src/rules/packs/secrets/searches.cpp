#include "evidence/secrets/searches.hpp"

#include <algorithm>

#include "evidence/look.hpp"
#include "paths/classes.hpp"
#include "paths/glob.hpp"
#include "paths/paths.hpp"
#include "programs/lines/filter.hpp"
#include "rules/pack_names.hpp"
#include "rules/packs/secrets/leaks.hpp"
#include "rules/packs/secrets/spread.hpp"

namespace argvet {
namespace {

/// For a pattern that is not followed: whether the line holds one of the words that are written out in it.
bool shares_word_with_pattern(const Invocation& search, const lines::Line& line) {
  constexpr std::size_t kLeastWordBytes = 4;
  const Word* pattern = search.args.value("-e|--regexp");
  if (pattern == nullptr && !search.args.operands.empty()) pattern = search.args.operands.data();
  const std::string text = lower_case(lines::bytes_of(line));
  for (const Part& part : pattern != nullptr ? pattern->parts : std::span<const Part>()) {
    std::string words = part.unknown == nullptr ? lower_case(part.text) : "";
    std::ranges::replace_if(
        words, [](char c) { return !is_name_char(c); }, ' ');
    for (const std::string_view word : Split(words, ' ')) {
      if (word.size() >= kLeastWordBytes && contains(text, word)) return true;
    }
  }
  return false;
}

/// The lines that the search prints of the file, each after the file's name.
SecretText search_output(const RuleContext& context, const Invocation& search, const evidence::SearchedFile& file) {
  constexpr std::size_t kSearchSteps = 2'000'000;
  SecretText secrets;
  secrets.add(file.text,
              is_startup_file(file.path) ? evidence::secrets_in_script(file.text) : evidence::secrets_in(file.text));
  if (!secrets.holds_secret()) return secrets;
  Budget budget({.steps = kSearchSteps});
  std::optional<lines::Text> output =
      lines::output_of({search.name, *search.program, search.args, context.arena, budget}, secrets.text);
  if (!output) {
    std::erase_if(secrets.text.lines, [&](const lines::Line& line) { return !shares_word_with_pattern(search, line); });
  }
  secrets.text = {output ? std::move(output->lines) : std::move(secrets.text.lines), false, false};
  if (search.args.has(search.name == "rg" ? "-I|--no-filename" : "-h|--no-filename")) return secrets;
  const lines::Line any_file = lines::marked("file:");
  for (lines::Line& line : secrets.text.lines)
    line.replace(0, line.starts_with(any_file) ? any_file.size() : 0, lines::marked(file.printed + ":"));
  return secrets;
}

/// " --exclude='.env*'", for each of the files.
std::string exclusions_for(std::string_view program, const std::vector<std::string>& paths) {
  std::vector<std::string> options;
  for (const std::string& path : paths) {
    const std::string_view name = base_name(path);
    const std::string glob = name.starts_with(".env") ? ".env*" : escape_glob(name);
    std::string option = program == "git"   ? " " + single_quoted(":!*" + glob)
                         : program == "rg"  ? " --glob " + single_quoted("!" + glob)
                         : program == "ag"  ? " --ignore=" + single_quoted(glob)
                         : program == "ack" ? " --ignore-file=is:" + single_quoted(name)
                                            : " --exclude=" + single_quoted(glob);
    if (std::ranges::count(options, option) == 0) options.push_back(std::move(option));
  }
  std::string text;
  for (const std::string& option : options) text += option;
  return text;
}

}  // namespace

std::optional<Match> check_searched_secrets(const RuleContext& context, int index) {
  const Invocation& search = context.trace.at(index);
  if (!search.runs("grep|rg") || search.program == nullptr || search.dormant) return std::nullopt;
  std::vector<std::string> paths;
  std::string names;
  bool is_named = false;
  for (const evidence::SearchedFile& file : evidence::secret_files_searched(context.inspector, index)) {
    Spread spread(context, search_output(context, search, file));
    if (spread.from(index, false) != Fate::printed) continue;
    if (paths.empty()) names = spread.escaped_names();
    paths.push_back(file.path);
    is_named = is_named || file.is_named;
  }
  if (paths.empty()) return std::nullopt;

  const bool is_gits = search.launcher >= 0 && context.trace.at(search.launcher).runs("git") &&
                       context.trace.at(search.launcher).args.operand_is(0, "grep");
  const std::string exclusions = exclusions_for(is_gits ? "git" : search.name, paths);
  Match match{.rule = rule::kSecretSearch,
              .invocation = index,
              .detail = concat({"It would print ", names.empty() || paths.size() > 1 ? "secrets" : names, " from ",
                                evidence::listed(context.inspector, paths), "."}),
              .path = context.arena.keep(fixed_path(context.arena.keep_text(paths.front()))),
              .successor = concat({"Leave that out of the search, with `", trim(exclusions), "`."})};
  if (is_named) {
    match.successor = "Show only the names, by adding `| cut -d= -f1`.";
    return match;
  }
  const Word& program = search.argv.front();
  if (!context.is_written(search, program.span, program.text)) return match;
  // The last option that matches a file decides, so these go after all others.
  std::size_t end = program.span.end;
  for (const Option& option : search.args.options)
    end = std::max({end, option.word->span.end, option.value != nullptr ? option.value->span.end : 0});
  if (end <= search.span.end) match.fix = Fix{"Leave out the files of secrets", {{{end, end}, exclusions}}};
  return match;
}

}  // namespace argvet
