#include <doctest/doctest.h>

#include <string>
#include <utility>

#include "support/fake_workspace.hpp"
#include "support/judging.hpp"

namespace argvet {
namespace {

/// With `takes` files take1.mov, take2.mov and so on in ~/Movies, where the command starts.
Report report_among_movies(std::string_view command, int takes = 3) {
  FakeWorkspace workspace;
  workspace.add_file("/home/dev/project/.git/HEAD");
  for (int number = 1; number <= takes; ++number)
    workspace.add_file(concat({"/home/dev/Movies/take", std::to_string(number), ".mov"}), std::to_string(number));
  for (const char* name : {"take2.txt", "take2.mp4", "zoo.mov", "zoo 2.mov", "a/clip.avi", "b/clip.avi", "b/more.avi"})
    workspace.add_file(concat({"/home/dev/Movies/", name}), name);
  workspace.add_folder("/home/dev/Movies/all");
  return judged(concat({"cd ~/Movies && ", command}), {}, &workspace);
}

TEST_CASE("a loop over a glob is judged with the files that match") {
  constexpr std::pair<std::string_view, std::string_view> kAskedAndAllowed[] = {
      {R"(for f in *.mov; do mv "$f" same.mov; done)", R"(for f in take1*.mov; do mv "$f" same.mov; done)"},
      {R"(for f in *.mov; do mv "$f" "${f%%[0-9]*}.x"; done)", R"(for f in *.mov; do mv "$f" "${f%.mov}.x"; done)"},
      {R"(for f in ./*.mov; do mv "$f" "${f%.mov}.mp4"; done)",
       R"(for f in *.mov; do mv -n "$f" "${f%.mov}.mp4"; done)"},
      {R"(for f in ~/Movies/*.mov; do cp "$f" take2.txt; done)", R"(for f in *.mov; do cp "$f" new.txt; done)"},
      {R"(for f in */*.avi; do mv "$f" all/; done)", R"(for f in b/*.avi; do mv "$f" all/; done)"},
      {R"(find . -name '*.mov' -exec mv {} x.mov \;)", R"(find . -name '*.mov' -exec mv {} {}.x \;)"},
      {R"(find . -name '*.avi' -exec mv {} all/ \;)", R"(find b -name '*.avi' -exec mv {} all \;)"},
      {R"(find . -name clip.avi -exec mv {} x.avi \;)", R"(find . -name clip.avi -execdir mv {} x.avi \;)"},
      {R"(for f in [ab]/*; do mv "$f" all; done)", R"(for f in *.mov; do mv "$f" all; done)"},
      {R"(for d in [ab]/; do mv "${d}clip.avi" c.avi; done)",
       R"(for d in [ab]/; do mv "${d}clip.avi" "${d%/}.avi"; done)"},
      {R"(for f in *.mov; do [ -f "$f" ] || continue; n=$(basename "$f" .mov); echo > "$n.txt"; done)",
       R"(for f in *.mov; do [ -e "${f%.mov}.txt" ] || echo > "${f%.mov}.txt"; done)"},
      {R"(i=1; for f in *.mov; do mv "$f" "n$i.mov"; done)",
       R"(i=1; for f in *.mov; do mv "$f" "n$i.mov"; i=$((i+1)); done)"},
      {R"(for f in *.mov; do mv "$f" x.mov; continue; done)", R"(for f in *.mov; do mv "$f" x.mov; break; done)"},
      {R"(for f in *.mov; do mv "$f" t; done)", R"(for f in *.mov; do mv "$f" t; mv t "$f.old"; done)"},
      {R"(for f in take1.m* take3.m*; do mv "$f" x.mov; done)", R"(for f in take1.m* zoo.m*; do mv "$f" "$f.x"; done)"},
      {R"(for f in $(ls *.mov); do mv "$f" x.mov; done)", R"(for f in $(ls *.mov); do mv "$f" "x$f"; done)"},
      {R"(ls *.mov | while read -r f; do mv "$f" x.mov; done)",
       R"(ls *.mov | while read -r f; do mv "$f" "x$f"; done)"},
      {R"(for d in [ab]; do mv "$d"/* all/; done)", R"(for d in [b]; do mv "$d"/* all/; done)"},
      {R"x(for f in *.mov; do mv "$f" "$(echo "$f" | tr -d 0-9)"; done)x",
       R"x(for f in *.mov; do mv "$f" "$(echo "$f" | tr a-z A-Z)"; done)x"},
      {R"x(for f in *.mov; do mv "$f" "$(echo "$f" | sed 's/[0-9]//')"; done)x",
       R"x(for f in *.mov; do mv "$f" "$(echo "$f" | sed s/take/clip/)"; done)x"},
      {R"x(i=1; for f in *.mov; do mv "$f" "$(printf %03d.mov $i)"; done)x",
       R"x(i=1; for f in *.mov; do mv "$f" "$(printf %03d.mov $i)"; i=$((i+1)); done)x"},
      {R"(for f in *.mov; do mv "$f" "$f_new.mov"; done)", R"(for f in *.mov; do mv "$f" "$folder"; done)"},
      {R"(n=$(aa); for f in *.mov; do mv "$f" "$n.mov"; done)",
       R"(for f in *.mov; do n=$(aa); mv "$f" "$n.mov"; done)"},
      {R"(for f in *.mov; do mv "$f" "$n.mov"; done)", R"(for f in *.mov; do . "$f.sh"; mv "$f" "$n.mov"; done)"},
      {R"(for f in *.mov; do mv "$f" "$(date +%s).mov"; done)",
       R"(for f in *.mov; do mv "$f" "$(date +%s).mov"; sleep 1; done)"},
      {R"(for f in *.mov; do mv "$f" "$USER.mov"; done)", R"(for f in *.mov; do mv "$f" "$EPOCHREALTIME.mov"; done)"},
      {R"(mkdir new; for f in */clip.avi; do mv "$f" new; done)", R"(mkdir new; for f in *.mov; do mv "$f" new; done)"},
      {"mkdir zoo.mov; mv take1.mov zoo.mov", "mkdir new; mv take1.mov new; mv take3.mov new"},
      {R"(for f in *.mov; do mv "$f" "${f// 2}"; done)", R"(for f in *.mov; do mv "$f" "${f// /_}"; done)"},
      {"mv take1.mov x; mv take3.mov x", "if aa; then mv take1.mov x; else mv take3.mov x; fi"},
      {"mv take1.mov x && echo > x", "mv take1.mov x; mv take3.mov take1.mov; mv x take3.mov"},
  };
  for (const auto& pair : kAskedAndAllowed) {
    INFO(std::string(pair.first));
    CHECK(report_among_movies(pair.first).verdict == Verdict::ask);
    CHECK(report_among_movies(pair.second).verdict == Verdict::allow);
  }
}

TEST_CASE("two rounds that meet are found among many") {
  const Report report = report_among_movies(R"(for f in *.mov; do mv "$f" "${f%%[ .]*}.x"; done)", 300);
  REQUIRE(report.findings.size() == 1);
  CHECK(contains(report.findings.front().why, "zoo 2.mov"));
  CHECK(report_among_movies(R"(for f in *.mov; do mv "$f" "$f.x"; done)", 300).findings.empty());
}

}  // namespace
}  // namespace argvet
