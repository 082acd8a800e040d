#include <doctest/doctest.h>

#include <algorithm>
#include <string>
#include <utility>

#include "support/fake_workspace.hpp"
#include "support/judging.hpp"
#include "support/tracing.hpp"

namespace argvet {
namespace {

/// Whether every program on the line is proved to change no file beyond its listed effects.
bool has_only_listed_effects(std::string_view command) {
  const Environment environment{.cwd = "/home/dev/project", .home = "/home/dev"};
  Arena arena;
  Budget budget;
  Trace trace;
  trace_command({.command = command, .environment = environment}, nullptr, arena, budget, trace);
  return std::ranges::all_of(trace.invocations,
                             [](const Invocation* each) { return each->side_effects <= SideEffects::no_files; });
}

TEST_CASE("an unknown number of operands proves nothing where their places matter") {
  constexpr std::pair<std::string_view, std::string_view> kProvedAndNot[] = {
      {"uniq a", "uniq *.txt"},
      {"xxd ./\"$f\"", "xxd ./$f"},
      {"ls | xargs cat", "ls | xargs uniq"},
      {"find . -exec cat {} +", "find . -exec xxd {} +"},
      {"cp *.txt d/", "cp *.txt"},
      {"mv a* d/", "mv a*"},
      {"find . -exec cp {} d/ \\;", "find . -exec cp {} +"},
      {"chmod 644 *.txt", "chmod *"},
      {"sed -n p *.txt", "sed -n *"},
      {"dd if=a of=b", "dd if=a o*"},
      {"sort -k \"$k\" a", "sort -k $k a"},
      {"head -n $n a", "sort ./$f"},
      {"gawk '{print}' a", "gawk '@include \"inplace\"; {print}' a"},
  };
  for (const auto& pair : kProvedAndNot) {
    INFO(std::string(pair.second));
    CHECK(has_only_listed_effects(pair.first));
    CHECK_FALSE(has_only_listed_effects(pair.second));
  }
}

TEST_CASE("BSD's cp copies the contents of a folder that is named with a slash") {
  const auto verdict = [](std::string_view command, bool has_bsd_tools) {
    FakeWorkspace workspace;
    workspace.add_file("/home/dev/new/thesis.txt", "new");
    workspace.add_file("/home/dev/papers/thesis.txt", "old");
    workspace.add_file("/home/dev/project/.git/HEAD");
    const Environment environment{.cwd = "/home/dev/project", .home = "/home/dev", .has_bsd_tools = has_bsd_tools};
    return analyze({.command = command, .environment = environment}, {}, &workspace).findings.size();
  };
  CHECK(verdict("cp -R ~/new/ ~/papers", true) == 1);
  CHECK(verdict("cp -R ~/new/ ~/papers/", true) == 1);
  CHECK(verdict("cp -R ~/new ~/papers", true) == 0);
  CHECK(verdict("gcp -R ~/new/ ~/papers", true) == 0);
  CHECK(verdict("cp -R ~/new/ ~/papers", false) == 0);
}

}  // namespace
}  // namespace argvet
