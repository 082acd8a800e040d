#include "parse/embedded/typescript.hpp"

#include <algorithm>
#include <string>
#include <vector>

#include "base/text.hpp"

namespace argvet::code {
namespace {

struct Leaf {
  std::string_view text;
  /// What closes the innermost bracket or quote around it, or a blank.
  char closer = ' ';
};

/// Empty unless every bracket and quote has its partner.
std::vector<Leaf> leaves_of(TSNode root, const Input& input) {
  std::vector<Leaf> leaves;
  std::string open = " ";
  for (TreeCursor cursor(root);;) {
    input.budget.spend(1, input.where);
    if (cursor.to_first_child()) continue;
    const TSNode leaf = cursor.node();
    const std::string_view text =
        input.text.substr(ts_node_start_byte(leaf), ts_node_end_byte(leaf) - ts_node_start_byte(leaf));
    if (!text.empty()) leaves.push_back({text, open.back()});
    const char mark = !ts_node_is_named(leaf) && (text.size() == 1 || text == "${") ? text.back() : '\0';
    if (mark == open.back()) {
      open.pop_back();
    } else if (const std::size_t kind = std::string_view("([{'\"`").find(mark); kind != npos) {
      open += ")]}'\"`"[kind];
    } else if (contains(")]}", mark)) {
      return {};
    }
    while (!cursor.to_next_sibling()) {
      if (!cursor.to_parent()) return open.size() == 1 ? leaves : std::vector<Leaf>{};
    }
  }
}

bool ends_operand(std::string_view text) { return is_name_char(text.back()) || contains(")]'\"`", text.back()); }

/// The index after the type that starts at `at`.
std::size_t end_of_type(std::span<const Leaf> leaves, std::size_t at, const Input& input) {
  bool wants_type = true;
  for (std::ptrdiff_t depth = 0; at < leaves.size(); ++at) {
    input.budget.spend(1, input.where);
    const std::string_view text = leaves[at].text;
    const bool is_word = is_name_char(text.front());
    const bool goes_on = wants_type ? is_word || is_one_of(text, "(|[|{") : text.size() == 1 && contains("<[.|&", text);
    if (depth == 0 && !goes_on) break;
    if (is_one_of(text, "(|[|{|<")) ++depth;
    if (is_one_of(text, ")|]|}|>|>>|>>>")) depth -= std::min(depth, std::ssize(text));
    wants_type = text.size() == 1 && contains(".|&", text);
  }
  return at;
}

/// The index after the TypeScript that starts at `at`, or `at`.
std::size_t end_of_typescript(std::span<const Leaf> leaves, std::size_t at, const Input& input) {
  const auto text = [&](std::size_t index) { return index < leaves.size() ? leaves[index].text : ";"; };
  if (at < 2 || !ends_operand(text(at - 1)) || contains("'\"`", leaves[at].closer)) return at;
  if (text(at) == "!") return is_one_of(text(at + 1), ",|)|]|}|.|;|+") ? at + 1 : at;
  // An import renames with `as` too.
  if (text(at) == "as")
    return leaves[at].closer == '}' && is_one_of(text(at - 2), "{|,") ? at : end_of_type(leaves, at + 1, input);
  const std::size_t colon = text(at) == "?" ? at + 1 : at;
  if (text(colon) != ":") return at;
  const bool follows_parameter = leaves[at].closer == ')' && is_one_of(text(at - 2), "(|,|...");
  if (follows_parameter || is_one_of(text(at - 2), "const|let|var")) return end_of_type(leaves, colon + 1, input);
  if (text(at - 1) != ")") return at;
  const std::size_t end = end_of_type(leaves, colon + 1, input);
  return is_one_of(text(end), "{|=>") ? end : at;
}

}  // namespace

std::optional<std::string_view> without_types(TSNode root, const Input& input) {
  const std::vector<Leaf> leaves = leaves_of(root, input);
  if (leaves.empty()) return std::nullopt;
  const std::span<char> copy = input.arena.keep_all(input.text);
  for (std::size_t at = 0; at < leaves.size();) {
    const std::size_t end = end_of_typescript(leaves, at, input);
    if (end == at) ++at;
    for (; at < end; ++at) std::fill_n(&copy[leaves[at].text.data() - input.text.data()], leaves[at].text.size(), ' ');
  }
  return std::string_view(copy.data(), copy.size());
}

}  // namespace argvet::code
