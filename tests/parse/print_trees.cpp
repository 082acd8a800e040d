// Reads NUL-terminated commands from standard input, and prints a line for each with all that a cursor shows of its
// tree. The text comes in small chunks, and every third has a gap in its ranges, so that the lexer meets each kind of
// edge.
#include <tree_sitter/api.h>

#include <algorithm>
#include <cstdint>
#include <iostream>
#include <string>

#include "base/text.hpp"
#include "parse/tree_sitter.hpp"

extern "C" const TSLanguage* tree_sitter_bash();

namespace {

const char* read_chunk(void* payload, uint32_t offset, TSPoint /*point*/, uint32_t* size) {
  const std::string& text = *static_cast<const std::string*>(payload);
  const std::size_t start = std::min<std::size_t>(offset, text.size());
  std::size_t end = std::min(start + 23, text.size());
  while (end < text.size() && argvet::continues_character(text[end])) ++end;
  *size = static_cast<uint32_t>(end - start);
  return text.data() + start;
}

std::ostream& operator<<(std::ostream& out, TSPoint point) { return out << point.row << ':' << point.column; }

void print(TSNode root) {
  argvet::TreeCursor cursor(root);
  do {
    const TSNode node = cursor.node();
    std::cout << ts_node_symbol(node) << (ts_node_is_missing(node) ? "?" : "") << (ts_node_has_error(node) ? "!" : "")
              << '/' << ts_node_child_count(node) << '[' << ts_node_start_byte(node) << ',' << ts_node_end_byte(node)
              << ',' << ts_node_start_point(node) << ',' << ts_node_end_point(node) << "] ";
  } while (cursor.to_next(true));
  std::cout << '\n';
}

}  // namespace

int main() {
  std::ios::sync_with_stdio(false);
  TSParser* parser = ts_parser_new();
  ts_parser_set_language(parser, tree_sitter_bash());
  constexpr TSRange kWithGap[] = {{{0, 0}, {0, 7}, 0, 7}, {{0, 9}, {UINT32_MAX, UINT32_MAX}, 9, UINT32_MAX}};
  std::size_t count = 0;
  for (std::string command; std::getline(std::cin, command, '\0');) {
    ts_parser_set_included_ranges(parser, kWithGap, ++count % 3 == 0 && command.size() > 9 ? 2 : 0);
    TSTree* tree = ts_parser_parse(parser, nullptr, {&command, read_chunk, TSInputEncodingUTF8, nullptr});
    print(ts_tree_root_node(tree));
    ts_tree_delete(tree);
  }
  ts_parser_delete(parser);
}
