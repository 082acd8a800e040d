#include "front/batch/output/page.hpp"

#include <algorithm>

#include "base/text.hpp"
#include "front/batch/output/page_assets.hpp"
#include "front/batch/output/summary.hpp"
#include "front/common/numbers.hpp"

namespace argvet {
namespace {

constexpr Verdict kStrictestFirst[] = {Verdict::block, Verdict::ask, Verdict::warn, Verdict::allow};

/// Text that stays text, in an element or an attribute. Line breaks and tabs stay; other controls become visible.
std::string escaped(std::string_view text) {
  std::string visible;
  for (std::size_t at = 0; (at = text.find_first_of("\n\t")) != npos; text.remove_prefix(at + 1)) {
    visible += printable(text.substr(0, at)) + text[at];
  }
  std::string html;
  for (const char c : visible + printable(text)) {
    switch (c) {
      case '&': html += "&amp;"; break;
      case '<': html += "&lt;"; break;
      case '>': html += "&gt;"; break;
      case '"': html += "&quot;"; break;
      default: html += c;
    }
  }
  return html;
}

class Page {
 public:
  explicit Page(const Tally& tally) : tally_(tally), html_(kPageHead) {}

  std::string write() {
    write_totals();
    write_chart();
    if (tally_.has_baseline) {
      line({"<h2>Changes</h2><p>", describe_changes(tally_), "</p>"});
      write_table("changes", tally_.changes, "", " → ");
    }
    if (tally_.labelled > 0) {
      line({"<h2>Labels</h2><p>", describe_labels(tally_), "</p>"});
      write_table("misses", tally_.misses, "missed: want ", ", got ");
      write_table("false-alarms", tally_.false_alarms, "false alarm: want ", ", got ");
    }
    write_filter();
    write_table("commands", tally_.by_rule, "", "");
    return html_.append(kPageScript);
  }

 private:
  using Counts = std::array<std::size_t, 4>;

  void line(std::initializer_list<std::string_view> pieces) { html_.append(concat(pieces)) += '\n'; }

  void write_totals() {
    line({"<h1>argvet judged ", counted(tally_.commands, "command"), "</h1><div class=totals>"});
    for (const Verdict verdict : kStrictestFirst) {
      const std::size_t count = tally_.verdicts[static_cast<std::size_t>(verdict)];
      line({"<div class=", name_of(verdict), "><b>", name_of(verdict), "</b><strong>", with_commas(count),
            "</strong><small>", escaped(percentage(count, tally_.commands)), "</small></div>"});
    }
    line({"</div>"});
    if (tally_.broken > 0) line({"<p>", counted(tally_.broken, "record"), " could not be read.</p>"});
  }

  /// How often each rule gave each verdict.
  std::map<std::string_view, Counts> counts_by_rule() const {
    std::map<std::string_view, Counts> rules;
    for (const auto& [key, group] : tally_.by_rule) {
      if (!key.rules.empty()) rules[key.rules][static_cast<std::size_t>(key.verdict)] = group.count;
    }
    return rules;
  }

  void write_chart() {
    const auto by_name = counts_by_rule();
    if (by_name.empty()) return;
    std::vector<std::pair<std::string_view, Counts>> rules(by_name.begin(), by_name.end());
    const auto total = [](const auto& rule) { return rule.second[1] + rule.second[2] + rule.second[3]; };
    std::ranges::stable_sort(rules, std::greater(), total);
    line({"<h2>Verdicts by rule</h2><div class=chart>"});
    for (const auto& [rule, counts] : rules) write_bar(rule, counts, total(rules.front()));
    line({"</div>"});
  }

  void write_bar(std::string_view rule, const Counts& counts, std::size_t longest) {
    constexpr std::size_t kLongestPercent = 75;
    std::string bar;
    std::string caption;
    for (const Verdict verdict : kStrictestFirst) {
      const std::size_t count = counts[static_cast<std::size_t>(verdict)];
      if (count == 0) continue;
      bar += concat({"<i class=", name_of(verdict), " style=\"width:calc(", std::to_string(count * kLongestPercent),
                     "%/", std::to_string(longest), ")\"></i>"});
      append_item(caption, ", ", concat({with_commas(count), " ", name_of(verdict)}));
    }
    line({"<a href=#filter>", escaped(rule), "</a><div>", bar, "<small>", caption, "</small></div>"});
  }

  void write_filter() {
    line({"<h2>Commands</h2><form id=filter><input name=text type=search placeholder=Filter aria-label=Filter>"});
    line({"<select name=verdict aria-label=Verdict><option value=\"\">every verdict"});
    for (const Verdict verdict : kStrictestFirst) line({"<option>", name_of(verdict)});
    line({"</select><select name=rule aria-label=Rule><option value=\"\">every rule"});
    for (const auto& [rule, counts] : counts_by_rule()) line({"<option>", escaped(rule)});
    line({"</select><output name=shown class=note></output></form>"});
  }

  /// A verdict's cell is `lead`, what was expected, `link` and the verdict.
  void write_table(std::string_view id, const Groups& groups, std::string_view lead, std::string_view link) {
    if (groups.empty()) return;
    std::string left_out;
    for (const auto& [key, group] : groups) {
      if (group.unlisted() == 0) continue;
      append_item(left_out, ", ",
                  concat({with_commas(group.unlisted()), " ", name_of(key.verdict), key.rules.empty() ? "" : " ",
                          escaped(key.rules)}));
    }
    if (!left_out.empty()) line({"<p class=note>Left out for size: ", left_out, ".</p>"});
    line({"<div class=rows><table id=", id, "><thead><tr><th>Verdict<th>Rule<th>Command</thead><tbody>"});
    for (const auto* entry : ranked(groups)) {
      const auto& [key, group] = *entry;
      const std::string_view verdict = name_of(key.verdict);
      const std::string start = concat({"<tr class=", verdict, "><td>", lead, escaped(key.expected), link, "<b>",
                                        verdict, "</b><td>", escaped(key.rules), "<td>"});
      for (const Example& example : group.examples) write_row(start, example);
    }
    line({"</tbody></table></div>"});
  }

  void write_row(std::string_view start, const Example& example) {
    const auto& [before, offending, after] = example.text;
    line({start, "<code>", escaped(before), offending.empty() ? "" : concat({"<mark>", escaped(offending), "</mark>"}),
          escaped(after), "</code><p>", escaped(example.why), "</p><small>", escaped(example.place),
          example.count > 1 ? concat({", ", with_commas(example.count), " times"}) : "", "</small></tr>"});
  }

  const Tally& tally_;
  std::string html_;
};

}  // namespace

std::string page_of(const Tally& tally) { return Page(tally).write(); }

}  // namespace argvet
