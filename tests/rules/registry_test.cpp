#include <doctest/doctest.h>

#include "base/text.hpp"
#include "support/judging.hpp"

namespace argvet {
namespace {

Registry with(std::string_view fields) {
  Registry registry;
  registry.apply(concat({R"({"schema_version": 1, )", fields, "}"}), "guard.json");
  return registry;
}

std::string entry(std::string_view pattern) {
  return concat(
      {R"("entries": {"mine": {"tier": "blocker", "why": "w", "successor": "s", "pattern": {)", pattern, "}}}"});
}

bool matches(std::string_view pattern, std::string_view command) {
  return rules_for(command, with(entry(pattern))) == "mine";
}

std::string error_in(std::string_view fields) {
  try {
    with(fields);
  } catch (const ConfigError& error) {
    return error.what();
  }
  return {};
}

TEST_CASE("subcommands are operands, whatever options come between") {
  const std::string_view pattern = R"("command": "aa", "subcommand": "x", "subcommand2": "y", "value_flags": ["-C"])";
  CHECK(matches(pattern, "/bin/aa -C dir x -q y"));
  CHECK_FALSE(matches(pattern, "aa -C x y"));
  CHECK_FALSE(matches(pattern, "aa x y --help"));
}

TEST_CASE("the index leaves out no rule that could match") {
  CHECK(matches(R"("command": "aa", "subcommand": "x|y")", "aa -q y"));
  CHECK(matches(R"("command": "aa", "subcommand": "drop-*")", "aa drop-all"));
  CHECK_FALSE(matches(R"("command": "aa", "subcommand": "drop-*")", "aa list"));
  CHECK(matches(R"("command": "aa")", "aa"));
  const std::string_view shifted = R"("command": "aa", "subcommand": "x", "value_flags": ["-C"])";
  CHECK(matches(shifted, "aa -C dir x"));
  CHECK_FALSE(matches(shifted, "aa dir -C x"));

  const Registry registry = with(R"("entries": {"mine": {"tier": "block", "why": "w", "successor": "s", "patterns": [
      {"command": "egrep", "subcommand": "x"}, {"command": "grep", "subcommand": "y"},
      {"command": "grep|egrep", "subcommand": "z"}]}})");
  for (const std::string_view command : {"egrep x", "egrep y", "egrep z", "grep y"})
    CHECK(rules_for(command, registry) == "mine");
  CHECK(rules_for("grep x", registry).empty());
}

TEST_CASE("a built-in rule is found after others have been put before it") {
  const Registry registry = with(R"("entries": {"aaa": {"tier": "warn", "why": "w", "successor": "s",
                                                        "pattern": {"command": "aa"}}})");
  CHECK(rules_for("rm -rf ~", registry) == rules_for("rm -rf ~"));
  CHECK_FALSE(rules_for("rm -rf ~").empty());
}

TEST_CASE("each group of flags is present") {
  const std::string_view pattern = R"("command": "aa", "flags": ["-r|--recursive", "-f"])";
  CHECK(matches(pattern, "aa -fr"));
  CHECK(matches(pattern, "aa x --recursive -f"));
  CHECK_FALSE(matches(pattern, "aa -r -- -f"));
}

TEST_CASE("flag values and paths") {
  const std::string_view pattern = R"("command": "aa", "flag_values": [{"flag": "-X|--method", "values": ["DELETE"]}],
                                      "arg_paths": [{"root": "repos", "segments": 3}])";
  CHECK(matches(pattern, "aa -X delete repos/a/b"));
  CHECK(matches(pattern, "aa /repos/a/b --method=DELETE"));
  CHECK(matches(pattern, "aa -XDELETE https://example.invalid/repos/a/b"));
  CHECK_FALSE(matches(pattern, "aa -X DELETE repos/a/b/labels"));
  CHECK_FALSE(matches(pattern, "aa -X GET repos/a/b"));
}

TEST_CASE("prefixes, counts and after_cd") {
  CHECK(matches(R"("command": "aa", "arg_prefixes": ["+"])", "aa x +y"));
  CHECK_FALSE(matches(R"("command": "aa", "arg_prefixes": ["+"])", "aa x y+"));
  CHECK(matches(R"("command": "aa", "min_operands": 2)", "aa x y"));
  CHECK_FALSE(matches(R"("command": "aa", "min_operands": 2)", "aa x -y"));
  CHECK(matches(R"("command": "aa", "after_cd": true)", "cd x && aa"));
  CHECK_FALSE(matches(R"("command": "aa", "after_cd": true)", "aa && cd x"));
}

TEST_CASE("a known id is overridden field by field") {
  const Report report = judged("git reset --hard", with(R"("entries": {"git-reset-hard": {"tier": "warn"}})"));
  CHECK(report.verdict == Verdict::warn);
  CHECK(report.findings.at(0).why == judged("git reset --hard").findings.at(0).why);
  CHECK(rules_for("git reset --hard", with(R"("packs": {"git": false})")).empty());
  CHECK(rules_for("echo {1..20000}", with(R"("limits": {"brace_words": 20000})")).empty());
}

TEST_CASE("an error names the file and the place") {
  CHECK(contains(error_in(R"("entires": {})"), "guard.json"));
  CHECK(contains(error_in(R"("entires": {})"), "entires"));
  CHECK(contains(error_in(entry(R"("command": "aa", "flag": ["-f"])")), "mine.pattern"));
  CHECK(contains(error_in(entry(R"("command": "aa", "flags": ["force"])")), "mine.pattern.flags"));
  CHECK(contains(error_in(entry(R"("command": "bin/aa")")), "mine.pattern.command"));
  CHECK(contains(error_in(R"("entries": {"git-reset-hard": {"tier": "loud"}})"), "tier"));
}

TEST_CASE("every built-in rule has a why, a successor and both kinds of fixtures") {
  for (const Rule& rule : Registry().rules()) {
    CAPTURE(std::string(rule.id));
    CHECK_FALSE(rule.why.empty());
    CHECK_FALSE(rule.successor.empty());
    CHECK((rule.needs_workspace || (!rule.known_bad.empty() && !rule.known_good.empty())));
  }
}

}  // namespace
}  // namespace argvet
