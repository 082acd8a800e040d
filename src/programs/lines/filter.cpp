#include "programs/lines/filter.hpp"

#include <utility>

namespace argvet::lines {
namespace {

/// Whether `position` is in a list such as "1,3-5,7-".
bool is_listed(std::size_t position, std::string_view list) {
  for (const std::string_view range : Split(list, ',')) {
    const std::size_t dash = range.find('-');
    const std::string_view first = range.substr(0, dash);
    const std::string_view last = range.substr(dash + 1);
    if ((first.empty() || position >= fixed_number(first)) && (last.empty() || position <= fixed_number(last)))
      return true;
  }
  return false;
}

Text cut_output(const Filter& cut, const Text& input) {
  allow_only(cut, "-b|-c|-d|--delimiter|-f|--fields|-s");
  const std::string_view list = fixed_text(cut.args.value("-f|--fields|-b|-c"));
  const bool by_fields = cut.args.has("-f|--fields");
  const std::string_view delimiter =
      cut.args.has("-d|--delimiter") ? fixed_text(cut.args.value("-d|--delimiter")) : "\t";
  Text output{{}, input.is_sample, input.is_numbered && !cut.args.has("-s")};
  for (const Line& line : input.lines) {
    cut.budget.spend(line.size() * (1 + cost::match(list.size())), {});
    const std::string bytes = bytes_of(line);
    if (by_fields && !contains(bytes, delimiter)) {
      if (!cut.args.has("-s") || input.is_sample) output.lines.push_back(line);
      continue;
    }
    Line& kept = output.lines.emplace_back();
    std::size_t field = 1;
    bool follows_field = by_fields && is_listed(field, list);
    for (std::size_t at = 0; at < line.size(); ++at) {
      const bool is_delimiter = by_fields && contains(delimiter, bytes[at]);
      if (is_delimiter) ++field;
      if (!is_listed(by_fields ? field : at + 1, list)) continue;
      if (!is_delimiter || std::exchange(follows_field, true)) kept += line[at];
    }
  }
  return output;
}

/// The bytes that a set of `tr` stands for, in order. None of them is a line's end.
std::string bytes_in_set(std::string_view written) {
  constexpr std::pair<std::string_view, std::string_view> kClasses[] = {
      {"[:upper:]", "A-Z"}, {"[:lower:]", "a-z"}, {"[:digit:]", "0-9"}, {"[:alpha:]", "A-Za-z"}};
  for (const auto& [name, ranges] : kClasses) {
    if (written == name) written = ranges;
  }
  if (written.empty() || std::ranges::any_of(written, [](char c) { return c < ' ' || c > '~' || contains("\\[", c); }))
    throw NotFollowed{};
  std::string bytes;
  for (std::size_t at = 0; at < written.size(); ++at) {
    const char first = written[at];
    if (at + 2 < written.size() && written[at + 1] == '-') at += 2;
    if (written[at] < first) throw NotFollowed{};
    for (char c = first; c <= written[at] && c <= '~'; ++c) bytes += c;
  }
  return bytes;
}

Text tr_output(const Filter& tr, const Text& input) {
  allow_only(tr, "-d|--delete");
  const bool deletes = !tr.args.options.empty();
  if (tr.args.operands.size() != (deletes ? 1 : 2) || input.is_sample) throw NotFollowed{};
  const std::string from = bytes_in_set(fixed_text(&tr.args.operands.front()));
  const std::string to = bytes_in_set(fixed_text(&tr.args.operands.back()));
  Text output{{}, false, input.is_numbered};
  for (const Line& line : input.lines) {
    tr.budget.spend(line.size() * (1 + cost::match(from.size())), {});
    Line& changed = output.lines.emplace_back();
    for (const char16_t unit : line) {
      const std::size_t place = from.rfind(static_cast<char>(unit & 0xff));
      if (place == npos) changed += unit;
      if (place != npos && !deletes) changed += marked({&to[std::min(place, to.size() - 1)], 1}, mark_of(unit));
    }
  }
  return output;
}

/// `head` and `tail`.
Text end_output(const Filter& filter, const Text& input) {
  const Word* bytes = filter.args.value("-c|--bytes");
  if (bytes != nullptr && filter.name == "head" && is_digits(bytes->text) && !input.is_sample) {
    Text starts{input.lines, false, false};
    for (Line& line : starts.lines) line.resize(std::min(line.size(), fixed_number(bytes->text)));
    return starts;
  }
  std::string count(filter.args.has("-n|--lines") ? fixed_text(filter.args.value("-n|--lines")) : "");
  for (const Option& option : filter.args.options) {
    // The digits of `-25` are taken for a cluster.
    if (is_digits(option.name.substr(1))) count += option.name.substr(1);
  }
  const bool is_counted = !filter.args.has("-c|--bytes|-r") && (count.empty() || is_digits(count));
  if (!is_counted || input.by_number(true) == Answer::maybe) return {input.lines, input.is_sample, false};
  const auto size = static_cast<std::ptrdiff_t>(std::min(count.empty() ? 10 : fixed_number(count), input.lines.size()));
  const auto first = filter.name == "head" ? input.lines.begin() : input.lines.end() - size;
  return {{first, first + size}};
}

/// `cat`, `sort` and the like.
Text whole_lines(const Filter& filter, const Text& input) {
  if (filter.args.has("-n|-b|-c|--count|--number") && filter.name != "sort") throw NotFollowed{};
  return {input.lines, input.is_sample, input.is_numbered && filter.name == "cat"};
}

/// Only a program that ends by listing keys or counting is followed.
Text jq_output(const Filter& jq, const Text& /*input*/) {
  const std::string_view program = fixed_text(jq.args.operands.empty() ? nullptr : jq.args.operands.data());
  if (contains(program, ',') || !is_one_of(trim(program.substr(program.rfind('|') + 1)), "keys|keys[]|length"))
    throw NotFollowed{};
  return {};
}

struct FollowedFilter {
  std::string_view families;
  Text (*output)(const Filter&, const Text&);
};

constexpr FollowedFilter kFollowedFilters[] = {
    {"grep|rg", grep_output}, {"sed", sed_output}, {"awk", awk_output},  {"cut", cut_output},
    {"tr", tr_output},        {"jq", jq_output},   {"head", end_output}, {"cat|sort|uniq|tac|tee", whole_lines},
};

}  // namespace

std::optional<Text> output_of(const Filter& filter, const Text& input) {
  try {
    filter.budget.spend(cost::kRecord * input.lines.size(), {});
    for (const FollowedFilter& followed : kFollowedFilters) {
      if (is_one_of(filter.program.family(), followed.families) && !filter.args.has_unread_word)
        return followed.output(filter, input);
    }
    return std::nullopt;
  } catch (const NotFollowed&) {
    return std::nullopt;
  } catch (const Unreadable&) {
    return std::nullopt;
  }
}

std::string_view fixed_text(const Word* word) {
  // A shell pattern that matches no file stays as it is.
  if (word == nullptr || word->has(Part::Kind::unknown)) throw NotFollowed{};
  return word->text;
}

std::size_t fixed_number(std::string_view digits) {
  const std::optional<std::int64_t> number = is_digits(digits) ? parse_integer(digits) : std::nullopt;
  if (!number) throw NotFollowed{};
  return static_cast<std::size_t>(*number);
}

void allow_only(const Filter& filter, std::string_view options) {
  if (!filter.args.has_only(options)) throw NotFollowed{};
}

}  // namespace argvet::lines
