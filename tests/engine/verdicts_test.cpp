#include <doctest/doctest.h>

#include "base/text.hpp"
#include "support/judging.hpp"

namespace argvet {
namespace {

TEST_CASE("the cap counts the product, without overflow") {
  CHECK(rules_for("echo {1..128}{1..128}").empty());
  CHECK(contains(judged("echo {1..128}{1..129}").findings.at(0).why, "16512 words; the cap is 16384"));
  CHECK(rules_for("echo {-9223372036854775807..9223372036854775807}") == "brace-expansion-cap");
  CHECK(rules_for("echo {1..4294967296}{1..4294967296}") == "brace-expansion-cap");
  CHECK(rules_for("echo {1..9000}; bash -c 'echo {1..9000}'") == "brace-expansion-cap");
}

TEST_CASE("after `;` a cd may have failed, and after `&&` it has not") {
  CHECK(rules_for("cd /tmp/scratch; rm -rf *") == "remove-protected");
  CHECK(rules_for("cd /tmp/scratch && rm -rf *").empty());
  CHECK(rules_for("cd /tmp/scratch || exit; rm -rf *").empty());
  CHECK(rules_for("set -e; cd /tmp/scratch; rm -rf *").empty());
  CHECK(rules_for("(cd /tmp/scratch) && rm -rf *") == "remove-protected");
}

TEST_CASE("mktemp gives a temporary path or, if it failed, nothing") {
  CHECK(rules_for("t=$(mktemp -d); rm -rf \"$t\"").empty());
  CHECK(rules_for("t=$(mktemp -d); rm -rf \"$t\"/*") == "remove-protected");
  CHECK(rules_for("t=$(mktemp -d) && rm -rf \"$t\"/*").empty());
}

TEST_CASE("a home directory is not temporary for lying in /tmp") {
  const Environment environment{.cwd = "/tmp/home/project", .home = "/tmp/home"};
  CHECK(analyze({"rm -rf ~/Documents", environment}, {}, nullptr).verdict == Verdict::ask);
  CHECK(analyze({"rm -rf /tmp/other", environment}, {}, nullptr).verdict == Verdict::allow);
}

TEST_CASE("a removal in a trap or behind a search is judged by its target") {
  CHECK(rules_for("t=$(mktemp -d); trap 'rm -rf \"$t\"' EXIT").empty());
  CHECK(rules_for("find ~ -exec rm -rf {} +") == "remove-protected");
}

}  // namespace
}  // namespace argvet
