// Reads NUL-terminated commands from standard input, and prints the seconds that tree-sitter takes to parse them all:
// one parser, the text already in memory, and nothing done with the trees.
#include <tree_sitter/api.h>

#include <chrono>
#include <cstdio>
#include <iostream>
#include <string>
#include <vector>

extern "C" const TSLanguage* tree_sitter_bash();

int main() {
  std::vector<std::string> commands;
  for (std::string command; std::getline(std::cin, command, '\0');) commands.push_back(command);

  TSParser* parser = ts_parser_new();
  ts_parser_set_language(parser, tree_sitter_bash());
  const auto start = std::chrono::steady_clock::now();
  for (const std::string& command : commands) {
    ts_tree_delete(ts_parser_parse_string(parser, nullptr, command.data(), command.size()));
  }
  std::printf("%.9f\n", std::chrono::duration<double>(std::chrono::steady_clock::now() - start).count());
  ts_parser_delete(parser);
}
