#include "parse/bash/sequence_builder.hpp"

#include <algorithm>
#include <utility>

namespace argvet::syntax {

void SequenceBuilder::add_prefix(const Token& token, Span span) {
  has_prefix_ = true;
  negated_ = negated_ != token.is("!");
  coprocess_ = coprocess_ || token.is("coproc");
  if (token.node != nullptr) headers_.add(arena_.keep(*token.node))->span = span;
}

void SequenceBuilder::begin(const Node& command) {
  command_ = arena_.keep(command);
  has_prefix_ = false;
}

void SequenceBuilder::add_word(const Word& word, bool is_assignment) {
  words_.add(&word);
  assignments_ += is_assignment ? 1 : 0;
  command_->span.end = std::max(command_->span.end, word.span.end);
}

void SequenceBuilder::add_redirect(const Redirect& redirect) {
  redirects_.add(&redirect);
  if (in_simple_command()) command_->span.end = std::max(command_->span.end, redirect.span.end);
}

void SequenceBuilder::end_command() {
  last_ = std::exchange(command_, nullptr);
  if (!words_.empty()) {
    const std::span<Word> words(arena_.allocate<Word>(words_.size()), words_.size());
    for (std::size_t index = 0; index < words.size(); ++index) std::construct_at(&words[index], *words_[index]);
    last_->assignments = words.first(assignments_);
    last_->words = words.subspan(std::exchange(assignments_, 0));
    words_.truncate(0);
  }
  if (last_->kind == Node::Kind::function && !redirects_.empty()) {
    // They apply whenever the function is called.
    Node* body = arena_.keep(*last_->children.front());
    body->redirects = redirects_.take();
    last_->children = {arena_.keep<const Node*>(body), 1};
  }
  last_->redirects = redirects_.take();
  for (; !headers_.empty(); headers_.truncate(headers_.size() - 1)) {
    Node* header = headers_.back();
    header->span.end = std::max(header->span.end, last_->span.end);
    if (header->kind != Node::Kind::function && last_->kind == Node::Kind::sequence) {
      std::swap(header->redirects, last_->redirects);
    } else {
      last_ = group(Node::Kind::sequence, {arena_.keep<const Node*>(last_), 1});
    }
    header->children = {arena_.keep<const Node*>(last_), 1};
    last_ = header;
  }
  last_->background = std::exchange(coprocess_, false);
  stages_.add(last_);
}

void SequenceBuilder::add_operator(std::string_view spelling) {
  if (in_command()) end_command();
  if (spelling == "|" || spelling == "|&" || stages_.empty()) return;
  if (stages_.size() > 1 || negated_) last_ = group(Node::Kind::pipeline, stages_.take());
  stages_.truncate(0);
  last_->negated = std::exchange(negated_, false);
  last_->link = link_;
  pipelines_.add(last_);
  link_ = spelling == "&&" ? Node::Link::on_success : spelling == "||" ? Node::Link::on_failure : Node::Link::none;
  if (link_ == Node::Link::none) end_statement(spelling == "&");
}

void SequenceBuilder::end_statement(bool background) {
  if (pipelines_.size() > 1) last_ = group(Node::Kind::and_or, pipelines_.take());
  pipelines_.truncate(0);
  link_ = Node::Link::none;
  last_->background = last_->background || background;
  statements_.add(last_);
}

const Node* SequenceBuilder::finish() {
  add_operator(";");
  // In recovery, a list may end in `&&`.
  if (!pipelines_.empty()) end_statement(false);
  return group(Node::Kind::sequence, statements_.take());
}

Node* SequenceBuilder::group(Node::Kind kind, std::span<const Node* const> children) {
  Node* node = arena_.keep(Node{.kind = kind, .children = children});
  if (children.empty()) return node;
  node->span = {children.front()->span.start, std::max(children.front()->span.start, children.back()->span.end)};
  return node;
}

}  // namespace argvet::syntax
