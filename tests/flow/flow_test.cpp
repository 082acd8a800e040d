#include <doctest/doctest.h>

#include "support/tracing.hpp"

namespace argvet {
namespace {

TEST_CASE("variables, loops and functions") {
  CHECK(runs_of_aa("for d in p q; do aa $d; done") == "<p> <q>");
  CHECK(runs_of_aa("f() { local v=$2; aa $v; }; v=outer; f p q; aa $v") == "<q> <outer>");
  CHECK(runs_of_aa("if bb; then v=p; else v=q; fi; aa $v") == "<p> <q>");
  CHECK(runs_of_aa("v=p; v=q aa $v") == "<p>");
}

TEST_CASE("a declaration that appends") {
  CHECK(runs_of_aa("v=p; eval $'declare w=r v+=q\\n'; aa $v $w") == "<pq><r>");
  CHECK(runs_of_aa("v=p; f() { local v+=q; local v+=r; local v; aa $v; }; f; aa $v") == "<qr> <p>");
}

TEST_CASE("a subshell keeps its changes, and a new shell sees only exports") {
  CHECK(runs_of_aa("v=p; (v=q); v=r | bb; aa $v") == "<p>");
  CHECK(runs_of_aa("v=p; export w=q; bash -c 'aa $v $w'") == "<$v><q>");
}

TEST_CASE("a trap sees the variables as they end") { CHECK(runs_of_aa("v=p; trap 'aa $v' EXIT; v=q") == "<q>"); }

TEST_CASE("everyday substitutions") {
  CHECK(runs_of_aa("aa $(pwd) $(dirname /x/y) `echo p q`") == "</home/dev/project></x><p><q>");
  CHECK(runs_of_aa("aa \"$(cat <<E\np\nq\nE\n)\"") == "<p\nq>");
}

}  // namespace
}  // namespace argvet
