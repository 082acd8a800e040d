#include "rules/packs/approver/arithmetic.hpp"

#include <algorithm>
#include <string>
#include <vector>

#include "base/text.hpp"

namespace argvet {
namespace {

constexpr std::string_view kBlanks = " \t\r\n";
constexpr std::string_view kNumberTests = "-eq|-ne|-lt|-le|-gt|-ge";
/// Bash evaluates what is assigned to these without any declaration.
constexpr std::string_view kIntegerVariables = "RANDOM|SRANDOM|OPTIND|HISTCMD|SECONDS";

constexpr std::string_view kInArithmetic = "Arithmetic holds a name, a quote or an expansion.";
constexpr std::string_view kInIndex = "An array index is not a written number.";

bool is_fixed_arithmetic(std::string_view text) { return fixed_arithmetic_length(text) == text.size(); }

bool is_written_number(std::string_view token) { return !token.empty() && is_fixed_arithmetic(token); }

/// Bash drops a backslash and the newline after it before it looks for constructs.
std::string without_continuations(std::string_view text, SourceMap& map) {
  std::string joined;
  for (std::size_t start = 0; start < text.size();) {
    const std::size_t end = std::min(text.find("\\\n", start), text.size());
    if (end > start) map.append(end - start, {start, end});
    joined += text.substr(start, end - start);
    start = end + 2;
  }
  return joined;
}

/// Cuts the inside of `[[ ]]` at blanks and around operators.
std::vector<std::string_view> condition_tokens(std::string_view text) {
  std::vector<std::string_view> tokens;
  for (std::size_t at = 0; (at = text.find_first_not_of(kBlanks, at)) != npos; at += tokens.back().size()) {
    tokens.push_back(text.substr(at, std::max<std::size_t>(1, text.find_first_of(" \t\r\n()&|", at) - at)));
  }
  return tokens;
}

/// Whether all quotes in `text` are closed, in a way that leaves no room for doubt.
bool plainly_closes_quotes(std::string_view text) {
  for (const std::string_view doubtful : {"$(", "${", "$'", "`", "\n"}) {
    if (contains(text, doubtful)) return false;
  }
  char quote = 0;
  for (std::size_t at = 0; at < text.size(); ++at) {
    if (text[at] == '\\' && quote != '\'') {
      if (++at == text.size()) return false;
    } else if (text[at] == quote) {
      quote = 0;
    } else if (quote == 0 && contains("'\"", text[at])) {
      quote = text[at];
    }
  }
  return quote == 0;
}

/// Takes one word off the front of `text`. What is written out ends at its first expansion.
WrittenWord take_word(std::string_view& text) {
  std::size_t end = 0;
  for (char quote = 0; end < text.size() && text[end] != '\n'; ++end) {
    if (quote == 0 && contains(" \t;&|<>()", text[end])) break;
    if (contains("'\"", text[end]) && (quote == 0 || quote == text[end])) quote = quote == 0 ? text[end] : '\0';
  }
  std::string_view word = text.substr(0, end);
  text.remove_prefix(end);
  const std::size_t expansion = word.find_first_of("$`");
  word = word.substr(0, expansion);
  word = trim_start(word, "'\"");
  return {word.substr(0, word.find_last_not_of("'\"") + 1), expansion == npos};
}

/// Tells `let n=1` from a sentence that starts with "let".
bool starts_like_arithmetic(std::string_view text) {
  text = trim_start(text, " \t");
  if (text.starts_with('"') || text.starts_with('\'')) text.remove_prefix(1);
  if (text.find_first_of(";\n") == leading_name(text).size() && !leading_name(text).empty()) return true;
  const std::string_view rest = trim(text.substr(leading_name(text).size(), 8));
  return rest.find_first_of("=[$") == 0 || rest.find('=') == 1 || rest.starts_with("++") || rest.starts_with("--");
}

class Scanner {
 public:
  Scanner(std::string_view text, Budget& budget) : text_(text), budget_(budget) {}

  std::optional<UnfixedArithmetic> run() {
    for (std::size_t at = 0; at < text_.size() && !found_; ++at) {
      if (holds(at, "((")) double_parentheses(at);
      if (holds(at, "$[")) old_arithmetic(at);
      if (holds(at, "${")) parameter(at);
      if (holds(at, "[[")) condition(at);
      if (holds(at, "[")) bracket(at);
      in_list_ |= holds(at, "=(");
      if (is_name_start(text_[at]) && !is_name_char(before(at))) word(at);
    }
    return found_;
  }

