#include "parse/tasks/template.hpp"

#include "base/text.hpp"

namespace argvet::tasks {
namespace {

struct TemplateTag {
  Span span;
  /// Without the braces, and the dashes that trim white space.
  std::string_view content;
  bool is_statement = false;

  std::string_view keyword() const { return content.substr(0, content.find_first_of(" \t\n(")); }
  bool opens_block() const { return is_one_of(keyword(), "if|range|with|for|define|block|raw"); }
  bool closes_block() const { return is_one_of(keyword(), "end|endif|endfor|endraw"); }
};

std::optional<TemplateTag> next_tag(std::string_view text, std::size_t start) {
  for (std::size_t open = start; (open = text.find('{', open)) != npos && open + 1 < text.size(); ++open) {
    const bool is_statement = text.substr(open).starts_with("{% ") || text.substr(open).starts_with("{%-");
    if (!is_statement && text[open + 1] != '{') continue;
    const std::size_t close = text.find(is_statement ? "%}" : "}}", open + 2);
    if (close == npos) break;
    std::string_view content = text.substr(open + 2, close - open - 2);
    content.remove_prefix(content.starts_with('-') ? 1 : 0);
    content.remove_suffix(content.ends_with('-') ? 1 : 0);
    return TemplateTag{{open, close + 2}, trim(content), is_statement};
  }
  return std::nullopt;
}

std::size_t end_of_block(std::string_view text, std::size_t start) {
  for (std::size_t depth = 1; const std::optional<TemplateTag> tag = next_tag(text, start);) {
    start = tag->span.end;
    if (tag->opens_block()) ++depth;
    if (tag->closes_block() && --depth == 0) return start;
  }
  return text.size();
}

}  // namespace

MappedText rendered(const MappedText& source, const TemplateValues& value_of, Budget& budget) {
  budget.spend_on_text(source.text.size() * 8, {});
  MappedText result;
  std::size_t at = 0;
  while (const std::optional<TemplateTag> tag = next_tag(source.text, at)) {
    result.copy(source, {at, tag->span.start});
    at = tag->opens_block() ? end_of_block(source.text, tag->span.end) : tag->span.end;
    const bool is_silent = tag->is_statement || tag->content.starts_with("/*");
    const std::string value = tag->opens_block() ? unknown_value() : is_silent ? "" : value_of(tag->content);
    budget.spend_on_text(value.size() * 4, {});
    result.append(value, source.origin_of({tag->span.start, at}));
  }
  result.copy(source, {at, source.text.size()});
  return result;
}

MappedText with_expressions_replaced(const MappedText& source, std::string_view open, std::string_view value) {
  MappedText result;
  std::size_t at = 0;
  for (std::size_t start = 0, end = 0; (start = source.text.find(open, at)) != npos; at = end + 2) {
    if ((end = source.text.find("}}", start)) == npos) break;
    result.copy(source, {at, start});
    result.append(value, source.origin_of({start, end + 2}));
  }
  result.copy(source, {at, source.text.size()});
  return result;
}

}  // namespace argvet::tasks
