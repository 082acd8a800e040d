#include <doctest/doctest.h>

#include <string>

#include "paths/glob.hpp"
#include "support/tracing.hpp"

namespace argvet {
namespace {

/// Branches that each set two variables of their own.
std::string unrelated_branches(int count) {
  std::string text;
  for (int at = 0; at < count; ++at) {
    const std::string number = std::to_string(at);
    text += concat({"if bb; then u", number, "=1; w", number, "=2; fi; "});
  }
  return text;
}

TEST_CASE("unrelated branches cost a variable no precision") {
  for (const int count : {0, 3, 40}) {
    CAPTURE(count);
    const std::string others = unrelated_branches(count);
    const std::string runs = runs_of_aa(concat({others, "v=p; bb || v=q; ", others, "aa $v"}));
    CHECK(is_one_of(runs, "<p> <q>|<q> <p>"));
  }
}

TEST_CASE("an attribute that is not followed makes only that variable unknown") {
  CHECK(runs_of_aa("declare -u v; v=p; w=q; aa $v $w") == "<$v><q>");
  CHECK(runs_of_aa("declare -x v; v=p; aa $v") == "<p>");
}

TEST_CASE("a named descriptor sets its variable") { CHECK(runs_of_aa("v=0; exec {v}>log; aa $v") == "<$v>"); }

TEST_CASE("a named coprocess sets its variables") {
  CHECK(runs_of_aa("v=0; v_PID=0; w=0; coproc v { bb; }; aa $v $v_PID $w") == "<$v><$v_PID><0>");
  CHECK(runs_of_aa("v=0; coproc v p; aa $v") == "<0>");
}

TEST_CASE("select gives any of its words in any round, or none") {
  CHECK(runs_of_aa("select v in p q; do break; done; aa \"-$v\"") == "<-$v> <-p> <-q> <->");
  CHECK(contains(runs_of_aa("w=; select v in p q; do aa \"$w$v\"; w=$v; done"), "<qp>"));
  CHECK(runs_of_aa("REPLY=0; select v in p; do aa $REPLY; break; done") == "<$REPLY>");
}

TEST_CASE("a DEBUG trap goes off between the rounds of a loop") {
  CHECK(contains(runs_of_aa("trap 'aa $v$w' DEBUG; for v in p q; do w=$v; done; v=; w="), "<pp>"));
}

TEST_CASE("namerefs lead to their variable") {
  CHECK(runs_of_aa("f() { local -n out=$1; out=q; }; v=p; f v; aa $v") == "<q>");
}

TEST_CASE("a loop is walked until nothing changes") {
  CHECK(contains(runs_of_aa("v=p; w=p; for f in *; do v=$w; w=q; done; aa $v"), "<q>"));
  CHECK(runs_of_aa("set -- p q r s t; while [ $# -gt 0 ]; do aa $1; shift; done") == "<p> <q> <r> <s> <t>");
}

TEST_CASE("recursion is followed while it uses up its arguments") {
  CHECK(runs_of_aa("f() { aa $1; shift; [ $# = 0 ] || f \"$@\"; }; f p q r s") == "<p> <q> <r> <s>");
}

TEST_CASE("unread code may change what a test finds") {
  CHECK(runs_of_aa("v=0; [ $v = 1 ] && aa p").empty());
  CHECK(runs_of_aa("v=0; source settings; [ $v = 1 ] && aa p") == "<p>");
  CHECK(runs_of_aa("source settings; v=0; [ $v = 1 ] && aa p").empty());
  CHECK(runs_of_aa("readonly v=0; source settings; [ $v = 1 ] && aa p").empty());
}

TEST_CASE("code that only a variable names may change any value") {
  CHECK(runs_of_aa("v=p; source \"$CONF\"; aa $v") == "<p> <$v>");
  CHECK(runs_of_aa("v=p; source venv/bin/activate; aa $v") == "<p>");
}

TEST_CASE("an unknown part may close a quote in code") {
  CHECK(runs_of_aa("eval \"bb 'p $x; aa q\"") == "<q>");
  CHECK_THROWS_AS(runs_of_aa("eval \"bb 'p; aa q\""), Unreadable);
}

TEST_CASE("an alias counts where aliases are expanded") {
  CHECK(runs_of_aa("shopt -s expand_aliases; alias bb='aa p'\nbb 'q r'") == "<p><q r>");
  CHECK(runs_of_aa("alias bb='aa p'\nbb q").empty());
}

TEST_CASE("a new shell may not have the line's functions") {
  CHECK(runs_of_aa("aa() { :; }; bash -c 'aa p'") == "<p>");
}

TEST_CASE("known text is followed through decoding and typing") {
  CHECK(runs_of_aa("echo YWEgcA== | base64 -d | sh") == "<p>");
  CHECK(runs_of_aa("echo YWEgcA== | base64 | sh").empty());
  CHECK(runs_of_aa("aa \"$(echo -e '\\0101\\cb')\"") == "<A>");
  CHECK(runs_of_aa("tmux send-keys -t work C-c aa Space p Enter 'aa q' C-m") == "<p> <q>");
  CHECK(runs_of_aa("tmux new -d -s work \\; send-keys 'aa p' Enter") == "<p>");
  CHECK(runs_of_aa("screen -S work -X stuff 'aa p\\n'") == "<p>");
  CHECK(runs_of_aa("tmux send-keys -t python 'print(1, (2))' Enter").empty());
}

TEST_CASE("a loop with cd over many names is read to its end") {
  for (const std::string_view body : {"cd $p; bb; cd ..", "mkdir -p $p && cd $p && bb; cd ..", "cd $p; bb"})
    CHECK(runs_of_aa(concat({"for p in p{1..500}; do ", body, "; done; aa q"})) == "<q>");
}

TEST_CASE("options widen what a pattern matches") {
  CHECK(glob_matches_path("/a/**/c", "/a/c", {.any_depth = true}));
  CHECK(glob_matches_path("/a/**/c", "/a/b/b/c", {.any_depth = true}));
  CHECK_FALSE(glob_matches_path("/a/**/c", "/a/b/b/c"));
  CHECK_FALSE(glob_matches_path("/a/**/c", "/a/.b/c", {.any_depth = true}));
  CHECK(glob_matches_path("/a/*", "/a/.b", {.hidden_files = true}));
  CHECK(glob_matches_path("/a/b*", "/a/Bc", {.any_case = true}));
}

}  // namespace
}  // namespace argvet
