#include "programs/arguments.hpp"

#include <doctest/doctest.h>

#include "programs/describe.hpp"

namespace argvet {
namespace {

/// The options, and after a colon the operands.
std::string sorted(std::string_view line, const Syntax& syntax) {
  Arena arena;
  const Arguments args = parse_arguments(arena, split(arena, literal_word(arena, line, {}), " "), syntax);
  std::string text;
  for (const Option& option : args.options) {
    text += concat({option.name, option.value != nullptr ? concat({"(", option.value->text, ")"}) : "", " "});
  }
  text += ':';
  for (const Word& operand : args.operands) text += concat({" ", operand.text});
  return text;
}

TEST_CASE("clusters and values") {
  const Syntax syntax{.valued = "-m|--message", .attached = "-u"};
  CHECK(sorted("-rf x", syntax) == "-r -f : x");
  CHECK(sorted("-am -f x", syntax) == "-a -m(-f) : x");
  CHECK(sorted("-amnew --message=a --message b", syntax) == "-a -m(new) --message(a) --message(b) :");
  CHECK(sorted("-uno -u x", syntax) == "-u(no) -u : x");
}

TEST_CASE("where options end") {
  CHECK(sorted("x -f -- -g -", {}) == "-f : x -g -");
  CHECK(sorted("-a x -f", {.options_end_at = 1}) == "-a : x -f");
}

TEST_CASE("a unique prefix stands for a long option") {
  const Syntax syntax{.abbreviated = "--hard|--help|--force|--force-with-lease"};
  CHECK(sorted("--ha --force --force-w --h", syntax) == "--hard --force --force-with-lease --h :");
  CHECK(sorted("--ha", {}) == "--ha :");
}

TEST_CASE("before a subcommand, a word that is none belongs to the option") {
  const Syntax syntax{.commands = "list|purge"};
  CHECK(sorted("--region eu -vt 5 purge x", syntax) == "--region(eu) -v -t(5) : purge x");
  CHECK(sorted("--quick -v list purge", syntax) == "--quick -v : list purge");
  CHECK(sorted("list --quick x", syntax) == "--quick : list x");
}

TEST_CASE("Go's single dash") { CHECK(sorted("-auto-approve", {.single_dash = true}) == "--auto-approve :"); }

}  // namespace
}  // namespace argvet
