#include "parse/bash/concrete_nodes.hpp"

#include <algorithm>
#include <tuple>

#include "base/text.hpp"
#include "parse/bash/node_roles.hpp"

namespace argvet::syntax {
namespace {

std::string_view type_of_redirect(const Redirect& redirect) {
  if (redirect.kind == Redirect::Kind::here_document) return "heredoc_redirect";
  return redirect.kind == Redirect::Kind::here_string ? "herestring_redirect" : "file_redirect";
}

std::string_view type_of_masked(const Token& token) {
  switch (token.kind) {
    case Token::Kind::whole: return token.node->kind == Node::Kind::subshell ? "subshell" : "arithmetic";
    case Token::Kind::redirect_target:
      return (&token)[-1].redirect->kind == Redirect::Kind::here_document ? "heredoc_start" : "word";
    default:
      return !token.is_word() ? token.spelling : token.word->assignment != nullptr ? "variable_assignment" : "word";
  }
}

}  // namespace

void add_concrete_nodes(const ConcreteTree& tree, const Repaired& repaired, const Reader& reader) {
  const auto token_around = [&](std::size_t offset) -> const Token* {
    const auto found = std::ranges::upper_bound(repaired.tokens, offset, {}, &Token::end);
    return found != repaired.tokens.end() && found->start <= offset ? &*found : nullptr;
  };
  TreeCursor cursor(tree.root());
  if (role_of(tree.root()) == Role::error) reader.note("ERROR", repaired.start, reader.at);
  for (bool descend = true; cursor.to_next(descend);) {
    const TSNode node = cursor.node();
    const std::size_t start = std::min(repaired.start + ts_node_start_byte(node), reader.at);
    const std::size_t end = std::min(repaired.start + ts_node_end_byte(node), reader.at);
    const Token* token = token_around(start);
    const std::string_view type = ts_node_type(node);
    const bool is_mask = token != nullptr && token->masked && end <= token->end && role_of(node) != Role::error &&
                         !(token->is_word() && (type == "command" || type == "command_name"));
    if (ts_node_is_missing(node)) {
      reader.note("MISSING", start, start);
    } else if (!is_mask && start < end) {
      const bool is_redirect = role_of(node) == Role::redirect && token != nullptr && token->redirect != nullptr;
      reader.note(is_redirect ? type_of_redirect(*token->redirect) : type, start, end);
    }
    descend = !is_mask;
  }
  for (const Token& token : repaired.tokens) {
    if (token.masked && !token.is("\n")) reader.note(type_of_masked(token), token.start, token.end, true);
  }
}

std::vector<ConcreteNode> nested(std::vector<ConcreteNode> nodes) {
  // A substitution is noted before the word that it fills, and belongs under it.
  std::ranges::stable_sort(nodes, {}, [](const ConcreteNode& node) {
    return std::tuple(node.span.start, npos - node.span.end, node.type.ends_with("_substitution"));
  });
  std::vector<ConcreteNode> tree;
  std::vector<ConcreteNode> open;
  for (ConcreteNode& node : nodes) {
    while (open.size() > 1 && node.span.start >= open.back().span.end) open.pop_back();
    // Text that was read twice has left its nodes twice.
    const auto is_new = [&] {
      for (auto outer = open.rbegin(); outer != open.rend() && outer->span == node.span; ++outer) {
        if (outer->type == node.type) return false;
      }
      return true;
    };
    if (!open.empty() && (node.span.end > open.back().span.end || !is_new())) continue;
    node.depth = open.size();
    tree.push_back(node);
    open.push_back(node);
  }
  return tree;
}

}  // namespace argvet::syntax
