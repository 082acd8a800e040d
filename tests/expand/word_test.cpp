#include <doctest/doctest.h>

#include "expand/word.hpp"

namespace argvet {
namespace {

TEST_CASE("a partly known word answers yes, no or maybe") {
  Arena arena;
  const Word pieces[] = {literal_word(arena, "--fo", {}), unknown_word(arena, {.name = "x"}, "$x", {})};
  const Word word = join(arena, pieces, "");
  CHECK(word.equals("--force") == Answer::maybe);
  CHECK(word.equals("--all") == Answer::no);
  CHECK(word.starts_with("--") == Answer::yes);
  CHECK(word.starts_with("--for") == Answer::maybe);
  CHECK(pieces[0].equals("--fo") == Answer::yes);
}

}  // namespace
}  // namespace argvet
