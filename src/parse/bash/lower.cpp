#include "parse/bash/lower.hpp"

#include <algorithm>
#include <utility>

#include "base/text.hpp"
#include "parse/bash/node_roles.hpp"
#include "parse/bash/sequence_builder.hpp"
#include "parse/bash/syntax_error.hpp"
#include "parse/bash/words.hpp"

namespace argvet::syntax {
namespace {

/// The children of one compound node, sorted.
struct Contents {
  Contents(Role of, Arena& arena) : role(of), words(arena), bodies(arena), sequence(arena) {}

  Role role;
  /// Before the first body: a function's name, a loop's variable and list, a case's subject or patterns.
  bool in_header = role >= Role::for_;
  List<Word> words;
  /// The lists between its reserved words.
  List<const Node*> bodies;
  SequenceBuilder sequence;
};

class Lowering {
 public:
  Lowering(const ConcreteTree& tree, const Repaired& repaired, const Reader& reader)
      : cursor_(tree.root()), repaired_(repaired), tokens_(repaired.tokens), in_(reader), arena_(reader.arena) {}

  const Node& run() {
    Contents script(Role::flat, arena_);
    read_children(script);
    skip_to(npos, script);
    if (script.sequence.after_prefix()) report_unexpected(nullptr);
    return *script.sequence.finish();
  }

 private:
  using Kind = Token::Kind;

  std::size_t start_of(TSNode node) const { return repaired_.start + ts_node_start_byte(node); }
  std::size_t end_of(TSNode node) const { return repaired_.start + ts_node_end_byte(node); }
  Span span_of(const Token& token) const { return in_.span(token.start, token.end); }
  void report_unexpected(const Token* token) const {
    if (!in_.options.recovers) in_.fail_unexpected(token != nullptr ? token->start : in_.at);
  }

  /// Passes the tokens that start before `offset`. Only hidden ones may.
  void skip_to(std::size_t offset, Contents& contents) {
    while (next_ < tokens_.size() && tokens_[next_].start < offset) {
      const Token& token = tokens_[next_++];
      if (!token.hidden) {
        report_unexpected(&token);
        read_loose(token, contents);
      } else if (token.kind == Kind::prefix || token.node != nullptr) {
        read_prefix(token, contents.sequence);
      }
    }
  }

  /// The token that starts where `node` does, which is not yet taken. Null, in recovery, if there is none.
  const Token* token_at(TSNode node, Contents& contents) {
    const std::size_t start = start_of(node);
    skip_to(start, contents);
    const bool found = next_ < tokens_.size() && tokens_[next_].start == start && !tokens_[next_].hidden;
    return found ? &tokens_[next_] : nullptr;
  }

  /// In recovery: words still make simple commands, and anything else parts them.
  void read_loose(const Token& token, Contents& contents) {
    SequenceBuilder& sequence = contents.sequence;
    const bool is_part =
        token.kind == Kind::redirect || (token.kind >= Kind::assignment && token.kind <= Kind::redirect_target);
    const bool begins = token.kind == Kind::command_name || token.kind == Kind::assignment;
    if (!is_part)
      return sequence.add_operator(sequence.in_command() && token.is("&&") ? "&&" : token.is("|") ? "|" : ";");
    if (begins && !sequence.in_simple_command()) sequence.add_operator(";");
    if (sequence.in_simple_command() || begins || token.kind == Kind::redirect) add_part(token, sequence);
  }

  void read_prefix(const Token& token, SequenceBuilder& sequence) {
    if (sequence.in_command() || (token.is("!") && sequence.after_pipe())) return report_unexpected(&token);
    sequence.add_prefix(token, span_of(token));
  }

  /// Reads the children of the cursor's node, and leaves the cursor on that node.
  void read_children(Contents& contents) {
    // A long list is a deep tree, so this descends without recursion.
    for (std::size_t depth = cursor_.to_first_child() ? 1 : 0; depth > 0;) {
      if (read_node(cursor_.node(), contents) && cursor_.to_first_child()) {
        ++depth;
        continue;
      }
      for (; depth > 0 && !cursor_.to_next_sibling(); --depth) cursor_.to_parent();
    }
  }

