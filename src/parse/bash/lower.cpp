#include "parse/bash/lower.hpp"

#include <algorithm>
#include <utility>

#include "base/text.hpp"
#include "parse/bash/words.hpp"

namespace argvet::syntax {
namespace {

using Nodes = std::span<const Node* const>;

Span span_of(Nodes nodes) {
  return {nodes.front()->span.start, std::max(nodes.front()->span.start, nodes.back()->span.end)};
}

/// Groups commands by bash's precedence: `|`, then `&&` and `||`, then `;` and `&`. The grammar's own grouping of
/// these is ambiguous, so its lists and pipelines are taken flat.
class SequenceBuilder {
 public:
  explicit SequenceBuilder(Arena& arena) : arena_(arena), stages_(arena), pipelines_(arena), statements_(arena) {}

  void add(Node* command, bool negated) {
    negated_ = negated_ || negated;
    last_ = command;
    stages_.add(command);
  }

  void add_operator(std::string_view mark) {
    if (mark == "|" || stages_.empty()) return;
    if (stages_.size() > 1 || negated_) last_ = group(Node::Kind::pipeline, stages_.items());
    stages_.take();
    last_->negated = std::exchange(negated_, false);
    last_->link = link_;
    pipelines_.add(last_);
    link_ = mark == "&&" ? Node::Link::on_success : mark == "||" ? Node::Link::on_failure : Node::Link::none;
    if (link_ != Node::Link::none) return;
    if (pipelines_.size() > 1) last_ = group(Node::Kind::and_or, pipelines_.items());
    pipelines_.take();
    last_->background = last_->background || mark == "&";
    statements_.add(last_);
  }

  Node* finish() {
    add_operator(";");
    return group(Node::Kind::sequence, statements_.take());
  }

 private:
  Node* group(Node::Kind kind, Nodes children) {
    return arena_.keep(Node{.kind = kind, .span = children.empty() ? Span{} : span_of(children), .children = children});
  }

  Arena& arena_;
  List<const Node*> stages_;
  List<const Node*> pipelines_;
  List<const Node*> statements_;
  Node* last_ = nullptr;
  Node::Link link_ = Node::Link::none;
  bool negated_ = false;
};

/// The children of one compound node, sorted.
struct Contents {
  /// Its own placeholders: a function's name, a loop's header, a case's subject or patterns.
  std::span<const Token> placeholders;
  /// The lists between its reserved words.
  Nodes bodies;
};

class Lowering {
 public:
  Lowering(const ConcreteTree& tree, const Repaired& repaired, Span span, Arena& arena)
      : cursor_(tree.root()), repaired_(repaired), span_(span), arena_(arena) {}

  const Node& run() {
    const Node* script = read_contents().bodies.back();
    require(next_ == repaired_.tokens.size());
    return *script;
  }

 private:
  void require(bool holds) const {
    if (holds) return;
    const Span where = next_ < repaired_.tokens.size() ? repaired_.tokens[next_].span : span_;
    throw Unreadable(Unreadable::kUnparsable, "The parser cannot account for the text", where);
  }

  /// The tokens must be taken in order, each by the node that starts where it does.
  const Token& take_token(TSNode node) {
    require(next_ < repaired_.tokens.size() && repaired_.tokens[next_].offset == ts_node_start_byte(node));
    return repaired_.tokens[next_++];
  }

  /// Reads the children of the cursor's node, and leaves the cursor on that node.
  Contents read_contents() {
    List<Token> placeholders(arena_);
    List<const Node*> bodies(arena_);
    SequenceBuilder sequence(arena_);
    // A long list is a deep tree, so this descends without recursion.
    for (std::size_t depth = cursor_.to_first_child() ? 1 : 0; depth > 0;) {
      const TSNode node = cursor_.node();
      const std::string_view type = ts_node_type(node);
      if (type == "list" || type == "pipeline" || type == "do_group" || type == "elif_clause" ||
          type == "else_clause") {
        require(cursor_.to_first_child());
        ++depth;
        continue;
      }
      read_child(node, type, placeholders, bodies, sequence);
      for (; depth > 0 && !cursor_.to_next_sibling(); --depth) cursor_.to_parent();
    }
    bodies.add(sequence.finish());
    return {placeholders.take(), bodies.take()};
  }

