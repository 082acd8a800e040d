#include "front/scan/markdown.hpp"

#include <algorithm>
#include <optional>

#include "base/text.hpp"
#include "front/common/encoding.hpp"

namespace argvet {
namespace {

std::string_view skip(std::string_view text, std::string_view characters) {
  return text.substr(std::min(text.find_first_not_of(characters), text.size()));
}

struct Fence {
  /// What its containers put before it: indentation, `>` and list markers.
  std::string_view margin;
  std::string_view marks;
  std::string_view language;

  /// The rest of a line inside the block. None if the line has left a quotation that the block is in.
  std::optional<std::string_view> content_of(std::string_view line) const {
    std::string_view indent = margin;
    for (std::size_t quote = 0; (quote = indent.find('>')) != npos; indent.remove_prefix(quote + 1)) {
      line = skip(line, " \t");
      if (!line.starts_with('>')) return std::nullopt;
      line.remove_prefix(1);
    }
    return line.substr(std::min(indent.size(), line.size() - skip(line, " \t").size()));
  }

  bool is_closed_by(std::string_view content) const {
    content = trim(content);
    return content.starts_with(marks) && content.find_first_not_of(marks.front()) == npos;
  }
};

std::optional<Fence> fence_in(std::string_view line) {
  const std::string_view rest = skip(line, " \t>-*+.)0123456789");
  if (!rest.starts_with("```") && !rest.starts_with("~~~")) return std::nullopt;
  const std::string_view info = skip(rest, rest.substr(0, 1));
  if (rest.front() == '`' && contains(info, '`')) return std::nullopt;
  const std::string_view language = skip(info, " \t{.");
  return Fence{line.substr(0, line.size() - rest.size()), rest.substr(0, rest.size() - info.size()),
               language.substr(0, language.find_first_of(" \t{},:"))};
}

/// What was typed at a prompt such as `$ ` or `dev@box:~$ `.
std::optional<std::string_view> typed_in(std::string_view line) {
  line = skip(line, " \t");
  const std::string_view prompt = line.substr(0, line.find(' '));
  const bool names_host = contains(prompt, '@') && (prompt.ends_with('$') || prompt.ends_with('#'));
  if (prompt.size() == line.size() || !(prompt == "$" || prompt == "%" || names_host)) return std::nullopt;
  return line.substr(prompt.size() + 1);
}

void add_session(Snippet& snippet, std::string_view file, const std::vector<std::string_view>& lines) {
  bool in_command = false;
  bool goes_on = false;
  for (std::string_view line : lines) {
    const auto typed = typed_in(line);
    const bool second_prompt = in_command && line.starts_with("> ");
    in_command = typed || second_prompt || goes_on || line.starts_with("# ");
    if (!in_command) continue;
    snippet.add_line(file, typed.value_or(line.substr(second_prompt ? 2 : 0)));
    goes_on = line.ends_with('\\') || line.ends_with('|') || line.ends_with("&&");
  }
}

/// `<a name>` would be two redirections.
void mask_placeholders(std::string& text) {
  for (std::size_t open = text.find('<'); open != npos; open = text.find('<', open + 1)) {
    if (!is_letter(text[open + 1]) || (open > 0 && text[open - 1] == '<')) continue;
    std::size_t close = open + 1;
    while (is_name_char(text[close]) || contains("-./ ", text[close])) ++close;
    if (text[close] == '>' && text[close - 1] != ' ') text.replace(open, close + 1 - open, close + 1 - open, '_');
  }
}

struct Block {
  Fence fence;
  std::string_view preface;
  std::vector<std::string_view> lines;

  void add_to(std::vector<Snippet>& snippets, std::string_view file) const {
    const FileKind kind = kind_of_language(fence.language);
    const bool is_bare_session = fence.language.empty() && !lines.empty() && trim(lines.front()).starts_with("$ ");
    if (kind != FileKind::script && kind != FileKind::dialect && !is_bare_session &&
        !is_one_of(fence.language, "console|terminal|shell-session|sh-session|shellsession")) {
      return;
    }
    Snippet& snippet = snippets.emplace_back(Snippet{.preface = preface});
    const auto first =
        std::ranges::find_if(lines, [](auto line) { return !trim(line).empty() && !trim(line).starts_with('#'); });
    const bool prompted = kind == FileKind::other
                              ? std::ranges::any_of(lines, [](auto line) { return typed_in(line).has_value(); })
                              : first != lines.end() && typed_in(*first);
    if (prompted) {
      add_session(snippet, file, lines);
    } else {
      for (const std::string_view line : lines) snippet.add_line(file, typed_in(line).value_or(line));
    }
    mask_placeholders(snippet.text);
    // Whoever reads a page takes a no-break space for a space.
    for (std::size_t at = 0; (at = snippet.text.find("\u00a0", at)) != npos;) snippet.text.replace(at, 2, "  ");
  }
};

}  // namespace

std::vector<Snippet> shell_blocks_in(std::string_view file) {
  std::vector<Snippet> snippets;
  std::optional<Block> block;
  std::string_view previous;
  for (const std::string_view raw : Split(without_byte_order_mark(file), '\n')) {
    const std::string_view line = without_carriage_return(raw);
    if (!block) {
      if (const auto fence = fence_in(line)) block = Block{*fence, previous};
    } else if (const auto content = block->fence.content_of(line); content && !block->fence.is_closed_by(*content)) {
      block->lines.push_back(*content);
    } else {
      block->add_to(snippets, file);
      block.reset();
    }
    if (!trim(line).empty()) previous = line;
  }
  if (block) block->add_to(snippets, file);
  return snippets;
}

}  // namespace argvet