 private:
  std::string_view from(std::size_t at) const { return text_.substr(std::min(at, text_.size())); }
  bool holds(std::size_t at, std::string_view part) const { return from(at).starts_with(part); }
  bool holds_one_of(std::size_t at, std::string_view bytes) const {
    return at < text_.size() && contains(bytes, text_[at]);
  }
  char before(std::size_t at) const { return at == 0 ? '\n' : text_[at - 1]; }

  /// Looking ahead is what could make the scan quadratic, so it is paid for.
  std::size_t reach(std::size_t at, std::size_t end) {
    budget_.spend_on_text(4 * (std::min(end, text_.size()) - std::min(at, text_.size())), {});
    return end;
  }
  std::size_t find(std::string_view part, std::size_t at) { return reach(at, text_.find(part, at)); }
  std::size_t find_one_of(std::string_view bytes, std::size_t at) { return reach(at, text_.find_first_of(bytes, at)); }
  std::size_t end_of_fixed(std::size_t at) { return reach(at, at + fixed_arithmetic_length(from(at))); }

  /// The span runs to the next `closer`, if there is one.
  void refuse(std::string_view detail, std::size_t start, std::string_view closer) {
    const std::size_t end = text_.find(closer, start);
    if (!found_) found_ = {detail, {start, end == npos ? text_.size() : end + closer.size()}};
  }

  /// The `)` for the `(` at `open`, if it comes before `limit`.
  std::size_t closing_parenthesis(std::size_t open, std::size_t limit) const {
    std::size_t depth = 0;
    for (std::size_t at = open; at < std::min(limit, text_.size()); ++at) {
      if (text_[at] == '(') ++depth;
      if (text_[at] == ')' && --depth == 0) return at;
    }
    return npos;
  }

  void double_parentheses(std::size_t at) {
    if (closing_parenthesis(at, end_of_fixed(at)) != npos || find("))", at) == npos) return;
    if (before(at) == '$') return refuse(kInArithmetic, at - 1, "))");
    // `((a) | b)` is two subshells. Only text without any quoting can show that.
    const std::size_t inner = closing_parenthesis(at + 1, find_one_of("'\"`\\$#", at));
    if (inner == npos || holds(inner, "))")) refuse(kInArithmetic, at, "))");
  }

  void old_arithmetic(std::size_t at) {
    if (!holds(end_of_fixed(at + 2), "]") && find("]", at) != npos) refuse(kInArithmetic, at, "]");
  }

  /// The end of the index that opens at `open`, if it is a written number, `@` or `*`.
  std::size_t end_of_fixed_index(std::size_t open) {
    const std::size_t close = holds(open, "[@]") ? open + 2 : end_of_fixed(open + 1);
    return holds(close, "]") ? close + 1 : npos;
  }

  void parameter(std::size_t start) {
    const bool prefixed = holds_one_of(start + 2, "!#") && !holds_one_of(start + 3, "}:");
    const std::size_t name = start + (prefixed ? 3 : 2);
    std::size_t at = name + leading_name(from(name)).size();
    if (at == name && holds_one_of(at, "@*#?$!-")) ++at;
    if (at == name) return;
    const bool lists_names = holds(at, "[@]}") || holds(at, "[*]}") || holds(at, "@}") || holds(at, "*}");
    if (holds(start, "${!") && prefixed && !lists_names) {
      return refuse("`${!name}` takes a variable's name from a value.", start, "}");
    }
    if (holds(at, "[") && (at = end_of_fixed_index(at)) == npos) return refuse(kInIndex, start, "}");
    if (holds(at, "@P")) return refuse("`${name@P}` expands a value once more.", start, "}");
    if (holds(at, ":") && !holds_one_of(at + 1, "-=?+") && !holds(end_of_fixed(at), "}")) {
      refuse("A substring's offset or length is not a written number.", start, "}");
    }
  }

  /// `name[index]=`, `name=([index]=value)` and `{name[index]}>file`.
  void bracket(std::size_t open) {
    const bool named = is_name_char(before(open));
    if (!named && !(in_list_ && contains(" \t\n(", before(open)))) return;
    if (end_of_fixed_index(open) != npos) return;
    std::size_t close = find_one_of("]['\"`\\$", open + 1);
    // With nesting or quoting inside, any later bracket may be the one that closes it.
    const bool certain = holds(close, "]");
    if (!certain && !may_start_assignment(open)) return;
    for (; (close = find("]", close)) != npos; ++close) {
      if (holds(close, "]=") || holds(close, "]+=") || holds(close, "]}>") || holds(close, "]}<")) {
        return refuse(kInIndex, start_of_name(open), "]");
      }
      if (certain) return;
    }
  }

