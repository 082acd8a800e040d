#include <doctest/doctest.h>

#include <string>
#include <utility>

#include "programs/examples.hpp"

namespace argvet {
namespace {

/// Whether the summary promises that no file changes.
bool only_reads(std::string_view command) {
  const std::string summary = summarize(command);
  if (summary == "read-only") return true;
  for (const std::string_view fact : Split(summary, ';')) {
    if (!is_one_of(*Split(trim(fact), ' '), "reads|prints|nothing")) return false;
  }
  return summary.ends_with("nothing else");
}

TEST_CASE("a reader's writing form is never taken for read-only") {
  constexpr std::pair<std::string_view, std::string_view> kReadsAndWrites[] = {
      {"sort -r a", "sort -ro b a"},
      {"sort --reverse a", "sort --out=b a"},
      {"sed -n p a", "sed -ni p a"},
      {"sed s/a/b/ a", "sed -I '' s/a/b/ a"},
      {"sed s/a/b/g a", "sed 's/a/b/w b' a"},
      {"uniq a", "uniq a b"},
      {"find . -print", "find . -delete"},
      {"find . -ls", "find . -fls b"},
      {"git branch -a", "git branch -D topic"},
      {"git branch --list 'a*'", "git branch -m other"},
      {"git tag -l", "git tag -d v1"},
      {"git log -p", "git log -p --output b"},
      {"git config user.name", "git config --unset user.name"},
      {"git stash list", "git stash"},
      {"git fsck", "git fsck --lost-found"},
      {"git grep a", "git grep -Ovi a"},
      {"tar -tf a.tar", "tar -tf a.tar --to-command=job"},
      {"yq . a", "yq -Pi . a"},
      {"gofmt -l .", "gofmt -w ."},
      {"ls", "scripts/ls"},
      {"export LANG=C", "export PATH=bin"},
      {"export GIT_PAGER=cat", "export GIT_PAGER=job"},
  };
  for (const auto& pair : kReadsAndWrites) {
    INFO(std::string(pair.second));
    CHECK(only_reads(pair.first));
    CHECK_FALSE(only_reads(pair.second));
  }
}

}  // namespace
}  // namespace argvet
