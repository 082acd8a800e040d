#include "parse/embedded/builder.hpp"

#include <algorithm>

#include "base/text.hpp"
#include "parse/escapes.hpp"

namespace argvet::code {
namespace {

/// The length of the C escape that `text` starts with, or 0.
std::size_t escape_size(std::string_view text) {
  const auto run = [&](std::size_t start, std::size_t most, std::string_view digits) {
    return std::min(text.substr(0, start + most).find_first_not_of(digits, start), std::min(text.size(), start + most));
  };
  constexpr std::string_view kHex = "0123456789abcdefABCDEF";
  if (contains("abfnrtv\\'\"", text[1])) return 2;
  if (contains("01234567", text[1])) return run(1, 3, "01234567");
  if (contains("xuU", text[1])) return run(2, text[1] == 'x' ? 2 : text[1] == 'u' ? 4 : 8, kHex);
  return 0;
}

}  // namespace

const Node* Builder::make(Kind kind, Span range, const Nodes& children, std::string_view label) const {
  budget.spend(1, where);
  const bool branches = kind == Kind::branch || kind == Kind::conditional || kind == Kind::choice ||
                        (kind == Kind::operation && is_one_of(label, "and|or")) ||
                        std::ranges::any_of(children, &Node::branches);
  return arena.keep(Node{kind, branches, label, range, arena.keep_all(children)});
}

void Builder::add_characters(Span range, Escapes escapes, Nodes& pieces) const {
  if (range.end <= range.start) return;
  const std::string_view code = text.substr(0, range.end);
  std::size_t start = range.start;
  for (std::size_t at = start; escapes != Escapes::none && (at = code.find('\\', at)) < code.size() - 1;) {
    const char next = code[at + 1];
    const std::size_t size = escapes == Escapes::quotes ? 0 : escape_size(code.substr(at));
    const bool drops_backslash = escapes == Escapes::quotes ? contains("\\'", next) : escapes == Escapes::all;
    const bool joins_lines = next == '\n' && escapes != Escapes::quotes;
    const Span escape{at, at + std::max<std::size_t>(size, 2)};
    at = escape.end;
    if (size == 0 && !drops_backslash && !joins_lines) continue;
    if (escape.start > start) pieces.push_back(make(Kind::verbatim, {start, escape.start}));
    start = escape.end;
    if (joins_lines) continue;
    const std::string_view written = text_at(escape);
    pieces.push_back(
        make(Kind::decoded, escape, {}, size == 0 ? written.substr(1) : arena.keep_text(decode_printed(written))));
  }
  if (range.end > start) pieces.push_back(make(Kind::verbatim, {start, range.end}));
}

std::string_view Builder::key_of(const Node& node) const {
  if (node.kind == Kind::name) return node.text;
  if (node.kind == Kind::string && node.children.size() == 1 && node[0].kind == Kind::string) return key_of(node[0]);
  const bool is_plain = node.kind == Kind::string && node.children.size() == 1 && node[0].kind == Kind::verbatim;
  return is_plain ? text_at(node[0].range) : std::string_view{};
}

}  // namespace argvet::code
