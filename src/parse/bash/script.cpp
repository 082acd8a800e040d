#include "parse/bash/script.hpp"

#include <algorithm>
#include <vector>

#include "parse/bash/concrete_nodes.hpp"
#include "parse/bash/lexer.hpp"
#include "parse/bash/lower.hpp"
#include "parse/bash/repair.hpp"
#include "parse/tree_sitter.hpp"

namespace argvet::syntax {
namespace {

/// Refuses what would take tree-sitter too long, before it starts: its time grows with the square of a pipeline.
void check_limits(const Reader& reader, std::span<const Token> tokens) {
  const Limits& limits = reader.budget.limits();
  if (tokens.size() < std::min(limits.nesting, limits.pipeline_stages)) return;
  std::vector<std::size_t> stages{1};
  for (const Token& token : tokens) {
    if (token.kind != Token::Kind::mark) continue;
    const Span span = reader.span(token.start, token.end);
    if (token.opens_compound()) {
      if (stages.size() > limits.nesting) throw past_limit(limits.nesting, "levels of nesting", "nesting", span);
      stages.push_back(1);
    } else if (token.closes_compound()) {
      if (stages.size() > 1) stages.pop_back();
    } else if (!token.is("|") && !token.is("|&")) {
      stages.back() = 1;
    } else if ((&token)[token.start > tokens.front().start ? -1 : 0].kind != Token::Kind::pattern &&
               ++stages.back() > limits.pipeline_stages) {
      throw past_limit(limits.pipeline_stages, "stages in a pipeline", "pipeline_stages", span);
    }
  }
}

const Node& read_unit(Reader& reader, Until until) {
  const std::size_t start = reader.at;
  const Budget::Level level(reader.budget, reader.span_from(start));
  const std::span<Token> tokens = lex(reader, until);
  check_limits(reader, tokens);
  const Repaired repaired = repair(reader, start, tokens);
  const ConcreteTree tree(Grammar::bash, repaired.text, reader.budget, reader.span_from(start));
  const Node& script = lower(tree, repaired, reader);
  if (reader.options.concrete_nodes != nullptr) add_concrete_nodes(tree, repaired, reader);
  return script;
}

}  // namespace

const Node& read_script(Reader& reader, Until until) {
  if (until == Until::end_of_text) return read_unit(reader, until);
  // An error in a substitution spoils its word, and the outermost unit recovers from that.
  Reader inside = reader.part(reader.at, reader.text.size());
  inside.options.recovers = false;
  const Node& script = read_unit(inside, until);
  reader.at = inside.at;
  reader.pending.insert(reader.pending.end(), inside.pending.begin(), inside.pending.end());
  return script;
}

}  // namespace argvet::syntax
