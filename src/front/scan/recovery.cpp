#include "front/scan/recovery.hpp"

#include <algorithm>
#include <optional>
#include <utility>

#include "base/glob.hpp"
#include "base/text.hpp"
#include "engine/analyze.hpp"
#include "front/scan/lines.hpp"
#include "parse/parse.hpp"

namespace argvet {
namespace {

/// Finding a broken statement takes several parses. Past this much text in all, lines are mended one by one.
constexpr std::size_t kMostSearchedBytes = 8 << 20;
constexpr int kMostTokensInLine = 8;
constexpr int kMostRounds = 32;

/// Where the parser refuses `text` under `rule`.
std::optional<Span> refusal_in(std::string_view text, std::string_view rule) {
  Arena arena;
  Budget budget(kFileLimits);
  try {
    parse(text, arena, budget);
  } catch (const Unreadable& error) {
    if (error.rule == rule) return error.span;
  }
  return std::nullopt;
}

/// Where `text` stops being bash. A limit that it passes is for the engine to report.
std::optional<Span> syntax_error_in(std::string_view text) { return refusal_in(text, Unreadable::kUnparsable); }

/// Whether the line starts with `exit`, or with an `exec` that has a program, however the word is quoted.
bool ends_the_shell(std::string_view line) {
  std::string plain(line.substr(0, 40));
  std::erase_if(plain, [](char c) { return contains("'\"", c); });
  return matches_one_of(plain, "exit|exit[ ;]*|exec [A-Za-z$/.`]*") && !trim(line).ends_with('&');
}

/// Without the Perl, Python or archive that follows the shell's last command, as in an installer or a launcher.
std::string_view without_payload(std::string_view script) {
  if (!contains(script, '\0') && !syntax_error_in(script)) return script;
  int tries = 0;
  for (Span line; line.start < script.size() && tries < kMostRounds; line.start = line.end + 1) {
    line = line_around(script, line.start);
    if (!ends_the_shell(script.substr(line.start, line.size()))) continue;
    // All that lies before it is finished, so it is no branch of an `if` and no part of a function.
    const std::string_view before = script.substr(0, line.start);
    if (!syntax_error_in(before) && !syntax_error_in(script.substr(0, line.end))) return script.substr(0, line.end);
    ++tries;
  }
  return script;
}

class Mender {
 public:
  explicit Mender(std::string_view script) : text_(script) {
    std::ranges::replace(text_, '\0', ' ');
    // `${name` at the end of a line would swallow all up to some later brace.
    for (std::size_t open = text_.find("${"); open != npos; open = text_.find("${", open + 1)) {
      std::size_t end = open + 2;
      while (is_name_char(text_[end])) ++end;
      if (end > open + 2 && text_[end] == '\n') text_[open + 1] = '_';
    }
  }

  std::string mend() {
    std::size_t start = 0;
    while (start < text_.size() && searched_ < kMostSearchedBytes) {
      const std::optional<Span> line = first_broken_line(start);
      if (!line) return std::move(text_);
      // A line that is sound alone, and not in its place, cannot be kept.
      if (!mend_line(*line)) blank(*line, ' ');
      start = trim(view(*line)).empty() ? line->end + 1 : line->start;
    }
    for (Span line; start < text_.size(); start = line.end + 1) mend_line(line = line_around(text_, start));
    return std::move(text_);
  }

 private:
  std::string_view view(Span span) const { return std::string_view(text_).substr(span.start, span.size()); }
  void blank(Span span, char filler) { text_.replace(span.start, span.size(), span.size(), filler); }

  /// The first line of the first statement that cannot be finished. An error can show far below its cause, as when an
  /// open quote pairs with the next one, so this steps back until all that lies before the line parses.
  std::optional<Span> first_broken_line(std::size_t start) {
    std::optional<Span> line;
    for (std::size_t end = text_.size(); end > start && searched_ < kMostSearchedBytes; end = line->start) {
      searched_ += end - start;
      const std::optional<Span> error = syntax_error_in(view({start, end}));
      if (!error) break;
      line = line_around(text_, std::min(start + error->start, end - 1));
    }
    return line;
  }

  /// Takes out tokens until the line parses alone, which keeps the commands in it. Returns whether it had to.
  bool mend_line(Span line) {
    for (int tokens = 0; tokens < kMostTokensInLine; ++tokens) {
      const std::optional<Span> error = syntax_error_in(view(line));
      if (!error) return tokens > 0;
      const std::size_t last = view(line).find_last_not_of(" \t\n");
      const std::size_t start = line.start + std::min(error->start, last);
      const Span token{start, std::clamp(line.start + error->end, start + 1, line.end)};
      if (contains("\"'", text_[start])) {
        blank({start, start + 1}, ' ');
      } else {
        blank(token, '\n');
      }
    }
    blank(line, ' ');
    return true;
  }

