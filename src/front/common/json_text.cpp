#include "front/common/json_text.hpp"

#include <algorithm>

#include "base/text.hpp"

namespace argvet {
namespace {

constexpr std::string_view kSpace = " \t\r\n";

/// Of two equal keys the last counts.
template <class Children>
auto last_named(const Children& children, std::string_view key) {
  return std::find_if(children.rbegin(), children.rend(), [&](const auto& child) { return child.key == key; }).base() -
         1;
}

}  // namespace

JsonText::JsonText(std::string text)
    : text_(is_blank_settings(text) ? "{}\n" : std::move(text)), value_(parse_settings(text_, false)) {}

void JsonText::append(const Pointer& container, std::string_view key, const Json& item) {
  const Span span = span_of(container);
  const std::vector<Child> children = children_of(span);
  const auto entry = [&](std::string_view gap) {
    const bool own_line = contains(gap, '\n');
    const std::string label = key.empty() ? "" : dump(key) + (own_line ? ": " : ":");
    return concat({gap, label, own_line ? laid_out(item, gap) : dump(item)});
  };
  const std::string_view newline = contains(text_, "\r\n") ? "\r\n" : "\n";
  if (!children.empty()) {
    const Child& last = children.back();
    const bool own_line = text_.rfind('\n', last.start) + 1 > text_.find_last_not_of(kSpace, last.start - 1) + 1;
    splice({last.value.end, last.value.end},
           "," + entry(own_line ? concat({newline, indent_of_line(last.start)}) : ""));
  } else if (container.empty() || contains(trim(text_), '\n')) {
    const std::string closing = concat({newline, indent_of_line(span.start)});
    splice({span.start + 1, span.end - 1}, entry(concat({closing, indent_step()})) + closing);
  } else {
    splice({span.start + 1, span.end - 1}, entry(""));
  }
}

void JsonText::ensure(std::string_view key, const Json& item) {
  if (!value_.contains(key)) append(Pointer(), key, item);
}

void JsonText::replace(const Pointer& place, const Json& item) { splice(span_of(place), dump(item)); }

void JsonText::remove(const Pointer& place) {
  const Span container = span_of(place.parent_pointer());
  const std::vector<Child> children = children_of(container);
  const auto child = last_named(children, place.back());
  if (children.size() == 1) {
    splice({container.start + 1, container.end - 1}, "");
  } else if (child == children.begin()) {
    splice({child->start, (child + 1)->start}, "");
  } else {
    splice({(child - 1)->value.end, child->value.end}, "");
  }
}

Span JsonText::span_of(const Pointer& place) const {
  if (place.empty()) return {text_.find('{'), text_.rfind('}') + 1};
  const std::vector<Child> siblings = children_of(span_of(place.parent_pointer()));
  return last_named(siblings, place.back())->value;
}

// The text has been parsed, so these only find where its parts begin and end.
std::vector<JsonText::Child> JsonText::children_of(Span container) const {
  std::vector<Child> children;
  for (std::size_t at = skip(kSpace, container.start + 1); at < container.end - 1;) {
    Child child{std::to_string(children.size()), at};
    if (text_[container.start] == '{') {
      const std::size_t key_end = end_of_value(at);
      child.key = Json::parse(text_.substr(at, key_end - at));
      at = skip(" \t\r\n:", key_end);
    }
    child.value = {at, end_of_value(at)};
    at = skip(" \t\r\n,", child.value.end);
    children.push_back(std::move(child));
  }
  return children;
}

std::size_t JsonText::end_of_value(std::size_t start) const {
  if (!contains("\"[{", text_[start])) return text_.find_first_of(" \t\r\n,]}", start);
  std::size_t at = start;
  int depth = 0;
  do {
    const char c = text_[at++];
    if (c == '"') {
      while (text_[at] != '"') at += text_[at] == '\\' ? 2 : 1;
      ++at;
    }
    depth += static_cast<int>(contains("[{", c)) - static_cast<int>(contains("]}", c));
  } while (depth > 0);
  return at;
}

std::size_t JsonText::skip(std::string_view characters, std::size_t from) const {
  return text_.find_first_not_of(characters, from);
}

std::string_view JsonText::indent_of_line(std::size_t offset) const {
  const std::size_t start = text_.rfind('\n', offset) + 1;
  return std::string_view(text_).substr(start, skip(" \t", start) - start);
}

std::string_view JsonText::indent_step() const {
  const std::vector<Child> members = children_of(span_of(Pointer()));
  const std::string_view step = members.empty() ? "" : indent_of_line(members.front().start);
  return step.empty() ? "  " : step;
}

/// `line_start` is a line end and the indent that follows it.
std::string JsonText::laid_out(const Json& item, std::string_view line_start) const {
  const std::string_view step = indent_step();
  const std::string plain = item.dump(static_cast<int>(step.size()), step.front());
  return separated(Split(plain, '\n'), line_start);
}

void JsonText::splice(Span span, std::string_view text) {
  text_.replace(span.start, span.size(), text);
  value_ = parse_settings(text_, false);
}

}  // namespace argvet
