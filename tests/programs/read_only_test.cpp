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
      {"yq . a", "yq -i a"},
      {"yq -n 1", "yq -n -i . a"},
      {"xxd -ps a", "xxd -ps a b"},
      {"xxd -cols 8 a", "xxd -c8 a b"},
      {"git tag --format x --list a", "git tag --format --list a"},
      {"sed -l 9 p a", "sed -l -i p a"},
      {"xz -tv a.xz", "xz -td a.xz"},
      {"ag -f a", "ag -f --pager=job a"},
      {"cat -n a", "cat --new-option a"},
      {"head -20 a", "head -20Z a"},
      {"echo --new-option", "ls --new-option"},
      {"find . -mtime -1 -empty", "find . -rm"},
      {"fd -H a", "fd -Hx rm"},
      {"git --no-pager log -5 --oneline", "git --new-option log"},
      {"git status -sb", "git status --new-option"},
      {"git help log", "git help --web log"},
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

TEST_CASE("a writer's effects are all known only if every option is") {
  CHECK(summarize("cp --target=d f") == "reads f; writes d/f; nothing else");
  CHECK(summarize("mv --targ d f") == "moves tree f; writes tree d/f; nothing else");
  CHECK(summarize("gawk --inc=inplace 1 f") == "edits f; code 1; nothing else");
  CHECK(summarize("ln -sf ../a") == "writes ./a; nothing else");
  for (const char* command :
       {"rm --new-option a", "mv --exchange a b", "cp -b a b", "cp --parents a/b c", "install -s a b", "tee -Z a",
        "touch --new-option a", "env --new-option rm a", "find . -execdir rm a ;"}) {
    INFO(std::string(command));
    CHECK(summarize(command).ends_with("; unproven"));
  }
}

}  // namespace
}  // namespace argvet
