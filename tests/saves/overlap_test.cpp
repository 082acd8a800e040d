#include "saves/timeline/overlap.hpp"

#include <doctest/doctest.h>

#include <string>

namespace argvet::saves {
namespace {

TEST_CASE("a formatter loses no line, and a replacement loses all") {
  const char* code = "int sum(int a, int b) { return a + b; }\nprint('done')\n";
  CHECK(shortfall(code, "int sum(int a,\n        int b) {\n  return a + b;\n}\nprint(\"done\")\n").all_lost == 0);
  const Shortfall replaced = shortfall(code, "junk\n");
  CHECK((replaced.has_lost_half() && replaced.has_shrunk && !replaced.is_reworded));
}

TEST_CASE("a rename in each line is a rewording") {
  const Shortfall renamed =
      shortfall("old_name takes one\nold_name takes two\n", "new_name takes one\nnew_name takes two\n");
  CHECK((renamed.has_lost_half() && renamed.is_reworded && !renamed.has_shrunk));
}

TEST_CASE("only what git lacks is work") {
  const std::string committed = "one a\ntwo b\nthree c\nfour d\n";
  const Shortfall reverted = shortfall(committed + "five e\n", committed, committed);
  CHECK((reverted.has_lost_half_the_work() && !reverted.has_lost_half()));
  CHECK_FALSE(shortfall(committed + "five e\n", "five e\n", committed).has_lost_half_the_work());
}

}  // namespace
}  // namespace argvet::saves