  /// Returns whether the node's children are still to be read.
  bool read_node(TSNode node, Contents& contents) {
    const Role role = role_of(node);
    if (role == Role::flat || role == Role::redirect) return true;
    const Token* token = token_at(node, contents);
    if (role == Role::error || (token == nullptr && role >= Role::simple_command)) return true;
    if (role == Role::case_item && token->kind != Kind::pattern && !token->is("( ")) {
      report_unexpected(token);
      return true;
    }
    if (in_.options.recovers && ts_node_is_missing(node)) return false;
    if (token == nullptr) {
      // The operator after a descriptor, or the inside of `for (( … ))`, belongs to the last token.
      const bool is_within = next_ > 0 && !tokens_[next_ - 1].is_word() && end_of(node) <= tokens_[next_ - 1].end;
      if (!is_within && end_of(node) <= in_.at) report_unexpected(repaired_.token_from(start_of(node)));
    } else if (token->kind == Kind::whole) {
      ++next_;
      contents.role == Role::for_arithmetic&& contents.in_header ? contents.words.add_all(token->node->words)
                                                                 : begin(*token->node, *token, contents.sequence);
    } else if (role == Role::simple_command) {
      if (contents.sequence.in_command()) report_unexpected(token);
      return true;
    } else if (role >= Role::group) {
      read_compound(role, *token, contents);
    } else {
      read_leaf(node, role, tokens_[next_++], contents);
    }
    return false;
  }

  void read_leaf(TSNode node, Role role, const Token& token, Contents& contents) {
    SequenceBuilder& sequence = contents.sequence;
    const bool is_whole_word = token.is_word() && end_of(node) == token.end;
    if (token.kind == Kind::mark && role == Role::mark) return read_mark(token, contents);
    // In recovery, the grammar may take a command for the rest of an open header.
    if (contents.in_header &&
        (token.kind == Kind::assignment || (token.kind == Kind::command_name && contents.role != Role::function))) {
      report_unexpected(&token);
      contents.in_header = false;
    }
    if (token.kind == Kind::prefix) {
      read_prefix(token, sequence);
      // `time` and `!` may stand alone.
      if (role == Role::word) begin({}, token, sequence);
    } else if (is_whole_word && contents.in_header && token.kind != Kind::redirect_target) {
      contents.words.add(*token.word);
    } else if (token.kind == Kind::redirect ? role != Role::word : is_whole_word && fits(token, sequence)) {
      add_part(token, sequence);
    } else {
      report_unexpected(&token);
      read_loose(token, contents);
    }
  }

  /// The grammar takes the words after a redirection for more targets, even if no simple command is there to have them.
  static bool fits(const Token& word, const SequenceBuilder& sequence) {
    if (word.kind == Kind::redirect_target) return true;
    const bool begins = word.kind == Kind::assignment || word.kind == Kind::command_name;
    return word.kind < Kind::redirect_target && (sequence.in_command() ? sequence.in_simple_command() : begins);
  }

  void add_part(const Token& token, SequenceBuilder& sequence) {
    if (token.kind == Kind::redirect_target) return;
    if (!sequence.in_command()) sequence.begin({.span = span_of(token)});
    if (token.kind != Kind::redirect) return sequence.add_word(*token.word, token.kind == Kind::assignment);
    const bool has_target = &token != &tokens_.back() && (&token)[1].kind == Kind::redirect_target;
    has_target ? sequence.add_redirect(*token.redirect) : report_unexpected(repaired_.token_from(token.end));
  }

  void read_mark(const Token& token, Contents& contents) {
    SequenceBuilder& sequence = contents.sequence;
    const std::string_view mark = token.spelling;
    if (sequence.after_prefix()) report_unexpected(&token);
    if (token.ends_case_item()) {
      // The grammar takes `;;` for a `;` anywhere.
      if (contents.role != Role::case_item || !contents.bodies.empty()) report_unexpected(&token);
      return contents.role == Role::case_item ? void(contents.bodies.add(sequence.finish()))
                                              : sequence.add_operator(";");
    }
    if (contents.in_header) {
      // The grammar also allows `&` after a loop's header, and `;` around the `in` of a case.
      if (mark == "&" || (token.ends_statement() && contents.role == Role::case_)) report_unexpected(&token);
      contents.in_header = mark != "do" && mark != ") " && !(mark == "in" && contents.role == Role::case_);
    } else if (contains(";&|\n", mark.front())) {
      if (!sequence.in_command()) report_unexpected(&token);
      sequence.add_operator(mark);
    } else if (contents.role == Role::flat) {
      sequence.add_operator(";");
    } else if (contents.role != Role::case_ && !token.opens_compound()) {
      // It ends a body, which the grammar allows to be empty.
      if (contents.bodies.add(sequence.finish())->children.empty()) report_unexpected(&token);
    }
  }

  void begin(Node command, const Token& first, SequenceBuilder& sequence) {
    if (sequence.in_command()) {
      if (command.kind != Node::Kind::case_item) report_unexpected(&first);
      sequence.add_operator(";");
    }
    const Span start = span_of(first);
    command.span = {start.start, std::max(start.end, span_of(tokens_[next_ - 1]).end)};
    sequence.begin(command);
  }

