#include "front/scan/directives.hpp"

#include <algorithm>

#include "base/text.hpp"
#include "front/scan/lines.hpp"
#include "front/scan/recovery.hpp"
#include "parse/parse.hpp"

namespace argvet {
namespace {

constexpr std::string_view kMark = "argvet:";

/// Where a comment starts in one line, or npos.
std::size_t comment_in(std::string_view line) {
  char quote = 0;
  for (std::size_t at = 0; at < line.size(); ++at) {
    const char c = line[at];
    if (c == '\\' && quote != '\'') {
      ++at;
    } else if (quote != 0 ? c == quote : contains("\"'", c)) {
      quote = quote != 0 ? '\0' : c;
    } else if (quote == 0 && c == '#' && (at == 0 || contains(" \t\n;", line[at - 1]))) {
      return at;
    }
  }
  return npos;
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
    const std::string_view whole = text.substr(line.start, line.size());
    const std::string_view code = trim(whole.substr(0, comment_in(whole)));
    start = line.end + 1;
    if (!code.empty() && !code.ends_with('|') && !code.ends_with("&&")) break;
  }
  return start;
}

/// The innermost word or here-document that holds the byte at `at` as text, or else `outer`.
Span text_around(const syntax::Node& node, std::size_t at, Span outer, Budget& budget) {
  const auto holds = [&](Span span) { return span.start <= at && at < span.end; };
  const auto look_into = [&](const syntax::Word& word) {
    if (!holds(word.span)) return;
    const auto piece = std::ranges::find_if(word.pieces, holds, &syntax::Piece::span);
    const bool is_code = piece != word.pieces.end() && piece->script != nullptr;
    outer = is_code ? text_around(*piece->script, at, outer, budget) : word.span;
  };
  budget.spend(1 + node.words.size() / 8, node.span);
  std::ranges::for_each(node.assignments, look_into);
  std::ranges::for_each(node.words, look_into);
  for (const syntax::Redirect* redirect : node.redirects) look_into(redirect->target);
  for (const syntax::Node* child : node.children) outer = text_around(*child, at, outer, budget);
  return outer;
}

}  // namespace

Directives::Directives(const Snippet& snippet) {
  const std::string_view text = snippet.text;
  if (contains(snippet.preface, "<!--")) add(after(snippet.preface, "ignore"), {0, text.size()});
  if (!contains(text, kMark)) return;
  const std::string readable = without_syntax_errors(text);
  Arena arena;
  Budget budget(kFileLimits);
  try {
    read_comments(text, parse(readable, arena, budget), budget);
  } catch (const Unreadable&) {
    // Past a limit, the remaining comments cannot be told from text, and their findings stand.
    return;
  }
}

void Directives::read_comments(std::string_view text, const syntax::Node& script, Budget& budget) {
  for (std::size_t at = text.find(kMark); at != npos;) {
    const Span line = line_around(text, at);
    const std::string_view whole = text.substr(line.start, line.size());
    if (const std::size_t hash = comment_in(whole); hash != npos) {
      const bool alone = trim(whole.substr(0, hash)).empty();
      // In a here-document or a string it is a comment only to a shell that is given that text.
      const Span scope = text_around(script, line.start + hash, {0, text.size()}, budget);
      const std::size_t end = alone ? end_of_next_command(text, line.end + 1) : line.end + 1;
      add(after(whole.substr(hash), "ignore"), {std::max(line.start, scope.start), std::min(end, scope.end)});
      add(after(whole.substr(hash), "ignore-file"), scope);
    }
    at = text.find(kMark, line.end);
  }
}

void Directives::add(std::string_view rules, Span reach) {
  for (const std::string_view word : Split(rules, ' ')) {
    if (word.starts_with("--") || word.starts_with('#')) break;
    for (const std::string_view rule : Split(word, ',')) directives_.push_back({trim(rule), reach});
  }
}

bool Directives::ignore(const Finding& finding) const {
  const Span span = finding.command.span;
  return std::ranges::any_of(directives_, [&](const Directive& directive) {
    return directive.rule == finding.rule && span.start < directive.reach.end &&
           std::max(span.end, span.start + 1) > directive.reach.start;
  });
}

}  // namespace argvet
