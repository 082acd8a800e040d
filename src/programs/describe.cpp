#include "programs/describe.hpp"

#include <array>

#include "paths/glob.hpp"
#include "paths/paths.hpp"

namespace argvet {

Code code_from_input(const Call& call, Language language) {
  return {language, Code::Form::input, call.input != nullptr ? *call.input : Word{}};
}

std::span<const Assignment> take_assignments(Arena& arena, std::span<const Word>& words) {
  List<Assignment> assignments(arena);
  for (; !words.empty(); words = words.subspan(1)) {
    const std::size_t equals = words.front().known_prefix().find('=');
    if (equals == npos || equals == 0) break;
    assignments.add({words.front().text.substr(0, equals), slice(arena, words.front(), equals + 1)});
  }
  return assignments.items();
}

std::span<const Word> split_quoted(Arena& arena, const Word& text) {
  if (!text.known() || text.text.find_first_of("'\"\\") == npos) return split(arena, text, " \t\n");
  List<Word> words(arena);
  std::optional<std::string> word;
  const auto end_word = [&] {
    if (word) words.add(literal_word(arena, arena.keep_text(*word), text.span));
    word.reset();
  };
  char quote = 0;
  for (std::size_t at = 0; at < text.text.size(); ++at) {
    const char c = text.text[at];
    if (quote == 0 && contains(" \t\n", c)) {
      end_word();
      continue;
    }
    if (!word) word.emplace();
    if (c == quote || (quote == 0 && (c == '\'' || c == '"'))) {
      quote = quote == 0 ? c : '\0';
    } else {
      *word += c == '\\' && quote != '\'' && at + 1 < text.text.size() ? text.text[++at] : c;
    }
  }
  end_word();
  return words.items();
}

std::span<const Word> followed_by(Arena& arena, std::span<const Word> words, std::span<const Word> more) {
  List<Word> all(arena);
  all.add_all(words);
  all.add_all(more);
  return all.items();
}

std::optional<Word> after_prefix(Arena& arena, const Word& word, std::string_view prefix) {
  if (word.starts_with(prefix) != Answer::yes) return std::nullopt;
  return slice(arena, word, prefix.size());
}

Word path_in(Arena& arena, const Word& folder, const Word& source) {
  const std::string_view name = base_name(source.text);
  const Word last = slice(arena, source, name);
  Word path = join(arena, std::array{folder, last}, folder.text.ends_with('/') ? "" : "/");
  path.span = folder.span;
  return path;
}

std::span<const Word> unversioned(Arena& arena, std::span<const Word> argv) {
  const std::size_t version = argv.front().text.find_first_of("@=", 1);
  if (version == npos) return argv;
  const std::span<Word> named = arena.keep_all(argv);
  named.front() = slice(arena, named.front(), 0, version);
  return named;
}

bool names_installed_program(const Word& word) {
  return word.known() && (!contains(word.text, '/') ||
                          (!contains(word.text, "/../") &&
                           matches_one_of(word.text, "/bin/*|/sbin/*|/usr/*|/opt/homebrew/*|/Library/Developer/*")));
}

bool may_be_several(const Word& word) {
  const Unknown* first = word.leading_unknown();
  return is_open_ended(word) || (first != nullptr && word.parts.size() == 1 &&
                                 (first->source == Unknown::Source::found || first->source == Unknown::Source::output ||
                                  first->source == Unknown::Source::file));
}

std::string_view Call::label(std::size_t count) const {
  return count == 0 ? name : arena.join({name, " ", join(arena, args.operands.first(count), " ").text});
}

std::size_t Call::depth() const { return form != nullptr ? form->condition.depth() : 0; }

std::span<const Word> option_values(const Call& call, std::string_view names) {
  List<Word> values(call.arena);
  for (const Option& option : call.args.options) {
    if (option.value != nullptr && is_one_of(option.name, names)) values.add(*option.value);
  }
  return values.items();
}

std::span<const Word> package_filters(const Call& call, std::string_view including, std::string_view excluding) {
  List<Word> packages(call.arena);
  packages.add_all(option_values(call, including));
  if (packages.empty()) packages.add(call.literal("*"));
  for (const Word& name : option_values(call, excluding))
    packages.add(join(call.arena, std::array{call.literal("!"), name}, ""));
  return packages.items();
}

const TaskLaunch* package_script(Call& call, const Word& name, std::span<const Word> arguments,
                                 std::span<const Word> packages) {
  return call.arena.keep(
      TaskLaunch{.operands = {call.arena.keep(name), 1}, .forwarded = arguments, .packages = packages});
}

}  // namespace argvet
