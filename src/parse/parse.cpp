#include "parse/parse.hpp"

#include "base/text.hpp"
#include "parse/bash/concrete_nodes.hpp"
#include "parse/bash/script.hpp"
#include "parse/bash/words.hpp"

namespace argvet {

const syntax::Node& parse(std::string_view text, Arena& arena, Budget& budget, const SourceMap& map,
                          const ParseOptions& options) {
  syntax::Reader reader(text, map, arena, budget, options);
  if (const std::size_t most = budget.limits().text_bytes; text.size() > most) {
    throw Unreadable(Unreadable::kTooLong,
                     concat({"It is longer than the limit of ", std::to_string(most), " bytes (limits.text_bytes)."}),
                     reader.span(0, 1));
  }
  budget.spend_on_text(text.size(), reader.span(0, text.size()));
  try {
    return syntax::read_script(reader, syntax::Until::end_of_text);
  } catch (Unreadable& error) {
    if (reader.is_zsh() && error.rule == Unreadable::kUnparsable) {
      error.detail += " (argvet reads little of zsh's own syntax, so write it as bash)";
    }
    throw;
  }
}

std::vector<ConcreteNode> concrete_tree(std::string_view text, ShellKind shell, const Limits& limits) {
  const Span whole{0, text.size()};
  std::vector<ConcreteNode> nodes{{"program", whole}};
  Arena arena;
  Budget budget(limits);
  try {
    parse(text, arena, budget, {}, {.shell = shell, .recovers = true, .concrete_nodes = &nodes});
  } catch (const Unreadable&) {
    nodes = {{"program", whole}, {"ERROR", whole}};
  }
  return syntax::nested(std::move(nodes));
}

syntax::Word parse_word(std::string_view text, Span span, Arena& arena, Budget& budget) {
  SourceMap map;
  // A piece whose size differs from its origin's maps as a whole.
  map.append(text.size() + span.size() + 1, span);
  syntax::Reader reader(text, map, arena, budget);
  return syntax::read_word(reader, syntax::Context::whole_text);
}

}  // namespace argvet