  std::size_t start_of_name(std::size_t end) const { return end - trailing_name(text_.substr(0, end)).size(); }
  bool may_start_assignment(std::size_t open) const { return contains(" \t\n;&|(){`'\"", before(start_of_name(open))); }

  /// Where `[[` ends at the latest.
  std::size_t end_of_condition(std::size_t start) {
    std::size_t end = start;
    for (std::size_t at = start; (at = find("]]", at + 1)) != npos;) {
      end = at;
      const bool stands_alone =
          contains(" \t\n)", before(at)) && (from(at) == "]]" || holds_one_of(at + 2, " \t\n;&|)"));
      if (stands_alone && plainly_closes_quotes(text_.substr(start, reach(start, at) - start))) break;
    }
    return end;
  }

  void condition(std::size_t start) {
    if (!holds_one_of(start + 2, " \t\n(")) return;
    const std::vector<std::string_view> tokens = condition_tokens(text_.substr(start, end_of_condition(start) - start));
    budget_.spend(tokens.size(), {});
    const auto starts_test = [&](std::size_t at) { return contains("[[ ! ( & |", tokens[at - 1]); };
    for (std::size_t at = 1; at < tokens.size(); ++at) {
      if (tokens[at] == "-v" && starts_test(at)) return refuse("`[[ -v ]]` evaluates an index in a name.", start, "]]");
      if (!is_one_of(tokens[at], kNumberTests)) continue;
      const bool left = at >= 2 && is_written_number(tokens[at - 1]) && starts_test(at - 1);
      if (!left || at + 1 == tokens.size() || !is_written_number(tokens[at + 1])) {
        return refuse("`[[ ]]` compares something other than written numbers.", start, "]]");
      }
    }
  }

  /// Whether a command could start at `at`, if the text around it were taken as code.
  bool starts_command(std::size_t at) const {
    while (contains(" \t", before(at))) --at;
    if (contains("\n;&|({`'\"!", before(at))) return true;
    return is_one_of(trailing_name(text_.substr(0, at)), "if|then|elif|else|while|until|do|builtin|command|eval");
  }

  void word(std::size_t start) {
    const std::string_view name = leading_name(from(start));
    const std::size_t end = start + name.size();
    if ((holds(end, "=") || holds(end, "+=")) && is_one_of(name, kIntegerVariables)) {
      std::string_view rest = from(text_.find('=', end) + 1);
      const WrittenWord value = take_word(rest);
      if (!value.whole || !is_fixed_arithmetic(value.start)) found_ = {kInArithmetic, {start, offset_of(rest)}};
    } else if (holds_one_of(end, " \t") && may_evaluate_operands(name) && starts_command(start)) {
      if (name != "let" || starts_like_arithmetic(from(end))) builtin(name, start);
    }
  }

  void builtin(std::string_view name, std::size_t start) {
    std::vector<WrittenWord> words;
    std::string_view rest = from(start + name.size());
    while (!rest.empty() && !contains("\n;&|<>()#", rest.front())) {
      if (contains(" \t", rest.front())) {
        rest.remove_prefix(1);
        continue;
      }
      const std::string_view source = rest;
      words.push_back(take_word(rest));
      // Without reading a substitution, there is no telling where the next word starts.
      const std::string_view taken = source.substr(0, source.size() - rest.size());
      if (contains(taken, '`') || contains(taken, "$(")) break;
    }
    reach(start, offset_of(rest));
    if (const auto detail = evaluated_operand(name, words)) found_ = {*detail, {start, offset_of(rest)}};
  }

  std::size_t offset_of(std::string_view rest) const { return text_.size() - rest.size(); }

  std::string_view text_;
  Budget& budget_;
  /// An array's list has been opened somewhere before.
  bool in_list_ = false;
  std::optional<UnfixedArithmetic> found_;
};

}  // namespace

std::size_t fixed_arithmetic_length(std::string_view text) {
  bool in_number = false;
  for (std::size_t at = 0; at < text.size(); ++at) {
    // After a digit, letters are digits of another base, as in 0x1f and 36#zz.
    in_number = is_digit(text[at]) || (in_number && (is_name_char(text[at]) || contains("#@", text[at])));
    if (!in_number && !contains("+-*/%<>=!~&|^?:,;() \t\n", text[at])) return at;
  }
  return text.size();
}

std::optional<UnfixedArithmetic> scan_arithmetic(std::string_view text, Budget& budget) {
  std::optional<UnfixedArithmetic> found = Scanner(text, budget).run();
  if (found || !contains(text, "\\\n")) return found;
  SourceMap map;
  found = Scanner(without_continuations(text, map), budget).run();
  if (found) found->span = map.origin_of(found->span.start, found->span.end);
  return found;
}

}  // namespace argvet