  void read_child(TSNode node, std::string_view type, List<Token>& placeholders, List<const Node*>& bodies,
                  SequenceBuilder& sequence) {
    if (!ts_node_is_named(node)) {
      require(take_token(node).kind == Token::Kind::mark && !ts_node_is_missing(node));
      if (type == "then" || type == "elif" || type == "else" || type == "do") {
        bodies.add(sequence.finish());
      } else {
        sequence.add_operator(type);
      }
    } else if (type == "word" || type == "variable_name" || type == "extglob_pattern") {
      require(placeholders.add(take_token(node)).kind != Token::Kind::mark);
    } else {
      require(next_ < repaired_.tokens.size());
      const Token& first = repaired_.tokens[next_];
      Node* command = arena_.keep(type == "command" ? lower_command(node) : lower_compound(type, first));
      const Token& last = repaired_.tokens[next_ - 1];
      command->span = {first.span.start, std::max(first.span.end, last.span.end)};
      command->background = first.background;
      command->falls_through = last.falls_through;
      if (!last.redirects.empty()) command->redirects = last.redirects;
      sequence.add(command, first.negated);
      if (command->kind == Node::Kind::case_item) sequence.add_operator(";");
    }
  }

  Node lower_command(TSNode node) {
    const std::size_t first = next_;
    const std::size_t end = ts_node_end_byte(node);
    take_token(node);
    while (next_ < repaired_.tokens.size() && repaired_.tokens[next_].offset < end) ++next_;
    const std::span<const Token> tokens = repaired_.tokens.subspan(first, next_ - first);
    if (tokens.size() == 1 && tokens.front().node != nullptr) return *tokens.front().node;

    List<const Redirect*> redirects(arena_);
    Word* const words = arena_.allocate<Word>(tokens.size());
    std::size_t count = 0;
    std::size_t assignments = 0;
    for (const Token& token : tokens) {
      require(token.kind != Token::Kind::mark && token.kind != Token::Kind::masked);
      if (token.redirect != nullptr) redirects.add(token.redirect);
      if (token.word != nullptr) std::construct_at(words + count++, *token.word);
      if (token.kind == Token::Kind::assignment) ++assignments;
    }
    return {.assignments = {words, assignments},
            .words = {words + assignments, count - assignments},
            .redirects = redirects.take()};
  }

  Node lower_compound(std::string_view type, const Token& first) {
    const Contents contents = read_contents();
    const Nodes bodies = contents.bodies;
    if (type == "compound_statement") return *bodies.back();
    if (type == "subshell") return {.kind = Node::Kind::subshell, .children = bodies};
    if (type == "if_statement") return {.kind = Node::Kind::if_, .children = bodies};
    if (type == "while_statement") {
      require(bodies.size() == 2);
      return {.kind = repaired_.text[first.offset] == 'w' ? Node::Kind::while_ : Node::Kind::until, .children = bodies};
    }
    require(!contents.placeholders.empty());
    if (type == "for_statement") {
      require(contents.placeholders.back().node != nullptr);
      Node loop = *contents.placeholders.back().node;
      loop.children = bodies.last(1);
      return loop;
    }
    List<Word> words(arena_);
    for (const Token& token : contents.placeholders) {
      require(token.word != nullptr);
      words.add(*token.word);
    }
    if (type == "case_item") return {.kind = Node::Kind::case_item, .words = words.take(), .children = bodies};
    if (type == "case_statement") {
      return {.kind = Node::Kind::case_, .words = words.take(), .children = bodies.back()->children};
    }
    require(type == "function_definition");
    return {.kind = Node::Kind::function, .name = bare_text(words.back(), arena_), .children = bodies};
  }

  TreeCursor cursor_;
  const Repaired& repaired_;
  Span span_;
  Arena& arena_;
  std::size_t next_ = 0;
};

}  // namespace

const Node& lower(const ConcreteTree& tree, const Repaired& repaired, Span span, Arena& arena) {
  if (ts_node_has_error(tree.root())) throw Unreadable(Unreadable::kUnparsable, "The parser rejects the text", span);
  return Lowering(tree, repaired, span, arena).run();
}

}  // namespace argvet::syntax
