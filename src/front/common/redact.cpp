#include "front/common/redact.hpp"

#include <algorithm>
#include <set>
#include <span>

#include "base/text.hpp"
#include "evidence/secrets/values.hpp"
#include "flow/flow.hpp"
#include "parse/parse.hpp"
#include "paths/classes.hpp"
#include "paths/credential_shapes.hpp"
#include "programs/credentials.hpp"

namespace argvet {
namespace {

/// A shorter value is likely to be an ordinary word elsewhere, so it is hidden only where it is a credential.
constexpr std::size_t kLeastDistinctBytes = 6;
constexpr std::size_t kMostValues = 200;
constexpr std::size_t kMostLinesAlone = 200;
constexpr std::size_t kDeadlineMilliseconds = 500;

/// A word after quote removal, with kExpansion for each part that is not written out.
struct PlainWord {
  std::string text;
  /// Where each byte stands in the command. Empty for a word that the shell has put together.
  std::vector<Span> origins;
  Span span;
};

/// The text of a piece is its source less quotes and backslashes, unless an escape such as `\x41` made a byte.
void append_piece(PlainWord& word, const syntax::Piece& piece, std::string_view source) {
  const std::size_t first = word.text.size();
  word.text += piece.text;
  std::size_t at = piece.span.start;
  for (const char c : piece.text) {
    at = source.substr(0, piece.span.end).find(c, at);
    if (at == npos) break;
    word.origins.push_back({at, at + 1});
    ++at;
  }
  if (at == npos) word.origins.resize(first);
  word.origins.resize(word.text.size(), piece.span);
}

PlainWord plain_word(const Word& word) {
  PlainWord plain{.span = word.span};
  for (const Part& part : word.parts)
    plain.text += part.unknown != nullptr ? std::string_view(&kExpansion, 1) : part.text;
  return plain;
}

/// Reads one text that parses. Spans are offsets into it.
class CredentialSearch {
 public:
  /// Throws Unreadable.
  CredentialSearch(std::string_view source, ShellKind shell, std::span<const NamedProgram> configured)
      : source_(source) {
    Budget budget(limits());
    const syntax::Node& tree = parse(source, arena_, budget, {}, {.shell = shell});
    read_invocations(shell, configured);
    visit(tree);
    hide_values_of_invocations();
    read_comments();
  }

  std::vector<Span> spans;
  std::vector<std::string> values;

 private:
  static Limits limits() {
    Limits limits;
    limits.deadline_ms = kDeadlineMilliseconds;
    return limits;
  }

  /// These show what launchers, shell strings, variables and pipes hand to a program.
  void read_invocations(ShellKind shell, std::span<const NamedProgram> configured) {
    const Environment nowhere{.cwd = "/", .home = "/nonexistent"};
    Budget budget(limits());
    Trace trace;
    try {
      trace_command({.command = source_, .environment = nowhere, .shell = shell}, nullptr, arena_, budget, trace,
                    configured);
    } catch (const Unreadable&) {
      // What came before is there, and the syntax tree has all words.
    }
    for (const Invocation* invocation : trace.invocations) {
      for (const Code& code : invocation->code) {
        if (code.text.span.size() > 0) code_.insert(code.text.span.start);
      }
    }
    for (const Invocation* invocation : trace.invocations) {
      if (invocation->program != nullptr) {
        for (const Word& word : credentials_given(arena_, *invocation->program, invocation->argv, invocation->input))
          hide(plain_word(word));
      }
      if (invocation->via == nullptr) continue;
      for (const Assignment& assignment : invocation->environment) {
        if (is_credential_name(assignment.name)) hide(plain_word(assignment.value));
      }
      std::vector<PlainWord> argv;
      for (const Word& word : invocation->argv) argv.push_back(plain_word(word));
      read_arguments(argv);
    }
    for (const Effect& effect : trace.effects) {
      if (effect.content == nullptr) continue;
      const PlainWord written = plain_word(*effect.content);
      if (secrecy_of(effect.path.spelled) == Secrecy::likely) {
        for (const evidence::Secret& secret : evidence::secrets_in(written.text)) {
          const std::size_t start = offset_in(written.text, secret.value);
          hide(written, {start, start + secret.value.size()});
        }
      }
      // A format keeps a name apart from its value, and what is written brings them together.
      if (!trace.at(effect.invocation).runs("printf")) continue;
      for (const Span span : credentials_in_text(written.text)) hide(written, span);
    }
  }

