#include <algorithm>

#include "expand/expander.hpp"

// The part of Expander that finds what arithmetic assigns. It computes nothing.
namespace argvet {
namespace {

// A variable's value is evaluated in turn, and may name further ones.
constexpr int kMostIndirections = 4;
constexpr std::size_t kLongestSubscript = 256;

/// What follows the subscript that `text` starts with.
std::string_view after_subscript(std::string_view text) {
  int depth = 0;
  for (std::size_t at = 0; at < std::min(text.size(), kLongestSubscript); ++at) {
    depth += text[at] == '[' ? 1 : text[at] == ']' ? -1 : 0;
    if (depth == 0) return text.substr(at + 1);
  }
  return "=";
}

/// Whether the operand between the two texts is changed.
bool is_assigned_between(std::string_view before, std::string_view after) {
  before = before.substr(0, before.find_last_not_of(" \t\n") + 1);
  after = trim_start(after, " \t\n");
  if (before.ends_with("++") || before.ends_with("--")) return true;
  for (const std::string_view operation : Split("++ -- = += -= *= /= %= &= |= ^= <<= >>= **=", ' ')) {
    if (after.starts_with(operation)) return !after.starts_with("==");
  }
  return false;
}

}  // namespace

Word Expander::arithmetic(const syntax::Word& expression) {
  const Word expanded = string(expression);
  shell_.may_abort();
  forget_assigned(expanded);
  return expanded;
}

void Expander::forget_assigned(const Word& expression, int indirections) {
  const std::string_view text = expression.text;
  context_.budget.spend_on_text(text.size(), expression.span);
  for (std::size_t start = 0, end = 0; start < text.size(); start = end + 1) {
    const std::string_view name = leading_name(text.substr(start));
    end = start + name.size();
    if (!is_name(name)) continue;
    context_.budget.spend(1, expression.span);
    for (const Word& element : indirections < kMostIndirections ? shell_.possible_elements(name) : Value{}) {
      if (!std::ranges::all_of(element.parts, &Part::unknown)) forget_assigned(element, indirections + 1);
    }
    const std::string_view rest = text.substr(end);
    const bool has_subscript = rest.starts_with('[');
    if (!is_assigned_between(text.substr(0, start), has_subscript ? after_subscript(rest) : rest)) continue;
    if (has_subscript) {
      shell_.forget_array(name);
    } else {
      shell_.assign(name, some_number(arena_, arena_.join({"$", name}), expression.span));
    }
  }
}

}  // namespace argvet
