#include "parse/bash/script.hpp"

#include "parse/bash/lower.hpp"
#include "parse/bash/repair.hpp"
#include "parse/tree_sitter.hpp"

namespace argvet::syntax {

const Node& read_script(Reader& reader, Until until) {
  const std::size_t start = reader.at;
  const Budget::Level level(reader.budget, reader.span_from(start));
  const Repaired repaired = repair(reader, until);
  const Span span = reader.span_from(start);
  const ConcreteTree tree(Grammar::bash, repaired.text, reader.budget, span);
  return lower(tree, repaired, span, reader.arena);
}

}  // namespace argvet::syntax