  void visit(const syntax::Node& node) {
    for (const syntax::Word& word : node.assignments) read_word(visit(word));
    std::vector<PlainWord> argv;
    for (const syntax::Word& word : node.words) argv.push_back(visit(word));
    read_arguments(argv);
    for (const syntax::Redirect* redirect : node.redirects) {
      const PlainWord target = visit(redirect->target);
      for (const Span span : credentials_in_text(target.text)) hide(target, span);
    }
    for (const syntax::Node* child : node.children) visit(*child);
  }

  /// In the value of a credential, a default as in `${TOKEN:-value}` is one too.
  PlainWord visit(const syntax::Word& word, bool is_credential = false) {
    if (const syntax::Assignment* assignment = word.assignment) {
      const bool named = is_credential_name(assignment->name);
      for (const syntax::Word& element : assignment->elements) read_word(visit(element, named));
      words_.push_back({.span = word.span});
      return visit(assignment->value, named);
    }
    PlainWord plain{.span = word.span};
    for (const syntax::Piece& piece : word.pieces) {
      if (piece.kind == syntax::Piece::Kind::text) {
        append_piece(plain, piece, source_);
        continue;
      }
      plain.text += kExpansion;
      plain.origins.push_back(piece.span);
      if (piece.script != nullptr) visit(*piece.script);
      if (const syntax::Parameter* parameter = piece.parameter; parameter != nullptr && parameter->operand != nullptr) {
        const bool is_default = is_one_of(parameter->operation, "-|:-|=|:=");
        read_word(visit(*parameter->operand, is_default && (is_credential || is_credential_name(parameter->name))));
      }
    }
    if (is_credential) hide(plain);
    return words_.emplace_back(std::move(plain));
  }

  void read_arguments(std::span<const PlainWord> argv) {
    bool sets = false;
    for (const PlainWord& word : argv) {
      read_word(word);
      if (&word != &argv.back() && names_next_word(word.text, sets) && !(&word + 1)->text.starts_with('-'))
        hide(*(&word + 1));
      sets = sets || is_setter(word.text);
    }
  }

  void read_word(const PlainWord& word) {
    const auto code = code_.lower_bound(word.span.start);
    const bool is_code = code != code_.end() && *code < word.span.end;
    if (const std::size_t value = is_code ? npos : start_of_named_value(word.text); value != npos)
      return hide(word, {value, npos});
    for (const Span span : credentials_in_text(word.text)) hide(word, span);
  }

  void hide(const PlainWord& word, Span part = {0, npos}) {
    part.end = std::min(part.end, word.text.size());
    for (std::size_t start = part.start, end = 0; start < part.end; start = end + 1) {
      end = std::min(word.text.find_first_of({&kExpansion, 1}, start), part.end);
      const std::string value(trim(std::string_view(word.text).substr(start, end - start)));
      if (value.empty()) continue;
      values.push_back(value);
      if (word.origins.empty()) handed_.push_back({.text = value, .span = word.span});
      mark(word, {start, end});
    }
  }

  void mark(const PlainWord& word, Span part) {
    for (std::size_t at = part.start; at < std::min(part.end, word.origins.size()); ++at) {
      Span origin = word.origins[at];
      if (origin.start > word.span.start && source_[origin.start - 1] == '\\' && at > part.start) --origin.start;
      spans.push_back(origin);
    }
  }

  /// Finds each where it is written.
  void hide_values_of_invocations() {
    std::ranges::stable_sort(handed_, {}, &PlainWord::text);
    const auto same = [](const PlainWord& one, const PlainWord& other) {
      return one.text == other.text && (one.span == other.span || one.text.size() >= kLeastDistinctBytes);
    };
    handed_.erase(std::unique(handed_.begin(), handed_.end(), same), handed_.end());
    // Past the limit, the whole of the word that holds it goes.
    for (; handed_.size() > kMostValues; handed_.pop_back()) spans.push_back(handed_.back().span);
    for (const PlainWord& value : handed_) {
      for (const PlainWord& word : words_) {
        if (value.text.size() < kLeastDistinctBytes && !word.span.overlaps(value.span) && word.text != value.text)
          continue;
        for (const std::string_view line : Split(value.text, '\n')) mark_each(word, line);
        if (!word.span.overlaps(value.span) || contains(word.text, value.text)) continue;
        // Within a script it is quoted once more, so only the runs between special characters are there.
        std::string runs = value.text;
        std::ranges::replace_if(
            runs, [](char c) { return contains("'\"\\`$&;|<>()*?! ", c); }, '\n');
        for (const std::string_view run : Split(runs, '\n')) mark_each(word, run);
      }
    }
  }

