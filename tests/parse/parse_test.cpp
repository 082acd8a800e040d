#include "parse/parse.hpp"

#include <doctest/doctest.h>

#include <string>

#include "base/text.hpp"

namespace argvet {
namespace {

using syntax::Node;

std::string shape_of(const Node& node) {
  constexpr std::string_view kKinds[] = {"",         "test", "arithmetic", "do",    "subshell", "and-or",
                                         "pipe",     "if",   "while",      "until", "for",      "for-args",
                                         "for-math", "case", "item",       "fn"};
  std::string inside(kKinds[static_cast<std::size_t>(node.kind)]);
  const auto add = [&](std::string_view text) { inside += concat({inside.empty() ? "" : " ", text}); };
  if (!node.name.empty()) add(node.name);
  for (const syntax::Word& word : node.assignments) add(concat({"set:", word.source}));
  for (const syntax::Word& word : node.words) add(word.source);
  for (const Node* child : node.children) add(shape_of(*child));
  for (const syntax::Redirect* redirect : node.redirects) add(concat({"io:", trim(redirect->target.source)}));
  const std::string_view link = node.link == Node::Link::none ? "" : node.link == Node::Link::on_success ? "&&" : "||";
  return concat({link, node.negated ? "!" : "", "(", inside, ")", node.background ? "&" : ""});
}

std::string shape(std::string_view text) {
  Arena arena;
  Budget budget;
  try {
    return shape_of(parse(text, arena, budget));
  } catch (const Unreadable& refusal) {
    return concat({refusal.detail, " @", std::to_string(refusal.span.start)});
  }
}

TEST_CASE("operators group as in bash") {
  CHECK(shape("a | b && c || d; e &") == "(do (and-or (pipe (a) (b)) &&(c) ||(d)) (e)&)");
  CHECK(shape("! a | b") == "(do !(pipe (a) (b)))");
  CHECK(shape("a && b >f") == "(do (and-or (a) &&(b io:f)))");
  CHECK(shape("a && { b; } >f") == "(do (and-or (a) &&(do (b) io:f)))");
}

TEST_CASE("compound commands") {
  CHECK(shape("if a; then b; elif c; then d; else e; fi") == "(do (if (do (a)) (do (b)) (do (c)) (do (d)) (do (e))))");
  CHECK(shape("for i in x y\ndo a; done") == "(do (for i x y (do (a))))");
  CHECK(shape("until a; do b; done") == "(do (until (do (a)) (do (b))))");
  CHECK(shape("case x in a|b) c;; esac") == "(do (case x (item a b (do (c)))))");
  CHECK(shape("f() ( a )") == "(do (fn f (do (do (subshell (do (a)))))))");
  CHECK(shape("[[ a < b ]]") == "(do (test a < b))");
}

TEST_CASE("what the plain grammar misreads") {
  CHECK(shape("a | b | c\nd x") == "(do (pipe (a) (b) (c)) (d x))");
  CHECK(shape("a >f x y") == "(do (a x y io:f))");
  CHECK(shape("k=1 >f j=2 a k=3") == "(do (set:k=1 set:j=2 a k=3 io:f))");
  CHECK(shape("a {😀") == "(do (a {😀))");
  CHECK(shape("a x#y # z") == "(do (a x#y))");
}

TEST_CASE("a here-document's body is no command") {
  CHECK(shape("a <<E | b\nrm x\nE\nc") == "(do (pipe (a io:rm x) (b)) (c))");
  CHECK(shape("a <<E <<'F'\none\nE\n$(two\nF") == "(do (a io:one io:$(two))");
  CHECK(shape("a <<-E\n\tone\\\ntwo\n\tE\nb") == "(do (a io:onetwo) (b))");
}

TEST_CASE("a syntax error names its cause and place") {
  CHECK(shape("a 'b") == "The `'` is never closed @2");
  CHECK(shape("a; if b; then c") == "The `if` is never closed @3");
  CHECK(shape("a;; b") == "Unexpected `;;` @1");
  CHECK(shape("a |") == "The text ends too early @2");
  CHECK(shape("{ }") == "Unexpected `}` @2");
}

}  // namespace
}  // namespace argvet
