#include "front/scan/markdown.hpp"

#include <md4c.h>

#include <algorithm>
#include <functional>
#include <new>
#include <optional>
#include <utility>

#include "base/text.hpp"
#include "front/common/encoding.hpp"

namespace argvet {
namespace {

struct FencedBlock {
  std::string language;
  /// A backtick or a tilde.
  char fence = 0;
  /// Views into the file, without what its lists and quotations put before each line.
  std::vector<std::string_view> lines;
};

/// Collects the fenced blocks from md4c's callbacks. md4c gives no offsets, but its text points into the file.
class FenceCollector {
 public:
  explicit FenceCollector(std::string_view text) : text_(text) {}

  std::vector<FencedBlock> collect() {
    constexpr auto kSkipSpan = [](MD_SPANTYPE, void*, void*) { return 0; };
    // With these flags a fence counts at any depth of indentation and inside tags, as MDX and MkDocs have it.
    const MD_PARSER parser{.flags = MD_FLAG_NOHTML | MD_FLAG_NOINDENTEDCODEBLOCKS,
                           .enter_block = enter_block,
                           .leave_block = leave_block,
                           .enter_span = kSkipSpan,
                           .leave_span = kSkipSpan,
                           .text = on_text};
    if (md_parse(text_.data(), static_cast<MD_SIZE>(text_.size()), &parser, this) != 0) throw std::bad_alloc();
    return std::move(blocks_);
  }

 private:
  static int enter_block(MD_BLOCKTYPE type, void* detail, void* self) {
    if (type != MD_BLOCK_CODE) return 0;
    const auto& code = *static_cast<const MD_BLOCK_CODE_DETAIL*>(detail);
    const std::string_view language = trim_start({code.info.text, code.info.size}, " \t{.");
    auto& collector = *static_cast<FenceCollector*>(self);
    collector.blocks_.push_back({std::string(language.substr(0, language.find_first_of(" \t{},:"))), code.fence_char});
    collector.in_block_ = true;
    return 0;
  }

  static int leave_block(MD_BLOCKTYPE /*type*/, void* /*detail*/, void* self) {
    static_cast<FenceCollector*>(self)->in_block_ = false;
    return 0;
  }

  static int on_text(MD_TEXTTYPE type, const MD_CHAR* text, MD_SIZE size, void* self) {
    auto& collector = *static_cast<FenceCollector*>(self);
    if (collector.in_block_ && type == MD_TEXT_CODE) collector.add({text, size});
    return 0;
  }

  /// A line comes as made-up spaces for its indentation, its own text, and a made-up newline.
  void add(std::string_view piece) {
    const std::less<> before;
    if (!before(piece.data(), text_.data()) && before(piece.data(), text_.data() + text_.size())) {
      const auto start = offset_in(text_, piece);
      line_ = Span{line_ ? line_->start : start_of_indentation(start), start + piece.size()};
    } else if (piece == "\n") {
      end_line();
    } else {
      indentation_ += piece.size();
    }
  }

  /// The file's own indentation is kept, since `<<-` strips tabs and no spaces.
  std::size_t start_of_indentation(std::size_t start) const {
    constexpr std::size_t kTabWidth = 4;
    for (std::size_t width = 0; width < indentation_ && start > 0 && contains(" \t", text_[start - 1]);) {
      width += text_[--start] == '\t' ? kTabWidth : 1;
    }
    return start;
  }

  void end_line() {
    std::vector<std::string_view>& lines = blocks_.back().lines;
    if (line_) {
      lines.push_back(line_->of(text_));
    } else if (!lines.empty()) {
      lines.push_back(lines.back().substr(lines.back().size()));
    }
    line_.reset();
    indentation_ = 0;
  }