  void mark_each(const PlainWord& word, std::string_view value) {
    for (std::size_t at = 0; !value.empty() && (at = word.text.find(value, at)) != npos; at += value.size())
      mark(word, {at, at + value.size()});
  }

  void read_comments() {
    std::string rest(source_);
    for (const PlainWord& word : words_) {
      const Span span{std::min(word.span.start, rest.size()), std::min(word.span.end, rest.size())};
      // A comment can stand within a substitution.
      if (!contains(word.text, kExpansion)) rest.replace(span.start, span.size(), span.size(), '\n');
    }
    for (std::size_t at = 0; (at = rest.find('#', at)) != npos;) {
      const std::size_t end = std::min(rest.find('\n', at), rest.size());
      for (const Span span : credentials_in_text(source_.substr(at, end - at)))
        spans.push_back({at + span.start, at + span.end});
      at = end;
    }
  }

  std::string_view source_;
  Arena arena_;
  /// Every word of the syntax tree.
  std::vector<PlainWord> words_;
  /// Credentials that an invocation is given.
  std::vector<PlainWord> handed_;
  /// Where the texts start that programs execute.
  std::set<std::size_t> code_;
};

std::string with_spans_hidden(std::string_view text, std::vector<Span> spans, Span part) {
  part = {std::min(part.start, text.size()), std::min(part.end, text.size())};
  std::ranges::sort(spans, {}, &Span::start);
  std::string result;
  std::size_t copied = part.start;
  for (const Span span : spans) {
    if (span.end <= copied || span.start >= part.end) continue;
    if (span.start > copied || result.empty())
      result += concat({text.substr(copied, std::max(span.start, copied) - copied), kRedacted});
    copied = std::min(span.end, part.end);
  }
  return result += text.substr(copied, part.end - copied);
}

}  // namespace

Credentials::Credentials(std::string_view command, ShellKind shell, std::span<const NamedProgram> configured)
    : command_(command) {
  const auto search = [&](std::string_view text, std::initializer_list<std::string_view> closers) {
    const auto offset = offset_in(command, text);
    for (const std::string_view closer : closers) {
      try {
        const std::string closed = concat({text, closer});
        const CredentialSearch found(closed, shell, configured);
        for (const Span span : found.spans)
          spans_.push_back({offset + span.start, offset + std::min(span.end, text.size())});
        values_.insert(values_.end(), found.values.begin(), found.values.end());
        return true;
      } catch (const Unreadable& error) {
        if (error.rule != Unreadable::kUnparsable) break;
      }
    }
    return false;
  };
  if (!search(command, {""})) {
    spans_ = credentials_in_text(command);
    std::size_t tries = 0;
    for (const std::string_view line : Split(command, '\n')) {
      if (++tries > kMostLinesAlone) break;
      if (search(line, {"", "'", "\""})) continue;
      // The fault may be in one command of several.
      for (std::size_t at = 0, end = 0; at < line.size() && ++tries <= kMostLinesAlone; at = end + 1) {
        end = std::min(line.find_first_of(";&|()`{}", at), line.size());
        search(line.substr(at, end - at), {"", "'", "\""});
      }
    }
  }
  std::ranges::sort(values_);
  values_.erase(std::unique(values_.begin(), values_.end()), values_.end());
}

std::string Credentials::redacted(Span part) const { return with_spans_hidden(command_, spans_, part); }

std::string Credentials::hidden_in(std::string_view text) const {
  std::vector<Span> spans = credentials_in_text(text);
  for (const std::string_view value : values_) {
    // The text may quote only the start of one, or write the rest with escapes.
    const std::string_view start = value.substr(0, kLeastDistinctBytes);
    for (std::size_t at = 0; start.size() == kLeastDistinctBytes && (at = text.find(start, at)) != npos;
         at = spans.back().end) {
      const std::size_t same =
          static_cast<std::size_t>(std::ranges::mismatch(value, text.substr(at)).in1 - value.begin());
      spans.push_back(
          {at, same == value.size() ? at + same : std::min(text.find_first_of(" `\n", at + same), text.size())});
    }
  }
  return with_spans_hidden(text, std::move(spans), {0, npos});
}

}  // namespace argvet
