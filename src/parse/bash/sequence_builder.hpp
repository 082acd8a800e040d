#pragma once

#include <span>
#include <string_view>

#include "base/arena.hpp"
#include "parse/bash/token.hpp"

namespace argvet::syntax {

/// Groups the commands of one list by bash's precedence: a redirection, then `|`, then `&&` and `||`, then `;` and `&`.
/// The grammar's own grouping of these is ambiguous, so its lists and pipelines are taken flat.
class SequenceBuilder {
 public:
  explicit SequenceBuilder(Arena& arena)
      : arena_(arena),
        words_(arena),
        redirects_(arena),
        headers_(arena),
        stages_(arena),
        pipelines_(arena),
        statements_(arena) {}

  /// Whether a command has begun, and no operator has ended it.
  bool in_command() const { return command_ != nullptr; }
  bool in_simple_command() const { return in_command() && command_->kind == Node::Kind::simple; }
  bool after_pipe() const { return !in_command() && !stages_.empty(); }
  bool after_prefix() const { return !in_command() && has_prefix_; }

  /// `!`, `time`, `coproc`, or the hidden header of a loop or a function, which starts at `span`.
  void add_prefix(const Token& token, Span span);
  /// Begins a command: a compound one, or a simple one that is still empty.
  void begin(const Node& command);
  void add_word(const Word& word, bool is_assignment);
  void add_redirect(const Redirect& redirect);
  /// Ends the command.
  void add_operator(std::string_view spelling);
  /// Returns the `sequence`, and starts an empty one.
  const Node* finish();

 private:
  void end_command();
  void end_statement(bool background);
  Node* group(Node::Kind kind, std::span<const Node* const> children);

  Arena& arena_;
  Node* command_ = nullptr;
  List<const Word*> words_;
  std::size_t assignments_ = 0;
  List<const Redirect*> redirects_;
  List<Node*> headers_;
  List<const Node*> stages_;
  List<const Node*> pipelines_;
  List<const Node*> statements_;
  Node* last_ = nullptr;
  Node::Link link_ = Node::Link::none;
  bool has_prefix_ = false;
  bool negated_ = false;
  bool coprocess_ = false;
};

}  // namespace argvet::syntax