  std::string_view text_;
  std::vector<FencedBlock> blocks_;
  bool in_block_ = false;
  std::optional<Span> line_;
  std::size_t indentation_ = 0;
};

/// The last line above the block's opening fence that is not blank.
std::string_view line_before(const FencedBlock& block, std::string_view file) {
  std::string_view above = file.substr(0, offset_in(file, block.lines.front()));
  above = above.substr(0, above.rfind(std::string(3, block.fence)));
  above = trim(above.substr(0, above.rfind('\n') + 1));
  return above.substr(above.rfind('\n') + 1);
}

/// What was typed at a prompt such as `$ ` or `dev@box:~$ `.
std::optional<std::string_view> typed_in(std::string_view line) {
  line = trim_start(line);
  const std::string_view prompt = line.substr(0, line.find(' '));
  const bool names_host = contains(prompt, '@') && (prompt.ends_with('$') || prompt.ends_with('#'));
  if (prompt.size() == line.size() || !(prompt == "$" || prompt == "%" || names_host)) return std::nullopt;
  return line.substr(prompt.size() + 1);
}

void add_session(Snippet& snippet, std::string_view file, const std::vector<std::string_view>& lines) {
  bool in_command = false;
  bool continued = false;
  for (std::string_view line : lines) {
    const auto typed = typed_in(line);
    const bool second_prompt = in_command && line.starts_with("> ");
    in_command = typed || second_prompt || continued || line.starts_with("# ");
    if (!in_command) continue;
    snippet.add_line(file, typed.value_or(line.substr(second_prompt ? 2 : 0)));
    continued = line.ends_with('\\') || line.ends_with('|') || line.ends_with("&&");
  }
}

/// Makes a plain word of `<a name>`, which bash would read as two redirections.
void mask_placeholders(std::string& text) {
  for (std::size_t open = text.find('<'); open != npos; open = text.find('<', open + 1)) {
    if (!is_letter(text[open + 1]) || (open > 0 && text[open - 1] == '<')) continue;
    std::size_t close = open + 1;
    while (is_name_char(text[close]) || contains("-./ ", text[close])) ++close;
    if (text[close] == '>' && text[close - 1] != ' ') text.replace(open, close + 1 - open, close + 1 - open, '_');
  }
}

bool holds_shell(const FencedBlock& block) {
  if (block.lines.empty()) return false;
  const FileKind kind = kind_of_language(block.language);
  return kind == FileKind::script || kind == FileKind::dialect ||
         is_one_of(block.language, "console|terminal|shell-session|sh-session|shellsession") ||
         (block.language.empty() && trim(block.lines.front()).starts_with("$ "));
}

/// Whether the block shows a session, with prompts and output.
bool has_prompts(const FencedBlock& block) {
  if (kind_of_language(block.language) == FileKind::other) {
    return std::ranges::any_of(block.lines, [](auto line) { return typed_in(line).has_value(); });
  }
  const auto first =
      std::ranges::find_if(block.lines, [](auto line) { return !trim(line).empty() && !trim(line).starts_with('#'); });
  return first != block.lines.end() && typed_in(*first);
}

Snippet snippet_of(const FencedBlock& block, std::string_view file) {
  Snippet snippet{.line_before = line_before(block, file)};
  if (has_prompts(block)) {
    add_session(snippet, file, block.lines);
  } else {
    for (const std::string_view line : block.lines) snippet.add_line(file, typed_in(line).value_or(line));
  }
  mask_placeholders(snippet.text);
  // A no-break space looks like a space, and is meant as one.
  for (std::size_t at = 0; (at = snippet.text.find("\u00a0", at)) != npos;) snippet.text.replace(at, 2, "  ");
  return snippet;
}

}  // namespace

std::vector<Snippet> shell_blocks_in(std::string_view file) {
  std::vector<Snippet> snippets;
  for (const FencedBlock& block : FenceCollector(without_byte_order_mark(file)).collect()) {
    if (holds_shell(block)) snippets.push_back(snippet_of(block, file));
  }
  return snippets;
}

}  // namespace argvet
