#include "front/approve/hand_back.hpp"

#include <algorithm>
#include <initializer_list>

#include "base/text.hpp"
#include "parse/parse.hpp"

namespace argvet {
namespace {

using syntax::Node;

bool is_plain(const Node& node, Node::Kind kind, std::size_t children) {
  return node.kind == kind && node.children.size() == children && !node.negated && !node.background &&
         node.assignments.empty() && node.redirects.empty();
}

bool is_quoted_text(const syntax::Word& word, std::string_view value) {
  std::string text;
  for (const syntax::Piece& piece : word.pieces) {
    if (piece.kind != syntax::Piece::Kind::text || !piece.quoted) return false;
    text += piece.text;
  }
  return text == value && word.source == single_quoted(value);
}

/// Whether `node` is the words `fixed`, as they are written, and then `last` in single quotes.
bool is_call(const Node& node, std::initializer_list<std::string_view> fixed, std::string_view last) {
  return is_plain(node, Node::Kind::simple, 0) && node.words.size() == fixed.size() + 1 &&
         std::ranges::equal(node.words.first(fixed.size()), fixed, {}, &syntax::Word::source) &&
         is_quoted_text(node.words.back(), last);
}

}  // namespace

std::string hand_back(std::string_view directory, std::string_view command) {
  // docs/reference/approvals.md gives the reason for each word.
  return concat(
      {"cd -- ", single_quoted(directory), " && /bin/bash --noprofile --norc -p -c ", single_quoted(command)});
}

bool has_hand_back_shape(std::string_view text, std::string_view directory, std::string_view command, Limits limits) {
  // Bash would take such a word for more options.
  if (command.starts_with('-') || command.starts_with('+')) return false;
  limits.text_bytes = text.size();
  Arena arena;
  Budget budget(limits);
  try {
    const Node& script = parse(text, arena, budget);
    if (!is_plain(script, Node::Kind::sequence, 1) || !is_plain(*script.children[0], Node::Kind::and_or, 2))
      return false;
    const Node& change = *script.children[0]->children[0];
    const Node& bash = *script.children[0]->children[1];
    // The tree leaves out `time` and comments, and even a `;` at the end would cut off what the host appends.
    return is_call(change, {"cd", "--"}, directory) && bash.link == Node::Link::on_success &&
           is_call(bash, {"/bin/bash", "--noprofile", "--norc", "-p", "-c"}, command) && change.span.start == 0 &&
           text.substr(change.span.end, bash.span.start - change.span.end) == " && " && bash.span.end == text.size();
  } catch (const Unreadable&) {
    return false;
  }
}

}  // namespace argvet
