#include <doctest/doctest.h>

#include "support/tracing.hpp"

namespace argvet {
namespace {

TEST_CASE("brace lists") {
  CHECK(runs_of_aa("aa foo/{a,b}") == "<foo/a><foo/b>");
  CHECK(runs_of_aa("aa {a,b}{1,2}") == "<a1><a2><b1><b2>");
  CHECK(runs_of_aa("aa x{a,{b,c}d,}") == "<xa><xbd><xcd><x>");
  CHECK(runs_of_aa("aa {,} x") == "<x>");
  CHECK(runs_of_aa("{aa,-f,x}") == "<-f><x>");
}

TEST_CASE("brace ranges") {
  CHECK(runs_of_aa("aa {3..1} {a..e..2}") == "<3><2><1><a><c><e>");
  CHECK(runs_of_aa("aa {08..10} {-01..1..2}") == "<08><09><10><-01><001>");
}

TEST_CASE("quoted and malformed groups stay text") {
  CHECK(runs_of_aa(R"(aa '{a,b}' \{a,b} {a\,b} {a} {} {1..a} {a,b)") == "<{a,b}><{a,b}><{a,b}><{a}><{}><{1..a}><{a,b>");
  CHECK(runs_of_aa("x={a,b}; aa $x") == "<{a,b}>");
}

TEST_CASE("tilde, parameters, splitting and quote removal") {
  CHECK(runs_of_aa("aa ~ ~/x '~' of=~/y") == "</home/dev></home/dev/x><~><of=/home/dev/y>");
  CHECK(runs_of_aa("IFS=' /'; set -- p ~; aa $@") == "<p><home><dev>");
  CHECK(runs_of_aa("a=(of=~); aa $a o\\\nf=~ of=\\\n~") == "<of=~><of=/home/dev><of=/home/dev>");
  CHECK(runs_of_aa(R"(v='p  q'; aa $v "$v" $'\x41\n')") == "<p><q><p  q><A\n>");
  CHECK(runs_of_aa("v=a.tar.gz; aa ${v%.*} ${v##*.} ${v/a/b} ${#v} ${v:2:3}") == "<a.tar><gz><b.tar.gz><8><tar>");
  CHECK(runs_of_aa(R"(l=([0]=p [1]='q r'); aa "${l[@]}" ${!l[@]} ${#l[@]})") == "<p><q r><0><1><2>");
}

TEST_CASE("a reference may stand for all elements of an array") {
  CHECK(runs_of_aa(R"(l=(x 'y z'); r='l[@]'; aa "${!r}" ${!r})") == "<x><y z><x><y><z>");
  CHECK(runs_of_aa(R"(l=(x y); r='l[*]'; aa "${!r}")") == "<x y>");
  CHECK(runs_of_aa(R"(l=(x y); r='l[@]'; all=(k "${!r}"); aa ${#all[@]})") == "<3>");
  CHECK(runs_of_aa(R"(r=v; all=(k "${!r}"); aa ${#all[@]})") == "<2>");
  for (const char* word : {"${!unset}", "${!r:-d}", "${!r#x}", "${!p}", "${!l@}"}) {
    CHECK(runs_of_aa(concat({"l=(x y); r='l[@]'; p=@; all=(k \"", word, "\"); aa ${#all[@]}"}))
              .starts_with("<${#all[@]}>"));
  }
}

TEST_CASE("what the line does not fix keeps its source text") {
  CHECK(runs_of_aa(R"(aa "$DIR"/x *.c)") == "<$DIR/x><*.c>");
  CHECK(runs_of_aa("l=([5]=p); aa ${l[0]}") == "<${l[0]}>");
}

}  // namespace
}  // namespace argvet
