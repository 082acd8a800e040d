#include "expand/held_parts.hpp"

#include <algorithm>
#include <iterator>

namespace argvet {
namespace {

/// Whether `text` goes on from the start of a name to an array's value, as in `eval "$name=(a b)"`.
bool ends_array_name(std::string_view text) {
  text.remove_prefix(leading_name(text).size());
  return text.starts_with("=(") || text.starts_with("+=(");
}

}  // namespace

std::string_view HeldParts::as_script(const Word& word, SourceMap& map) {
  std::string text;
  for (const Part& part : word.parts) {
    const std::size_t start = text.size();
    if (part.kind == Part::Kind::unknown && &part != &word.parts.back() && ends_array_name((&part + 1)->text)) {
      // Only a name can stand there, and a marker is none.
      text += "_unknown";
    } else if (part.kind == Part::Kind::unknown) {
      text += '\0' + std::to_string(parts_.size()) + '\0';
      parts_.push_back(part);
    } else {
      // A shell drops the NUL bytes in what it reads.
      std::remove_copy(part.text.begin(), part.text.end(), std::back_inserter(text), '\0');
    }
    map.append(text.size() - start, part.span);
  }
  return arena_.keep_text(text);
}

const Part* HeldParts::take(std::string_view& text) const {
  const std::size_t end = text.find('\0', 1);
  const auto number = end == npos ? std::nullopt : parse_integer(text.substr(1, end - 1));
  const bool whole = number && static_cast<std::size_t>(*number) < parts_.size();
  text.remove_prefix(whole ? end + 1 : 1);
  return whole ? &parts_[static_cast<std::size_t>(*number)] : nullptr;
}

std::string_view HeldParts::shown(std::string_view text) const {
  if (parts_.empty() || !contains(text, '\0')) return text;
  std::string whole;
  for (std::size_t marker; (marker = text.find('\0')) != npos;) {
    whole += text.substr(0, marker);
    text.remove_prefix(marker);
    if (const Part* part = take(text)) whole += part->text;
  }
  return arena_.join({whole, text});
}

}  // namespace argvet
