#pragma once

#include <string_view>

namespace argvet {

inline constexpr std::string_view kPageHead = R"html(<!doctype html>
<html lang="en">
<meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
<meta http-equiv="Content-Security-Policy"
      content="default-src 'none'; style-src 'unsafe-inline'; script-src 'unsafe-inline'">
<title>argvet batch</title>
<style>
:root { color-scheme: light dark; --page: #fff; --text: #1d2330; --soft: #5d6677; --line: #dfe3ea; --panel: #f5f6f9;
        --allow: #26794a; --warn: #976400; --ask: #7b4bc4; --block: #c5302b; }
@media (prefers-color-scheme: dark) {
  :root { --page: #14171d; --text: #e4e7ee; --soft: #9aa3b4; --line: #2c323d; --panel: #1c2028;
          --allow: #62c58c; --warn: #e2b04a; --ask: #b795f0; --block: #f2817b; }
}
body { max-width: 76rem; margin: 0 auto; padding: 1.5rem; font: 15px/1.45 system-ui, sans-serif;
       background: var(--page); color: var(--text); }
h1 { margin: 0 0 1rem; font-size: 1.5rem; }
h2 { margin: 2.2rem 0 .6rem; font-size: 1.15rem; }
[hidden] { display: none !important; }
.allow { --tone: var(--allow); } .warn { --tone: var(--warn); }
.ask { --tone: var(--ask); } .block { --tone: var(--block); }
b { color: var(--tone); }
small, .note { color: var(--soft); }
.totals { display: grid; grid-template-columns: repeat(auto-fit, minmax(9rem, 1fr)); gap: .8rem; }
.totals div { padding: .7rem 1rem; border-radius: 6px; background: var(--panel); }
.totals strong { display: block; font-size: 1.6rem; }
.chart { display: grid; grid-template-columns: fit-content(45%) 1fr; gap: .25rem 1rem; align-items: center; }
.chart a { color: inherit; text-decoration: none; overflow-wrap: anywhere; }
.chart a:hover { text-decoration: underline; }
.chart div { display: flex; align-items: center; white-space: nowrap; }
.chart i { min-width: 2px; height: 1rem; background: var(--tone); }
.chart small { margin-left: .5rem; }
form { display: flex; flex-wrap: wrap; gap: .6rem; align-items: center; padding: .6rem 0;
       position: sticky; top: 0; z-index: 1; background: var(--page); }
input, select { max-width: 100%; padding: .35rem .5rem; font: inherit; }
input { flex: 1; min-width: 12rem; }
table { width: 100%; border-collapse: collapse; table-layout: fixed; }
th, td { padding: .45rem .6rem .45rem 0; border-bottom: 1px solid var(--line); text-align: left; vertical-align: top;
         overflow-wrap: anywhere; }
th:nth-child(1) { width: 7.5rem; } th:nth-child(2) { width: 12.5rem; }
.rows:not(:has(#commands)) { max-height: 32rem; overflow-y: auto; }
td p { margin: .3rem 0 0; font-size: 13.5px; }
code { display: block; position: relative; max-height: 7.4em; overflow-y: auto; padding: .35rem .6rem;
       border-radius: 4px; background: var(--panel); font: 13px/1.4 ui-monospace, monospace; white-space: pre-wrap;
       direction: ltr; unicode-bidi: bidi-override; }
mark { color: inherit; background: color-mix(in srgb, var(--tone) 24%, transparent); }
@media (max-width: 40rem) { tr, td { display: block; border: 0; padding: 0; } thead { display: none; }
                            tr { padding: .5rem 0; border-bottom: 1px solid var(--line); } }
</style>
)html";

/// It filters the table, and reads nothing but the text of its rows.
inline constexpr std::string_view kPageScript = R"html(<script>
const form = document.getElementById("filter");
const rows = [...document.querySelectorAll("#commands tbody tr")];
function filter() {
  const {text, verdict, rule, shown} = form.elements;
  const wanted = text.value.toLowerCase();
  for (const row of rows) {
    row.hidden = !((!verdict.value || row.className === verdict.value) &&
                   (!rule.value || row.cells[1].textContent === rule.value) &&
                   [row.cells[1], row.querySelector("code")].some(
                       part => part.textContent.toLowerCase().includes(wanted)));
  }
  shown.value = `${rows.filter(row => !row.hidden).length} of ${rows.length} rows`;
  // A long command is scrolled to its offending part.
  const tops = [...document.querySelectorAll("mark")].map(mark => [mark.parentNode, mark.offsetTop]);
  for (const [code, top] of tops) if (top > 60) code.scrollTop = top - 40;
}
form.addEventListener("input", filter);
form.addEventListener("submit", event => event.preventDefault());
for (const link of document.querySelectorAll(".chart a")) {
  link.addEventListener("click", () => {
    form.reset();
    form.elements.rule.value = link.textContent;
    filter();
  });
}
filter();
</script>
</html>
)html";

}  // namespace argvet
