#include "parse/bash/here_document.hpp"

#include <algorithm>
#include <utility>

#include "base/text.hpp"
#include "parse/bash/words.hpp"

namespace argvet::syntax {
namespace {

bool ends_in_continuation(std::string_view line) {
  const std::size_t other = line.find_last_not_of('\\');
  return (line.size() - (other + 1)) % 2 == 1;
}

/// One line of a body, as bash compares it with the delimiter.
class BodyLine {
 public:
  BodyLine(std::string_view text, std::size_t from, const PendingBody& body) : start(from) {
    end = std::min(text.find('\n', start), text.size());
    value = text.substr(start, end - start);
    for (std::string_view last = value; !body.quoted && end < text.size() && ends_in_continuation(last);) {
      if (joined_.empty()) joined_ = value;
      joined_.pop_back();
      const std::size_t next = end + 1;
      end = std::min(text.find('\n', next), text.size());
      last = text.substr(next, end - next);
      value = joined_ += last;
    }
    if (body.strips_tabs && value != body.delimiter) {
      value.remove_prefix(std::min(value.find_first_not_of('\t'), value.size()));
      while (start < end && text[start] == '\t') ++start;
    }
  }

  std::size_t start;
  std::size_t end;
  std::string_view value;

 private:
  std::string joined_;
};

Word read_body_text(Reader& text, bool quoted) {
  if (!quoted) return read_word(text, Context::document);
  const std::size_t start = std::exchange(text.at, text.text.size());
  const Piece piece{Piece::Kind::text, true, text.text_from(start), text.span_from(start)};
  return {piece.text, piece.span, {text.arena.keep(piece), 1}};
}

/// The body as bash holds it: without the tabs that `<<-` strips, and with continued lines joined, even within quotes.
Excerpt as_held(const Reader& in, const PendingBody& body, std::size_t start, std::size_t end) {
  Excerpt held(in);
  while (start < end) {
    const BodyLine line(in.text, start, body);
    std::size_t from = line.start;
    for (std::size_t newline; (newline = in.text.find('\n', from)) < line.end; from = newline + 1) {
      held.add(from, newline - 1);
    }
    start = std::min(line.end + 1, end);
    held.add(from, start);
  }
  return held;
}

/// Cuts text that no longer lines up with its origin into lines, which do.
std::span<const Piece> by_line(const Reader& held, std::span<const Piece> pieces) {
  List<Piece> lines(held.arena);
  for (const Piece& piece : pieces) {
    if (piece.kind != Piece::Kind::text || piece.text.size() == piece.span.size() || !contains(piece.text, '\n')) {
      lines.add(piece);
      continue;
    }
    auto start = static_cast<std::size_t>(piece.text.data() - held.text.data());
    for (std::string_view rest = piece.text; !rest.empty();) {
      const std::size_t size = std::min(rest.find('\n'), rest.size() - 1) + 1;
      lines.add({piece.kind, piece.quoted, rest.substr(0, size), held.span(start, start + size)});
      rest.remove_prefix(size);
      start += size;
    }
  }
  return lines.items();
}

void read_body(Reader& in, const PendingBody& body, bool in_substitution) {
  const std::size_t start = in.at;
  std::size_t end = start;
  bool is_held_as_written = !body.strips_tabs;
  while (in.at < in.text.size()) {
    const BodyLine line(in.text, in.at, body);
    in.at = std::min(line.end + 1, in.text.size());
    if (line.value == body.delimiter) break;
    // In a substitution, bash also ends the body at a line such as `EOF)`.
    if (in_substitution && line.value.starts_with(body.delimiter) &&
        contains(line.value.substr(body.delimiter.size()), ')')) {
      in.at = line.start + body.delimiter.size();
      break;
    }
    end = in.at;
    is_held_as_written = is_held_as_written && line.value.size() == line.end - line.start;
  }
  const Excerpt held = as_held(in, body, start, is_held_as_written ? start : end);
  Reader text = is_held_as_written || end == start ? in.part(start, end) : held.reader();
  in.note("heredoc_body", start, end, true);
  Word& target = body.redirect->target;
  if (in.attempt([&] { target = read_body_text(text, body.quoted); })) return;
  if (!is_held_as_written) target.pieces = by_line(text, target.pieces);
}

}  // namespace

void expect_body(Reader& reader, Redirect& redirect, bool strips_tabs) {
  std::string delimiter;
  bool quoted = false;
  for (const Piece& piece : redirect.target.pieces) {
    delimiter += piece.text;
    quoted = quoted || piece.quoted;
  }
  redirect.target = {{}, redirect.target.span};
  reader.pending.push_back({&redirect, reader.arena.keep_text(delimiter), quoted, strips_tabs});
}

void read_pending_bodies(Reader& reader, bool in_substitution) {
  for (const PendingBody& body : std::exchange(reader.pending, {})) read_body(reader, body, in_substitution);
}

}  // namespace argvet::syntax
