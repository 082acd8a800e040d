#include <algorithm>

#include "base/text.hpp"
#include "rules/packs/approver/arithmetic.hpp"

namespace argvet {
namespace {

constexpr std::string_view kUnwrittenName = "A builtin is handed a variable's name that the line does not write out.";

struct Builtin {
  std::string_view names;
  /// Option letters that take a value, and those among them whose value is a variable's name.
  std::string_view valued;
  std::string_view naming;
  /// The operands that are names: from `first`, counting from 0, and at most `count`.
  std::size_t first = 0;
  std::size_t count = npos;
  /// Option letters that make an integer or a name reference.
  std::string_view evaluating;
};

constexpr Builtin kBuiltins[] = {
    {.names = "declare|typeset|local", .evaluating = "in"},
    {.names = "export|readonly|unset"},
    {.names = "read", .valued = "adinNptu", .naming = "a"},
    {.names = "mapfile|readarray", .valued = "dnOsuCc"},
    {.names = "getopts", .first = 1, .count = 1},
    {.names = "printf", .valued = "v", .naming = "v", .count = 0},
    {.names = "wait", .valued = "p", .naming = "p", .count = 0},
};

const Builtin* builtin_named(std::string_view name) {
  const auto* found = std::ranges::find_if(kBuiltins, [&](const Builtin& one) { return is_one_of(name, one.names); });
  return found == std::end(kBuiltins) ? nullptr : found;
}

/// Whether the name in `name`, `name[1]` or `name=value` is written out, with its index.
bool has_written_name(const WrittenWord& word) {
  const std::size_t end = word.start.find_first_of("[=");
  if (end == npos) return word.whole;
  if (word.start[end] == '=') return true;
  const std::string_view index = word.start.substr(end + 1);
  const std::string_view rest = index.substr(index.starts_with('@') ? 1 : fixed_arithmetic_length(index));
  return rest.starts_with(']') && (word.whole || contains(rest, '='));
}

/// A declaration reads a value that looks like `(…)` as a list, indexes included.
bool may_become_list(const WrittenWord& word) { return !word.whole && word.start.ends_with('='); }

std::optional<std::string_view> evaluated_by_test(std::span<const WrittenWord> words) {
  for (std::size_t at = 0; at + 1 < words.size(); ++at) {
    if (words[at].start == "-v" && !has_written_name(words[at + 1])) return kUnwrittenName;
  }
  return std::nullopt;
}

bool is_option(const WrittenWord& word) { return word.start.starts_with('-') || word.start.starts_with('+'); }

std::optional<std::string_view> evaluated_by(const Builtin& builtin, std::span<const WrittenWord> words) {
  bool declares_array = false;
  std::size_t at = 0;
  while (at < words.size() && is_option(words[at])) {
    const WrittenWord& option = words[at++];
    if (option.start == "--") break;
    if (option.start.find_first_of(builtin.evaluating) != npos) return "It declares an integer or a name reference.";
    declares_array |= builtin.valued.empty() && option.start.find_first_of("aA") != npos;
    const std::size_t letter = option.start.find_first_of(builtin.valued);
    if (letter == npos) {
      if (!option.whole && builtin.count != 0) return kUnwrittenName;
      continue;
    }
    WrittenWord value{option.start.substr(letter + 1), option.whole};
    if (value.start.empty() && value.whole && at < words.size()) value = words[at++];
    if (contains(builtin.naming, option.start[letter]) && !has_written_name(value)) return kUnwrittenName;
  }
  // `printf "$format"` may be `printf -vname`.
  const bool options_ended = at > 0 && words[at - 1].start == "--";
  if (builtin.names == "printf" && !options_ended && at < words.size() && words[at].start.empty() && !words[at].whole)
    return "The format may turn out to be the option -v; write `printf -- FORMAT`, or `printf '%s' VALUE`.";
  const auto operands = words.subspan(std::min(at + builtin.first, words.size()));
  for (const WrittenWord& word : operands.first(std::min(builtin.count, operands.size()))) {
    if (!has_written_name(word)) return kUnwrittenName;
    if (declares_array && may_become_list(word)) return "It declares an array from text that is not written out.";
  }
  return std::nullopt;
}

}  // namespace

bool may_evaluate_operands(std::string_view name) {
  return is_one_of(name, "let|test|[") || builtin_named(name) != nullptr;
}

std::optional<std::string_view> evaluated_operand(std::string_view name, std::span<const WrittenWord> words) {
  if (name == "let") return "`let` evaluates its operands as arithmetic.";
  if (is_one_of(name, "test|[")) return evaluated_by_test(words);
  const Builtin* builtin = builtin_named(name);
  return builtin == nullptr ? std::nullopt : evaluated_by(*builtin, words);
}

}  // namespace argvet