  void read_compound(Role role, const Token& first, Contents& outer) {
    const bool is_body = outer.role == Role::function || outer.role == Role::for_arithmetic;
    if (outer.in_header && !is_body) report_unexpected(&first);
    outer.in_header = false;
    // In `x=1 for`, or after the redirection of a compound command, bash reserves no word.
    if (role != Role::function && role != Role::case_item && first.kind != Kind::mark) report_unexpected(&first);
    if (role == Role::test) return begin(read_test(), first, outer.sequence);
    Contents contents(role, arena_);
    const std::size_t end = end_of(cursor_.node());
    read_children(contents);
    skip_to(end, contents);
    // The last body is still open if no reserved word ends it.
    if (const Node* rest = contents.sequence.finish(); contents.bodies.empty() || !rest->children.empty())
      contents.bodies.add(rest);
    // In recovery, an item may have lost its `case`.
    const bool is_stray = role == Role::case_item && outer.role != Role::case_;
    begin(is_stray ? Node{.kind = Node::Kind::sequence, .children = contents.bodies.take()}
                   : compound_of(contents, first),
          first, outer.sequence);
  }

  Node read_test() {
    const TSNode node = cursor_.node();
    ++next_;
    List<Word> words(arena_);
    for (; next_ < tokens_.size() && tokens_[next_].kind >= Kind::pattern; ++next_) words.add(*tokens_[next_].word);
    const Token* closer = next_ < tokens_.size() ? &tokens_[next_] : nullptr;
    if (closer == nullptr || ts_node_has_error(node) || !closer->is("]]") || closer->start + 2 != end_of(node)) {
      report_unexpected(closer);
    } else {
      ++next_;
    }
    return {.kind = Node::Kind::test, .words = words.take()};
  }

  Node compound_of(Contents& contents, const Token& first) {
    const std::span<const Node* const> bodies = contents.bodies.take();
    const std::span<const Word> words = contents.words.take();
    const bool has_condition = contents.role == Role::if_ || contents.role == Role::while_;
    const bool is_whole =
        has_condition ? bodies.size() >= 2 : bodies.size() == 1 && (contents.role < Role::for_ || !words.empty());
    if (!is_whole || (contents.role == Role::while_ && bodies.size() > 2)) {
      report_unexpected(&first);
      return {.kind = Node::Kind::sequence, .children = bodies};
    }
    switch (contents.role) {
      case Role::subshell: return {.kind = Node::Kind::subshell, .children = bodies};
      case Role::if_: return {.kind = Node::Kind::if_, .children = bodies};
      case Role::while_:
        return {.kind = first.is("while") ? Node::Kind::while_ : Node::Kind::until, .children = bodies};
      case Role::for_: {
        Node loop = loop_header(tokens_.subspan(static_cast<std::size_t>(&first - tokens_.data())), words, arena_);
        loop.children = bodies;
        return loop;
      }
      case Role::for_arithmetic: return {.kind = Node::Kind::for_arithmetic, .words = words, .children = bodies};
      case Role::case_: return case_of(words, *bodies.front());
      case Role::case_item:
        return {.kind = Node::Kind::case_item,
                .falls_through = tokens_[next_ - 1].is(";&") || tokens_[next_ - 1].is(";;&"),
                .words = words,
                .children = bodies};
      case Role::function:
        return {.kind = Node::Kind::function, .name = bare_text(words.back(), arena_), .children = bodies};
      default: return *bodies.front();
    }
  }

  /// In recovery, commands may stand between the items. Each gets an item of its own.
  Node case_of(std::span<const Word> subject, const Node& body) {
    List<const Node*> items(arena_);
    for (const Node* const& child : body.children) {
      const bool is_item = child->kind == Node::Kind::case_item;
      items.add(
          is_item
              ? child
              : arena_.keep(Node{
                    .kind = Node::Kind::case_item, .span = child->span, .words = subject, .children = {&child, 1}}));
    }
    return {.kind = Node::Kind::case_, .words = subject, .children = items.take()};
  }

  TreeCursor cursor_;
  const Repaired& repaired_;
  std::span<const Token> tokens_;
  const Reader& in_;
  Arena& arena_;
  /// The first token that no node has taken.
  std::size_t next_ = 0;
};

}  // namespace

const Node& lower(const ConcreteTree& tree, const Repaired& repaired, const Reader& reader) {
  if (ts_node_has_error(tree.root()) && !reader.options.recovers) throw first_syntax_error(tree, repaired, reader);
  return Lowering(tree, repaired, reader).run();
}

}  // namespace argvet::syntax
