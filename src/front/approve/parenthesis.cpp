#include "front/approve/parenthesis.hpp"

#include "base/text.hpp"

namespace argvet {
namespace {

using syntax::Node;
using syntax::Piece;

std::optional<Span> in_words(std::span<const syntax::Word> words);

/// Unless `own_text`, only the word's substitutions are searched.
std::optional<Span> in_word(const syntax::Word& word, bool own_text = true) {
  if (word.assignment != nullptr && word.assignment->is_array) return in_words(word.assignment->elements);
  for (const Piece& piece : word.pieces) {
    const bool bare = own_text && !piece.quoted;
    if (bare && piece.kind == Piece::Kind::text && contains(piece.text, '(')) return word.span;
    if (piece.script != nullptr) {
      if (const auto found = word_with_parenthesis(*piece.script)) return found;
    }
    if (piece.parameter == nullptr) continue;
    for (const syntax::Word* inner : {piece.parameter->operand, piece.parameter->second}) {
      if (inner == nullptr) continue;
      if (const auto found = in_word(*inner, bare && piece.parameter->operation != ":")) return found;
    }
  }
  return std::nullopt;
}

std::optional<Span> in_words(std::span<const syntax::Word> words) {
  for (const syntax::Word& word : words) {
    if (const auto found = in_word(word)) return found;
  }
  return std::nullopt;
}

/// In `[[ ]]`, a `(` by itself groups tests, and one in a regular expression is no glob to either shell.
std::optional<Span> in_condition(std::span<const syntax::Word> words) {
  for (std::size_t at = 0; at < words.size(); ++at) {
    const bool is_regex = at > 0 && words[at - 1].source == "=~";
    if (const auto found = in_word(words[at], !is_regex && words[at].source != "(")) return found;
  }
  return std::nullopt;
}

}  // namespace

std::optional<Span> word_with_parenthesis(const Node& node) {
  std::optional<Span> found = in_words(node.assignments);
  if (!found && node.kind != Node::Kind::arithmetic && node.kind != Node::Kind::for_arithmetic) {
    found = node.kind == Node::Kind::test ? in_condition(node.words) : in_words(node.words);
  }
  for (const syntax::Redirect* redirect : node.redirects) {
    if (!found) found = in_word(redirect->target, redirect->kind != syntax::Redirect::Kind::here_document);
  }
  for (const Node* child : node.children) {
    if (!found) found = word_with_parenthesis(*child);
  }
  return found;
}

}  // namespace argvet
