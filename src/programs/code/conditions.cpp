#include "programs/code/conditions.hpp"

#include <algorithm>
#include <string>

namespace argvet::code {
namespace {

/// Whether some argument passes `test`. One that is not known may.
template <class Test>
Answer some_argument(const Process& process, const Test& test) {
  if (!process.is_file()) return Answer::maybe;
  const std::span<const Word> words = process.script_arguments();
  process.call.budget.spend(cost::search(words.size()), process.call.span);
  if (std::ranges::any_of(words, [&](const Word& word) { return word.known() && test(word.text); })) return Answer::yes;
  return std::ranges::all_of(words, &Word::known) ? Answer::no : Answer::maybe;
}

/// The same for "--dry-run", "dry_run" and "dryRun".
std::string option_key(std::string_view name) {
  std::string key = lower_case(name.substr(0, name.find('=')));
  std::erase_if(key, [](char c) { return c == '-' || c == '_'; });
  return key;
}

}  // namespace

bool is_from_arguments(const Value& value) {
  return value.from_arguments || is_one_of(value.name, "sys.argv|process.argv|Bun.argv|Deno.args|ARGV|@ARGV");
}

Answer arguments_hold(const Process& process, std::string_view word) {
  return some_argument(process, [&](std::string_view argument) {
    return argument == word || argument.substr(argument.find('=') + 1) == word;
  });
}

Value parsed_option(const Process& process, std::string_view name) {
  const std::string key = option_key(name);
  const Answer given =
      some_argument(process, [&](std::string_view word) { return word.starts_with('-') && option_key(word) == key; });
  // Which letter stands for which option is not known.
  const Answer by_letter = some_argument(process, [&](std::string_view word) {
    return word.starts_with('-') && !word.starts_with("--") && contains(word, std::string_view(key).substr(0, 1));
  });
  return {.from_arguments = true, .truth = std::max(given, std::min(by_letter, Answer::maybe))};
}

Answer are_equal(const Process& process, const Value& left, const Value& right) {
  const Value& argument = left.from_arguments ? left : right;
  const Value& other = left.from_arguments ? right : left;
  if (!process.is_file() || !argument.from_arguments || !other.is_text() || !other.word.known()) return Answer::maybe;
  return argument.is_text() ? argument.word.equals(other.word.text) : arguments_hold(process, other.word.text);
}

Answer is_among(const Process& process, const Value& item, const Value& container) {
  if (is_from_arguments(container) && !container.is_text())
    return item.is_text() && item.word.known() ? arguments_hold(process, item.word.text) : Answer::maybe;
  if (!container.is_list() || container.items.empty()) return Answer::maybe;
  Answer found = Answer::no;
  for (const Value& each : container.items) found = std::max(found, are_equal(process, item, each));
  return found;
}

}  // namespace argvet::code
