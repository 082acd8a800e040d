#include "front/batch/output/tally.hpp"

#include <algorithm>

#include "base/text.hpp"
#include "front/batch/input/corpus.hpp"
#include "front/common/redact.hpp"
#include "front/scan/formats.hpp"

namespace argvet {
namespace {

constexpr std::size_t kMostWhyBytes = 600;

/// The end of `text`, as `shortened` gives the start.
std::string ending(std::string_view text, std::size_t most_bytes) {
  if (text.size() <= most_bytes) return std::string(text);
  text.remove_prefix(text.size() - most_bytes);
  while (!text.empty() && continues_character(text.front())) text.remove_prefix(1);
  return concat({"…", text});
}

Excerpt excerpt(std::string_view before, std::string_view offending, std::string_view after, std::size_t most_bytes) {
  const std::size_t spare = most_bytes - std::min(offending.size(), most_bytes);
  const std::size_t for_before = std::min(before.size(), spare - std::min(after.size(), spare / 2));
  return {ending(before, for_before), shortened(offending, most_bytes),
          offending.size() > most_bytes ? "" : shortened(after, spare - for_before)};
}

/// A judged command that is being added to its groups.
struct Entry {
  std::string_view file;
  const Judged& item;
  std::size_t example_bytes;
  std::span<const NamedProgram> programs;

  /// Returns whether it became a new example.
  bool add_to(Group& group, const Finding* finding, bool has_room) const {
    ++group.count;
    if (!has_room && group.examples.empty()) return false;
    const std::uint64_t key = key_of(item.record);
    if (const auto known = group.places.find(key); known != group.places.end()) {
      ++group.examples[known->second].count;
      return false;
    }
    if (!has_room) return false;
    group.places.emplace(key, group.examples.size());
    const Span span = finding != nullptr ? finding->command.span : Span();
    const Credentials credentials(item.record.command, ShellKind::bash, programs);
    Example& example =
        group.examples.emplace_back(Example{excerpt(credentials.redacted({0, span.start}), credentials.redacted(span),
                                                    credentials.redacted({span.end, npos}), example_bytes)});
    example.place = place_of(file, item.record.line);
    if (finding != nullptr) example.why = shortened(credentials.hidden_in(message_of(*finding)), kMostWhyBytes);
    return true;
  }
};

std::string deciding_rules(const Report& report) {
  return separated(outcome_of(report.verdict, report.findings).rules, ", ");
}

void add_by_rule(Tally& tally, const Entry& entry) {
  const auto add = [&](GroupKey key, const Finding* finding) {
    Group& group = tally.by_rule[std::move(key)];
    entry.add_to(group, finding, group.examples.size() < tally.capacity.examples_per_rule);
  };
  std::map<std::string_view, const Finding*> strictest;
  for (const Finding& finding : entry.item.report.findings) {
    const Finding*& kept = strictest[finding.rule];
    if (kept == nullptr || finding.verdict > kept->verdict) kept = &finding;
  }
  for (const auto& [rule, finding] : strictest) add({finding->rule, finding->verdict}, finding);
  if (strictest.empty()) add({}, nullptr);
}

void list(Tally& tally, Groups& groups, const Entry& entry, std::string rules, std::string_view expected) {
  const Report& report = entry.item.report;
  const auto finding = std::ranges::find(report.findings, report.verdict, &Finding::verdict);
  Group& group = groups[{std::move(rules), report.verdict, std::string(expected)}];
  if (entry.add_to(group, finding == report.findings.end() ? nullptr : &*finding, tally.capacity.listed > 0)) {
    --tally.capacity.listed;
  }
}

/// A change belongs to the rules behind the stricter of its two verdicts.
void add_change(Tally& tally, const Entry& entry) {
  const PastResult& before = *entry.item.before;
  const bool stricter = entry.item.report.verdict > before.verdict;
  ++(stricter ? tally.stricter : tally.looser);
  list(tally, tally.changes, entry, stricter ? deciding_rules(entry.item.report) : separated(before.rules, ", "),
       name_of(before.verdict));
}

}  // namespace

Excerpt Excerpt::within(std::size_t most_bytes) const { return excerpt(before, offending, after, most_bytes); }

void Tally::add(std::string_view file, const Judged& item) {
  const Entry entry{file, item, capacity.example_bytes, programs};
  ++commands;
  if (item.gap) proved = proved.value_or(0) + (item.gap->empty() ? 1 : 0);
  ++verdicts[static_cast<std::size_t>(item.report.verdict)];
  add_by_rule(*this, entry);
  if (has_baseline && item.before == nullptr) ++unknown;
  if (item.changed()) add_change(*this, entry);
  if (item.grade != Grade::unlabelled) ++labelled;
  if (item.grade == Grade::miss || item.grade == Grade::false_alarm) {
    list(*this, item.grade == Grade::miss ? misses : false_alarms, entry, deciding_rules(item.report),
         trim(concat({item.record.want, " ", item.record.rule})));
  }
}

std::size_t Group::unlisted() const {
  std::size_t rest = count;
  for (const Example& example : examples) rest -= example.count;
  return rest;
}

std::size_t count_of(const Groups& groups) {
  std::size_t count = 0;
  for (const auto& [key, group] : groups) count += group.count;
  return count;
}

std::vector<const Groups::value_type*> ranked(const Groups& groups) {
  std::vector<const Groups::value_type*> order;
  for (const auto& group : groups) order.push_back(&group);
  std::stable_sort(order.begin(), order.end(), [](const auto* left, const auto* right) {
    return std::pair(left->first.verdict, left->second.count) > std::pair(right->first.verdict, right->second.count);
  });
  return order;
}

}  // namespace argvet
