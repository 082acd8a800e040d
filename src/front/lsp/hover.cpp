#include "front/lsp/hover.hpp"

#include <algorithm>

#include "base/text.hpp"
#include "expand/braces.hpp"
#include "front/common/numbers.hpp"
#include "front/common/terminal.hpp"
#include "front/scan/snippet.hpp"
#include "parse/parse.hpp"

namespace argvet {
namespace {

constexpr std::size_t kMostWordsShown = 24;
constexpr std::size_t kMostWordBytes = 200;

bool holds(Span span, std::size_t offset) {
  return span.start <= offset && offset < std::max(span.end, span.start + 1);
}

/// Text that Markdown shows as it is. A rule's own `code` stays code.
std::string markdown_escaped(std::string_view text) {
  const bool pairs_up = std::ranges::count(text, '`') % 2 == 0;
  bool in_code = false;
  std::string markdown;
  for (const char c : printable(text)) {
    if (c == '`' && pairs_up) {
      in_code = !in_code;
    } else if (!in_code && contains("\\`*_[]<>~&", c)) {
      markdown += '\\';
    }
    markdown += c;
  }
  return markdown;
}

/// Finds the innermost word at an offset of the file, among those whose braces bash expands.
struct WordSearch {
  const Snippet& snippet;
  std::size_t offset;
  const syntax::Word* found = nullptr;

  void in(const syntax::Word& word, bool expands) {
    if (!holds(snippet.origin_of(word.span), offset)) return;
    if (expands && may_hold_braces(word)) found = &word;
    for (const syntax::Piece& piece : word.pieces) {
      if (piece.script != nullptr) in(*piece.script);
    }
    if (word.assignment == nullptr) return;
    in(word.assignment->value, false);
    for (const syntax::Word& element : word.assignment->elements) in(element, true);
  }

  void in(const syntax::Node& node) {
    using Kind = syntax::Node::Kind;
    for (const syntax::Word& word : node.assignments) in(word, false);
    for (const syntax::Word& word : node.words) in(word, node.kind == Kind::simple || node.kind == Kind::for_in);
    for (const syntax::Redirect* redirect : node.redirects) in(redirect->target, false);
    for (const syntax::Node* child : node.children) in(*child);
  }
};

/// Reads well as plain text. In Markdown the words are an indented block, which no word can close as it could a fence.
std::string listing(const std::vector<std::string>& words) {
  std::string text = concat({"Expands to ", counted(words.size(), "word"), ":\n"});
  for (std::size_t index = 0; index < words.size(); ++index) {
    if (index + 1 < kMostWordsShown || index + 1 == words.size()) {
      text += concat({"\n    ", printable(shortened(words[index], kMostWordBytes))});
    } else if (index + 1 == kMostWordsShown) {
      text += "\n    …";
    }
  }
  return text;
}

std::string explanation_of(const Finding& finding, Markup markup) {
  const bool is_markdown = markup == Markup::markdown;
  const auto shown = [&](std::string_view text) { return is_markdown ? markdown_escaped(text) : printable(text); };
  const std::string_view bold = is_markdown ? "**" : "";
  return concat({bold, shown(finding.rule), bold, " (", name_of(finding.verdict), ")\n\n", shown(finding.why),
                 "\n\nInstead: ", shown(finding.successor)});
}

std::optional<Hover> braces_at(std::size_t offset, const Snippet& snippet, const Limits& limits) {
  Arena arena;
  Budget budget(limits);
  try {
    WordSearch search{snippet, offset};
    search.in(parse(snippet.text, arena, budget, {}, {.recovers = true}));
    if (search.found == nullptr) return std::nullopt;
    const std::vector<std::string> words = expand_braces(*search.found, budget);
    if (!words.empty()) return Hover{listing(words), snippet.origin_of(search.found->span)};
  } catch (const Unreadable&) {  // NOLINT(bugprone-empty-catch): a finding says which limit was passed.
  }
  return std::nullopt;
}

}  // namespace

std::optional<Hover> hover_at(std::size_t offset, std::string_view file, FileKind kind,
                              std::span<const Finding> findings, const Limits& limits, Markup markup) {
  std::optional<Hover> hover;
  const auto add = [&](const Hover& part) {
    const std::string_view separator = markup == Markup::markdown ? "\n\n---\n\n" : "\n\n";
    hover = hover ? Hover{concat({hover->text, separator, part.text}), part.span} : part;
  };
  for (const Finding& finding : findings) {
    if (holds(finding.command.span, offset)) add({explanation_of(finding, markup), finding.command.span});
  }
  for (const Snippet& snippet : snippets_in(file, kind)) {
    if (snippet.text.empty() || !holds(snippet.origin_of({0, snippet.text.size()}), offset)) continue;
    if (const auto braces = braces_at(offset, snippet, limits)) add(*braces);
  }
  return hover;
}

}  // namespace argvet
