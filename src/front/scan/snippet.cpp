#include "front/scan/snippet.hpp"

#include <algorithm>

#include "base/text.hpp"
#include "front/common/encoding.hpp"
#include "front/scan/markdown.hpp"

namespace argvet {

void Snippet::add_line(std::string_view file, std::string_view line) {
  const auto start = offset_in(file, line);
  const std::size_t end = start + line.size();
  const std::size_t ending = file.substr(end).starts_with("\r\n") ? 2 : 1;
  text.append(line) += '\n';
  map.append(line.size(), {start, end});
  map.append(1, {end, std::min(end + ending, file.size())});
}

std::vector<Snippet> snippets_in(std::string_view file, FileKind kind) {
  if (kind == FileKind::markdown) return shell_blocks_in(file);
  std::vector<Snippet> snippets;
  if (kind != FileKind::script && kind != FileKind::dialect) return snippets;
  Snippet& script = snippets.emplace_back(Snippet{.must_parse = kind == FileKind::script});
  for (const std::string_view line : Split(without_byte_order_mark(file), '\n')) {
    script.add_line(file, without_carriage_return(line));
  }
  return snippets;
}

}  // namespace argvet
