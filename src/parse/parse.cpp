#include "parse/parse.hpp"

#include "base/text.hpp"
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
  return syntax::read_script(reader, syntax::Until::end_of_text);
}

syntax::Word parse_word(std::string_view text, Span span, Arena& arena, Budget& budget) {
  SourceMap map;
  // A piece whose size differs from its origin's maps as a whole.
  map.append(text.size() + span.size() + 1, span);
  syntax::Reader reader(text, map, arena, budget);
  return syntax::read_word(reader, syntax::Context::whole_text);
}

}  // namespace argvet