  std::string text_;
  std::size_t searched_ = 0;
};

/// The start of a top-level statement near the middle, or 0 if there is none.
std::size_t middle_of(std::string_view text) {
  Arena arena;
  Budget budget(kFileLimits);
  std::vector<std::size_t> starts;
  try {
    for (const syntax::Node* statement : parse(text, arena, budget).children) {
      const std::size_t line = line_around(text, statement->span.start).start;
      if (trim(text.substr(line, statement->span.start - line)).empty()) starts.push_back(line);
    }
  } catch (const Unreadable&) {
    return 0;
  }
  return starts.size() < 2 ? 0 : starts[starts.size() / 2];
}

void shift(Span& span, std::size_t offset) { span = {span.start + offset, span.end + offset}; }

struct ScriptAnalysis {
  const Environment& environment;
  const Registry& registry;
  std::vector<Finding> findings;

  std::vector<Finding> findings_in(std::string_view text) const {
    return analyze({text, environment, Mode::file}, registry, nullptr).findings;
  }

  static const Finding* find(const std::vector<Finding>& found, std::string_view rule) {
    const auto finding = std::ranges::find(found, rule, &Finding::rule);
    return finding == found.end() ? nullptr : &*finding;
  }

  void keep(Finding finding, std::size_t offset) {
    if (finding.rule == Unreadable::kUnparsable && find(findings, finding.rule) != nullptr) return;
    shift(finding.command.span, offset);
    if (finding.fix) {
      for (Edit& edit : finding.fix->edits) shift(edit.span, offset);
    }
    findings.push_back(std::move(finding));
  }

  /// `text` starts at `offset` of the script.
  void add(std::string text, std::size_t offset) {
    std::vector<Finding> found = findings_in(text);
    // Each of these ends the analysis, so it is noted, taken out of the text, and the rest tried again.
    for (int round = 0; round < kMostRounds; ++round) {
      const auto stop = std::ranges::find_if(found, [&](const Finding& finding) {
        if (finding.rule == Unreadable::kTooComplex) return refusal_in(text, finding.rule) == finding.command.span;
        return finding.rule == Unreadable::kUnparsable || finding.rule == Unreadable::kHoldsNul ||
               finding.rule == Unreadable::kBraceCap;
      });
      if (stop == found.end()) break;
      const bool doubtful = may_depend_on_values(*stop, text);
      if (!take_out(*stop, text)) break;
      if (!doubtful) keep(std::move(*stop), offset);
      found = findings_in(text);
    }
    if (find(found, Unreadable::kTooLong) != nullptr || find(found, Unreadable::kTooComplex) != nullptr) {
      if (const std::size_t middle = middle_of(text = without_syntax_errors(text)); middle > 0) {
        add(text.substr(0, middle), offset);
        add(text.substr(middle), offset + middle);
        return;
      }
    }
    for (Finding& finding : found) keep(std::move(finding), offset);
  }

  /// In `eval "$name=()"`, the script is sound, and whether the string is depends on values that are not known.
  static bool may_depend_on_values(const Finding& stop, std::string_view text) {
    const Span line = line_around(text, std::min(stop.command.span.start, text.size()));
    return stop.rule == Unreadable::kUnparsable && contains(text.substr(line.start, line.size()), '$') &&
           !syntax_error_in(text);
  }

  /// Returns whether that changed the text.
  static bool take_out(const Finding& stop, std::string& text) {
    const bool too_complex = stop.rule == Unreadable::kTooComplex;
    const Span span = too_complex ? line_around(text, stop.command.span.start) : stop.command.span;
    std::string next = too_complex || stop.rule == Unreadable::kBraceCap ? text : without_syntax_errors(text);
    // What is left is past a limit, or an error inside a string that another shell is to run.
    if (next == text) next.replace(span.start, span.size(), span.size(), '_');
    return std::exchange(text, next) != next;
  }
};

}  // namespace

std::string without_syntax_errors(std::string_view script) { return Mender(script).mend(); }

std::vector<Finding> analyze_script(std::string_view script, const Environment& environment, const Registry& registry) {
  ScriptAnalysis analysis{environment, registry};
  analysis.add(std::string(without_payload(script)), 0);
  return std::move(analysis.findings);
}

}  // namespace argvet
