#include "front/scan/ignore_comments.hpp"

#include <algorithm>
#include <span>

#include "base/text.hpp"
#include "front/common/encoding.hpp"
#include "front/scan/lines.hpp"
#include "front/scan/script_findings.hpp"
#include "parse/parse.hpp"

namespace argvet {
namespace {

constexpr std::string_view kMark = "argvet:";

/// Where a comment starts in one line, or npos.
std::size_t comment_in(std::string_view line) {
  std::size_t at = find_unquoted(line, "#");
  while (at != npos && at > 0 && !contains(" \t\n;", line[at - 1])) at = find_unquoted(line, "#", at + 1);
  return at;
}

/// What follows "argvet: `verb`" in a comment. Empty if it is not there.
std::string_view after(std::string_view comment, std::string_view verb) {
  const std::size_t mark = comment.find(kMark);
  const std::string_view rest = mark == npos ? "" : trim(comment.substr(mark + kMark.size()));
  return rest.substr(0, rest.find_first_of(" \t")) == verb ? rest.substr(verb.size()) : "";
}

/// The end of the next line that holds code, with those that a trailing `|` or `&&` joins to it.
std::size_t end_of_next_command(std::string_view text, std::size_t start) {
  while (start < text.size()) {
    const Span line = line_around(text, start);
    const std::string_view whole = line.of(text);
    const std::string_view code = trim(whole.substr(0, comment_in(whole)));
    start = line.end + 1;
    if (!code.empty() && !code.ends_with('|') && !code.ends_with("&&")) break;
  }
  return start;
}

struct MarkedComment {
  Span line;
  /// The offset of its `#`.
  std::size_t start;
  /// The most that it can cover. In a here-document or a string, it is a comment only to a shell that gets that text.
  Span scope;
};

std::vector<MarkedComment> marked_comments_in(std::string_view text) {
  std::vector<MarkedComment> comments;
  for (std::size_t at = text.find(kMark); at != npos;) {
    Span line = line_around(text, at);
    if (line.start == 0) line.start = text.size() - without_byte_order_mark(text).size();
    const std::size_t hash = comment_in(line.of(text));
    if (hash != npos) comments.push_back({line, line.start + hash, {0, text.size()}});
    at = text.find(kMark, line.end);
  }
  return comments;
}

/// Narrows the scope of each comment that is text in a word or a here-document to that word.
struct ScopeFinder {
  std::span<MarkedComment> comments;
  Span whole;

  /// Returns whether `span` holds any comment.
  bool set_scope(Span span, Span scope) const {
    const auto first = std::ranges::lower_bound(comments, span.start, {}, &MarkedComment::start);
    const auto last = std::ranges::lower_bound(comments, span.end, {}, &MarkedComment::start);
    for (auto comment = first; comment < last; ++comment) comment->scope = scope;
    return first < last;
  }

  void visit(const syntax::Word& word) const {
    if (!set_scope(word.span, word.span)) return;
    for (const syntax::Piece& piece : word.pieces) {
      if (piece.script != nullptr && set_scope(piece.span, whole)) visit(*piece.script);
    }
  }

  void visit(const syntax::Node& node) const {
    for (const syntax::Word& word : node.assignments) visit(word);
    for (const syntax::Word& word : node.words) visit(word);
    for (const syntax::Redirect* redirect : node.redirects) visit(redirect->target);
    for (const syntax::Node* child : node.children) visit(*child);
  }
};

void narrow_scopes(std::string_view text, std::vector<MarkedComment>& comments) {
  Arena arena;
  Budget budget(kFileLimits);
  try {
    ScopeFinder{comments, {0, text.size()}}.visit(parse(text, arena, budget, {}, {.recovers = true}));
  } catch (const Unreadable&) {
    // Past a limit, comments cannot be told from text, so the findings stand.
    comments.clear();
  }
}

void sort_and_merge(std::vector<Span>& spans) {
  std::ranges::sort(spans, {}, &Span::start);
  std::vector<Span> merged;
  for (const Span span : spans) {
    if (merged.empty() || span.start > merged.back().end) merged.push_back(span);
    merged.back().end = std::max(merged.back().end, span.end);
  }
  spans = std::move(merged);
}

}  // namespace

IgnoreComments::IgnoreComments(const Snippet& snippet) {
  if (contains(snippet.line_before, "<!--")) add(after(snippet.line_before, "ignore"), {0, snippet.text.size()});
  read_comments(snippet.text, true);
}

IgnoreComments::IgnoreComments(std::string_view file) { read_comments(file, false); }

void IgnoreComments::read_comments(std::string_view text, bool is_shell) {
  std::vector<MarkedComment> comments = marked_comments_in(text);
  if (is_shell && !comments.empty()) narrow_scopes(text, comments);
  std::size_t command_end = 0;
  for (const auto& [line, start, scope] : comments) {
    const bool alone = trim(text.substr(line.start, start - line.start)).empty();
    if (alone && command_end <= line.start) command_end = end_of_next_command(text, line.end + 1);
    const std::size_t end = alone ? command_end : line.end + 1;
    const std::string_view comment = text.substr(start, line.end - start);
    add(after(comment, "ignore"), {std::max(line.start, scope.start), std::min(end, scope.end)});
    add(after(comment, "ignore-file"), scope);
  }
  for (auto& [rule, spans] : ignored_) sort_and_merge(spans);
}

void IgnoreComments::add(std::string_view rules, Span covered) {
  for (const std::string_view word : Split(rules, ' ')) {
    if (word.starts_with("--") || word.starts_with('#')) break;
    for (const std::string_view rule : Split(word, ',')) ignored_[trim(rule)].push_back(covered);
  }
}

bool IgnoreComments::covers(const Finding& finding) const {
  const auto spans = ignored_.find(finding.rule);
  if (spans == ignored_.end()) return false;
  const Span span = finding.command.span;
  const auto next = std::ranges::upper_bound(spans->second, span.start, {}, &Span::end);
  return next != spans->second.end() && next->start < std::max(span.end, span.start + 1);
}

}  // namespace argvet
