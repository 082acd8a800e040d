#include "parse/parse.hpp"

#include <doctest/doctest.h>

#include <string>
#include <vector>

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

std::string shape(std::string_view text, const ParseOptions& options = {}) {
  Arena arena;
  Budget budget;
  try {
    return shape_of(parse(text, arena, budget, {}, options));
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
  CHECK(shape("f() ( a )") == "(do (fn f (do (subshell (do (a))))))");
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

TEST_CASE("the marker of an unknown part is text, in quotes too") {
  for (const std::string_view quote : {"", "'", "\""}) {
    const std::string word = concat({quote, "x", {"\0", 1}, "y", quote});
    CHECK(shape(concat({"k=", word, " a ", word, "; b"})) == concat({"(do (set:k=", word, " a ", word, ") (b))"}));
  }
}

TEST_CASE("a long mask or blank ends where it does in the text") {
  for (std::size_t size = 10; size < 70; ++size) {
    const std::string word = "{" + std::string(size, 'w');
    CHECK(shape(concat({"a ", word, " # ", word, "\nb ", word})) == concat({"(do (a ", word, ") (b ", word, "))"}));
  }
}

TEST_CASE("what the grammar lacks") {
  CHECK(shape("{ (a)}") == "(do (do (subshell (do (a)))))");
  CHECK(shape("if [[ a ]] then b; fi") == "(do (if (do (test a)) (do (b))))");
  CHECK(shape("((a); b)") == "(do (subshell (do (subshell (do (a))) (b))))");
  CHECK(shape("for i do a; done") == "(do (for-args i (do (a))))");
  CHECK(shape("for i in; do a; done") == "(do (for i (do (a))))");
  CHECK(shape("for i in x; { a; } >f") == "(do (for i x (do (a)) io:f))");
  CHECK(shape("f() while a; do b; done") == "(do (fn f (do (while (do (a)) (do (b))))))");
  CHECK(shape("time ! { a; }") == "(do !(pipe (do (a))))");
  CHECK(shape("(case a in b) c;; esac)|d") == shape("(case a in b) c;; esac) | d"));
  CHECK(shape("coproc n { a; }") == "(do (do n (do (a)))&)");
  CHECK(shape("a=1 b=2 c=3") == "(do (set:a=1 set:b=2 set:c=3))");
  CHECK(shape("a=1 >f; b") == "(do (set:a=1 io:f) (b))");
  CHECK(shape("a - 2>f >&-b") == "(do (a - b io:f io:-))");
  CHECK(shape("case x in a)b\n;; esac|c") == "(do (pipe (case x (item a (do (b)))) (c)))");
  CHECK(shape("a $(case x in b) c;; esac) $([[ (d) ]])") == "(do (a $(case x in b) c;; esac) $([[ (d) ]])))");
}

TEST_CASE("what the grammar takes and bash does not") {
  CHECK(shape("a; fi") == "Unexpected `fi` @3");
  CHECK(shape("while a; done; b") == "Unexpected `done` @9");
  CHECK(shape("a (b)") == "Unexpected `(` @2");
  CHECK(shape("a | ! b") == "Unexpected `!` @4");
  CHECK(shape("{ a; } >f b") == "Unexpected `b` @10");
  CHECK(shape("for i in a & do b; done") == "Unexpected `&` @11");
}

TEST_CASE("an error is placed at the first token that does not fit") {
  CHECK(shape("a | b | c | | d") == "Unexpected `|` @12");
  CHECK(shape("a '\n' && && b") == "Unexpected `&&` @9");
  CHECK(shape("find . ( -name a ) -print") == "Unexpected `(` @7");
}

TEST_CASE("recovery keeps the commands around an error") {
  const auto recovered = [](std::string_view text) { return shape(text, {.recovers = true}); };
  CHECK(recovered("a 1\n)\nb 2") == "(do (a 1) (b 2))");
  CHECK(recovered("a 1; fi; b 2") == "(do (a 1) (b 2))");
  CHECK(recovered("a \"x\nb 2\nc \"y\"") == "(do (a x) (b 2) (c \"y\"))");
  CHECK(recovered("a $(b 1\nc 2") == "(do (a) (b 1) (c 2))");
  CHECK(contains(recovered("if a; then\nb 2\nc 3"), "(b 2) (c 3)"));
}

TEST_CASE("recovery loses no line of a script, whatever half-written line it holds") {
  const std::vector<std::string> lines{"a 1", "if b 2; then", "c 3 | d 4", "fi", "f() {", "e 5 >g", "}", "h 6"};
  for (const std::string_view broken : Split("if@for x in@while a; do@case x in@case x in a)@(@)@{@}@[[ -f@a |@a >@a "
                                             "\"@a '@a `@a $(@a ${b@;;@done@x=(@f(",
                                             '@')) {
    for (std::size_t place = 0; place <= lines.size(); ++place) {
      std::string text;
      for (std::size_t line = 0; line <= lines.size(); ++line) {
        if (line == place) text += concat({broken, "\n"});
        if (line < lines.size()) text += lines[line] + "\n";
      }
      const std::string found = shape(text, {.recovers = true});
      for (const std::string_view command : {"(a 1)", "(b 2)", "(c 3)", "(d 4)", "(e 5", "(h 6)"}) {
        CHECK_MESSAGE(contains(found, command), text, " gives ", found);
      }
    }
  }
}

/// The leaves of the concrete tree, with a `~` before each that is masked.
std::string leaves(std::string_view text) {
  const std::vector<ConcreteNode> tree = concrete_tree(text, ShellKind::bash, {});
  std::string found;
  for (std::size_t index = 0; index < tree.size(); ++index) {
    if (index + 1 < tree.size() && tree[index + 1].depth > tree[index].depth) continue;
    const Span span = tree[index].span;
    found += concat({found.empty() ? "" : " ", tree[index].masked ? "~" : "", text.substr(span.start, span.size())});
  }
  return found;
}

TEST_CASE("plain text reaches tree-sitter as written, and a word is masked on its own") {
  CHECK(leaves("X=1 sudo git push \"$b\" 2>&1 | tee log && [[ -f a ]]") ==
        "X = 1 sudo git push \" $ b \" 2 >& 1 | tee log && [[ -f a ]]");
  CHECK(leaves("a {b,c} d # e") == "a ~{b,c} d ~# e");
  CHECK(leaves("a `b c` $(d)") == "a b c d");
}

TEST_CASE("zsh's own forms") {
  const auto in_zsh = [](std::string_view text) { return shape(text, {.shell = ShellKind::zsh}); };
  CHECK(in_zsh("a *.c(.) (b|c).h =(d) >! f") == "(do (a *.c(.) (b|c).h =(d) io:f))");
  CHECK(in_zsh("[[ a == (b|c) ]]") == "(do (test a == (b|c)))");
  CHECK(in_zsh("repeat 3 a b") == "(do (for-math repeat 3 (do (a b))))");
  CHECK(in_zsh("repeat $n; do a; done &!") == "(do (for-math repeat $n (do (a)))&)");
  CHECK(in_zsh("f() { a $b:h ${b:h:t} $c[1]; }") == "(do (fn f (do (do (a $b:h ${b:h:t} $c[1])))))");
  for (const std::string_view other : {"a ${(f)b}", "a $=b", "a ${b:#c}", "a $b:s/c/d/", "a *(e:'b':)", "a *(+f)",
                                       "a <1-9>", "for i (a b) c", "foreach i (a b)\nc\nend", "{ a } always { b }"}) {
    CHECK_MESSAGE(contains(in_zsh(other), "write it as bash"), other);
  }
  CHECK(shape("a (b|c).h") == "Unexpected `(` @2");
}

}  // namespace
}  // namespace argvet
