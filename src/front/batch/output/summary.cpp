#include "front/batch/output/summary.hpp"

#include <algorithm>

#include "base/text.hpp"
#include "front/common/numbers.hpp"

namespace argvet {
namespace {

std::string right_aligned(const std::string& text, std::size_t width) {
  return std::string(width - std::min(width, text.size()), ' ') + text;
}

class Summary {
 public:
  Summary(const Tally& tally, const Palette& palette) : tally_(tally), palette_(palette) {}

  std::string write() {
    write_verdicts();
    if (tally_.has_baseline) {
      write_changes();
    } else {
      write_rules();
    }
    if (tally_.labelled > 0) write_labels();
    if (tally_.proved) write_proofs(*tally_.proved);
    if (tally_.broken > 0) line({"\n", counted(tally_.broken, "record"), " could not be read."});
    return std::move(text_);
  }

 private:
  void line(std::initializer_list<std::string_view> pieces) { text_.append(concat(pieces)) += '\n'; }
  std::string word(Verdict verdict) const { return palette_.verdict(verdict, name_of(verdict)); }

  void write_verdicts() {
    line({palette_.bold(counted(tally_.commands, "command"))});
    if (tally_.commands == 0) return;
    const std::size_t width = with_commas(tally_.commands).size() + 7;
    for (const Verdict verdict : {Verdict::allow, Verdict::warn, Verdict::ask, Verdict::block}) {
      const std::size_t count = tally_.verdicts[static_cast<std::size_t>(verdict)];
      line({"  ", word(verdict), right_aligned(with_commas(count), width - name_of(verdict).size()),
            right_aligned(percentage(count, tally_.commands), 8)});
    }
  }

  void write_example(const Example& example, Verdict verdict) {
    const auto [before, offending, after] = example.text.within(kSummaryCapacity.example_bytes);
    const std::string times = example.count > 1 ? concat({", ", with_commas(example.count), " times"}) : "";
    line({"    ", printable(before), offending.empty() ? "" : palette_.verdict(verdict, printable(offending)),
          printable(after), "  ", palette_.dim(concat({"(", printable(example.place), times, ")"}))});
  }

  void write_all_of(const GroupKey& key, const Group& group) {
    for (const Example& example : group.examples) write_example(example, key.verdict);
    if (group.unlisted() > 0) line({"    and ", with_commas(group.unlisted()), " more: see --format jsonl"});
  }

  void write_rules() {
    for (const auto* entry : ranked(tally_.by_rule)) {
      const auto& [key, group] = *entry;
      if (key.rules.empty()) continue;
      line({"\n", word(key.verdict), " ", palette_.bold(printable(key.rules)), ": ", counted(group.count, "command")});
      const std::size_t shown = std::min(kSummaryCapacity.examples_per_rule, group.examples.size());
      for (const Example& example : std::span(group.examples).first(shown)) write_example(example, key.verdict);
    }
  }

  void write_changes() {
    line({"\n", palette_.bold(describe_changes(tally_))});
    for (const auto& [key, group] : tally_.changes) {
      line({"\n", palette_.bold(printable(key.rules)), ": ", key.expected, " → ", word(key.verdict), ", ",
            counted(group.count, "command")});
      write_all_of(key, group);
    }
  }

  void write_proofs(std::size_t proved) {
    line({"\n",
          palette_.bold(concat({"`argvet install --skip-prompts` would have saved up to ", counted(proved, "prompt")})),
          " in Claude Code: ", percentage(proved, tally_.commands), " of the commands are proved harmless."});
    line(
        {"That was judged without a workspace, so links, secrets in folders, git's settings and your own rules were "
         "not "
         "looked at. Claude Code runs the simplest of them unasked anyway."});
  }

  void write_labels() {
    line({"\n", palette_.bold(describe_labels(tally_))});
    for (const auto& [kind, groups] : {std::pair("miss", &tally_.misses), {"false alarm", &tally_.false_alarms}}) {
      for (const auto& [key, group] : *groups) {
        line({"\n", palette_.bold(kind), ": want ", printable(key.expected), ", got ", word(key.verdict),
              key.rules.empty() ? "" : " ", printable(key.rules)});
        write_all_of(key, group);
      }
    }
  }

  const Tally& tally_;
  const Palette& palette_;
  std::string text_;
};

}  // namespace

std::string summary_of(const Tally& tally, const Palette& palette) { return Summary(tally, palette).write(); }

std::string describe_changes(const Tally& tally) {
  const std::size_t changed = tally.stricter + tally.looser;
  const std::string text = changed == 0
                               ? "No verdict changed."
                               : concat({counted(changed, "verdict"), " changed: ", with_commas(tally.stricter),
                                         " stricter, ", with_commas(tally.looser), " looser."});
  return tally.unknown == 0 ? text : concat({text, " The baseline lacks ", counted(tally.unknown, "command"), "."});
}

std::string describe_labels(const Tally& tally) {
  return concat({counted(tally.labelled, "labelled command"), ": ", counted(count_of(tally.misses), "miss", "es"), ", ",
                 counted(count_of(tally.false_alarms), "false alarm"), "."});
}

}  // namespace argvet
