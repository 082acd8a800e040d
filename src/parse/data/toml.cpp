#include <algorithm>
#include <vector>

#include "base/text.hpp"
#include "base/toml.hpp"
#include "parse/data/data.hpp"

namespace argvet {
namespace {

class TomlConverter {
 public:
  TomlConverter(std::string_view text, Budget& budget) : text_(text), budget_(budget) {
    for (std::size_t at = 0; at <= text.size(); at = lines_.back().end + 1) lines_.push_back(line_from(text, at));
  }

  /// `number` counts from 1.
  Span line(std::size_t number) const { return lines_[std::clamp<std::size_t>(number, 1, lines_.size()) - 1]; }

  DataNode convert(const toml::node& node) {
    const Budget::Level level(budget_, line(node.source().begin.line));
    DataNode converted{.kind = DataNode::Kind::scalar};
    if (const toml::table* table = node.as_table()) {
      converted.kind = DataNode::Kind::table;
      for (const auto& [key, value] : *table) converted.items.emplace_back(convert(value)).key = key.str();
    } else if (const toml::array* array = node.as_array()) {
      converted.kind = DataNode::Kind::list;
      for (const toml::node& element : *array) converted.items.push_back(convert(element));
    } else {
      const std::string text = text_of(node);
      std::size_t number = first_line_of(node);
      for (std::size_t at = 0, size = 0; at < text.size(); at += size, ++number) {
        Span source = line(std::min<std::size_t>(number, node.source().end.line));
        if (number == node.source().begin.line)
          source.start = std::min<std::size_t>(source.start + std::max(node.source().begin.column, 1U) - 1, source.end);
        size = line_from(text, at).size() + 1;
        add_line(converted.scalar, std::string_view(text).substr(at, size), source);
      }
    }
    return converted;
  }

 private:
  /// A line of a value leads to its own bytes within `source`, or, if it has escapes, to the start of that.
  void add_line(MappedText& value, std::string_view piece, Span source) {
    const std::string_view bare = piece.substr(0, piece.find('\n'));
    const std::size_t at = bare.empty() ? npos : source.of(text_).find(bare);
    budget_.spend_on_text(std::min(at, source.size()), source);
    if (at == npos) return value.append(piece, {source.start, source.start});
    value.copy(text_, {source.start + at, source.start + at + bare.size()});
    if (bare.size() < piece.size()) value.append_made_up("\n");
  }

  static std::string text_of(const toml::node& node) {
    if (const auto* flag = node.as_boolean()) return flag->get() ? "true" : "false";
    if (const auto* number = node.as_integer()) return std::to_string(number->get());
    return node.value_or(std::string());
  }

  /// A string in triple quotes starts on the next line if nothing follows the quotes.
  std::size_t first_line_of(const toml::node& node) const {
    const toml::source_region& region = node.source();
    const Span first = line(region.begin.line);
    const std::string_view text = first.of(text_);
    const bool starts_below =
        region.end.line > region.begin.line && (text.ends_with("'''") || text.ends_with(R"(""")"));
    return region.begin.line + (starts_below ? 1 : 0);
  }

  std::string_view text_;
  Budget& budget_;
  std::vector<Span> lines_;
};

}  // namespace

DataNode read_toml(std::string_view text, Budget& budget) {
  // toml++ recurses without a limit over the tables that one dotted key makes.
  constexpr std::size_t kMostDotsInLine = 1000;
  budget.spend_on_text(text.size() * 16, {});
  TomlConverter converter(text, budget);
  for (const std::string_view line : Split(text, '\n')) {
    if (static_cast<std::size_t>(std::ranges::count(line, '.')) <= kMostDotsInLine) continue;
    const auto start = offset_in(text, line);
    throw Unreadable(Unreadable::kTooComplex, "A line of TOML has more than 1,000 dots.", {start, start});
  }
  try {
    return converter.convert(toml::parse(text));
  } catch (const toml::parse_error& error) {
    const toml::source_position place = error.source().begin;
    const Span line = converter.line(place.line);
    const std::size_t at = line.start + std::min<std::size_t>(std::max(place.column, 1U) - 1, line.size());
    throw Unreadable(Unreadable::kUnparsable, "It is not valid TOML", {at, at});
  }
}

}  // namespace argvet
