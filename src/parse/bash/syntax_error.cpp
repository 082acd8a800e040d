#include "parse/bash/syntax_error.hpp"

#include <algorithm>
#include <vector>

#include "parse/bash/node_roles.hpp"

namespace argvet::syntax {
namespace {

/// The first token before `end` that only the grammar allows: a reserved word that it took for a command's name, or a
/// subshell after a word.
const Token* stray_token(const ConcreteTree& tree, const Repaired& repaired, std::size_t end) {
  TreeCursor cursor(tree.root());
  while (cursor.to_next(true)) {
    const std::size_t start = repaired.start + ts_node_start_byte(cursor.node());
    if (start >= end) break;
    const Role role = role_of(cursor.node());
    if (role != Role::word && role != Role::subshell) continue;
    const Token* token = repaired.token_from(start);
    if (token == nullptr || token->start != start || token->kind != Token::Kind::mark) continue;
    if (role == Role::word || (token != repaired.tokens.data() && token[-1].kind == Token::Kind::command_name))
      return token;
  }
  return nullptr;
}

const Token* innermost_unclosed(std::span<const Token> tokens) {
  std::vector<const Token*> open;
  for (const Token& token : tokens) {
    if (token.opens_compound()) open.push_back(&token);
    if (token.closes_compound() && !open.empty()) open.pop_back();
  }
  return open.empty() ? nullptr : open.back();
}

}  // namespace

Unreadable first_syntax_error(const ConcreteTree& tree, const Repaired& repaired, const Reader& reader) {
  const std::size_t offset = repaired.start + first_error_offset(Grammar::bash, repaired.text, reader.budget,
                                                                 reader.span_from(repaired.start));
  const Token* token = stray_token(tree, repaired, offset);
  if (token == nullptr) token = repaired.token_from(offset);
  if (token != nullptr) return reader.unexpected(token->start);
  token = innermost_unclosed(repaired.tokens);
  return token != nullptr ? reader.unclosed(token->spelling, token->start) : reader.unexpected(reader.at);
}

}  // namespace argvet::syntax
