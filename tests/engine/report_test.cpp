#include <doctest/doctest.h>

#include "base/text.hpp"
#include "support/fake_workspace.hpp"
#include "support/judging.hpp"

namespace argvet {
namespace {

std::string offending_part(std::string_view command) {
  const Span span = judged(command).findings.at(0).command.span;
  return std::string(command.substr(span.start, span.size()));
}

TEST_CASE("a span points into the text as given, also within a nested string") {
  CHECK(offending_part("ls && git push -f origin main; ls") == "git push -f origin main");
  CHECK(offending_part("sudo bash -c 'ls; git reset --hard'") == "git reset --hard");
  CHECK(offending_part(R"(ssh h "echo \"é\"; bash -c 'git reset --hard'")") == "git reset --hard");
  CHECK(offending_part("bash <<-E\n\tls\n\tgit reset --hard\n\tE") == "git reset --hard");
  CHECK(offending_part("echo a {1..20000} b") == "{1..20000}");
}

TEST_CASE("a finding says how it was reached, and where") {
  const FoundCommand found = judged("ls\n  sudo bash -c 'git reset --hard'").findings.at(0).command;
  CHECK(found.via == std::vector<std::string>{"sudo", "bash -c"});
  CHECK(found.position.line == 2);
  CHECK(found.position.column == 17);
}

TEST_CASE("every match is reported and the strictest wins") {
  const std::string_view command = "rm -rf src; git reset --hard; rm -rf ~";
  CHECK(rules_for(command) == "remove-in-tree git-reset-hard remove-protected");
  CHECK(judged(command).verdict == Verdict::block);
}

TEST_CASE("what cannot be read is blocked") {
  CHECK(contains(judged("ls\necho 'x").findings.at(0).why, "line 2, column 6"));
  CHECK(rules_for(std::string_view("echo '\0", 7)) == "command-holds-nul");
  CHECK(rules_for(std::string((1 << 20) + 1, 'x')) == "command-too-long");
  CHECK(rules_for(std::string(1 << 20, 'x')).empty());
}

TEST_CASE("git is asked only once a rule is about to fire, and its failure changes nothing") {
  FakeWorkspace workspace;
  workspace.add_folder("/home/dev/project/.git");
  const FakeGit& git = workspace.repositories["/home/dev/project"] = {.fails = true};
  CHECK(judged("git status && rm -f x.o && make", {}, &workspace).verdict == Verdict::allow);
  CHECK(git.questions.empty());
  CHECK(judged("git reset --hard", {}, &workspace).verdict == judged("git reset --hard").verdict);
  CHECK(!git.questions.empty());
}

}  // namespace
}  // namespace argvet
